"""Judge a pattern against a line: which commands match it, and which only mention it."""

from jit_context.index.pattern import search
from jit_context.match.commands.plain import has_flags, has_phrase, words_in
from jit_context.shell.programs import is_flag
from jit_context.shell.run import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.index.pattern import Pattern
    from jit_context.shell.line import Line

_SHELL_SIGNS = frozenset("|&;<>$`(\"'\\\n")


class Found:
    """A match in one command, from word `start` on; or, with no one command to blame, across several."""

    def __init__(self, runs: list[Run], start: int = 0, is_operand: bool = False, text: str = "") -> None:
        self.runs = runs
        self.start = start
        self.is_operand = is_operand  # of a program that does not run it
        self.text = text or str(runs[0])

    def has(self, wanted: str, required: bool) -> bool:
        """A flag compares whole, and anything else as a substring."""
        runs = list(self.runs)
        if len(runs) == 1:  # `psql --single-transaction -c "DROP TABLE a"` is one command to its author
            runs += [piece for piece in runs[0].pieces if piece.anchors or not is_flag(wanted)]
            runs += [runs[0].inside] if required and runs[0].inside else []
        if not is_flag(wanted):
            return any(wanted in str(run) or (run.heredocs and wanted in (run.stdin or "")) for run in runs)
        return any(has_flags(wanted, run, self.start if run is runs[0] and not required else 0) for run in runs)


def find(pattern: "Pattern", line: "Line") -> list[Found]:
    is_regex = "regex" in pattern
    if is_regex:
        from jit_context.match.commands.regexes import regex_in
    in_run = regex_in if is_regex else words_in
    found = [Found([run], *place) for run in line.runs if (place := in_run(pattern, run))]
    if found or (not is_regex and _SHELL_SIGNS.isdisjoint(pattern["text"])):
        return found
    from jit_context.match.commands.mentions import with_neighbours_arguments, without_mentions

    for text in without_mentions(line):
        if search(pattern, text) if is_regex else has_phrase(text, pattern["text"]):
            # `git push.*--force` is not about `git push && npm install --force`.
            if is_regex and any(search(pattern, stray) for stray in with_neighbours_arguments(line)):
                break
            return [Found(line.runs, text=line.text or " ")]
    return []
