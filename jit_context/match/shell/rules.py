"""Judge a pattern against a line: which commands match it, and which only mention it."""

from jit_context.index.pattern import search
from jit_context.match.shell.plain import has_flags, has_phrase, words_in
from jit_context.match.shell.programs import is_flag
from jit_context.match.shell.run import MASK, MENTIONS, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from jit_context.index.pattern import Pattern
    from jit_context.match.shell.line import Line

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
            runs += runs[0].pieces + ([runs[0].inside] if required and runs[0].inside else [])
        if not is_flag(wanted):
            return any(wanted in str(run) or (run.heredocs and wanted in (run.stdin or "")) for run in runs)
        return any(has_flags(wanted, run, self.start if run is runs[0] and not required else 0) for run in runs)


def find(pattern: "Pattern", line: "Line") -> list[Found]:
    is_regex = "regex" in pattern
    if is_regex:
        from jit_context.match.shell.regexes import regex_in
    in_run = regex_in if is_regex else words_in
    found = [Found([run], *place) for run in line.runs if (place := in_run(pattern, run))]
    if found or (not is_regex and _SHELL_SIGNS.isdisjoint(pattern["text"])):
        return found
    for text in (*_tidied(line), *_as_typed(line)):
        if search(pattern, text) if is_regex else has_phrase(text, pattern["text"]):
            return [Found(line.runs, text=line.text or " ")]
    return []


def explain_mention(pattern: "Pattern", line: "Line") -> str:
    """Why text that a plain search finds does not count."""
    for run in line.runs:
        if run.roles.having(*MENTIONS, "assignment") and search(pattern, " ".join(run.mentions())):
            return f"text given to {run.name}, which does not run it" if run.name else "an assignment's value"
        if run.heredocs and search(pattern, run.stdin or ""):
            return f"a heredoc given to {run.name}, which does not run it"
    if any(search(pattern, source.text[start:end]) for source in line.sources for start, end in source.hidden):
        return "a comment, or a list of words"
    return ""


def _tidied(line: "Line") -> "Iterator[str]":
    """Each pipeline and the whole line, single-spaced and with mentions hidden: with wrappers, and without."""
    for bare in (False, True):
        spelt, pipeline = [], []
        for run in (run for run in line.runs if not run.inside):
            words = run.masked()
            if bare and run.roles.starts:
                words = [run.name, *words[run.roles.starts[-1] + 1 :]]
            fed = f" <<< {run.stdin}" if run.heredocs and run.pieces else ""
            pipeline.append(run.with_redirects(words) + fed)
            if run.then != "|":
                if len(pipeline) > 1 or fed:
                    yield " | ".join(pipeline)
                spelt += [" | ".join(pipeline), "; " if run.then == ";" else f" {run.then} "]
                pipeline = []
        yield "".join(spelt[:-1])


def _as_typed(line: "Line") -> "Iterator[str]":
    """The line and each script in it, with mentions hidden, for patterns that spell out quotes or spacing."""
    hidden = {source: list(source.hidden) for source in line.sources}
    for run in line.runs:
        cuts = [(word, run.hidden_from(at)) for at, word in enumerate(run.typed[: len(run.words)])]
        for word, cut in cuts + [(word, 0) for word in run.heredocs if not run.pieces]:
            if cut is not None and word.source in hidden:
                hidden[word.source].append((word.start + cut, word.end))
    for source, spans in hidden.items():
        pieces, at = [], 0
        for start, end in sorted(spans):
            pieces += [source.text[at:start], MASK] if start >= at else []
            at = max(at, end)
        yield "".join(pieces) + source.text[at:]
