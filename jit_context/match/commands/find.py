"""Judge a pattern against a line: which commands match it, and which only mention it."""

from jit_context.hints import Sequence
from jit_context.index.pattern import search
from jit_context.match.commands.found import Found
from jit_context.match.commands.phrases import phrase_in
from jit_context.match.commands.regexes import is_across_commands, regex_in
from jit_context.match.commands.words import command_in, guessed_commands
from jit_context.model.entry import PRINTED, SQL, Pattern
from jit_context.shell.invocation import Invocation
from jit_context.shell.line import Line
from jit_context.shell.run import MENTIONS, Run
from jit_context.shell.shown import Outputs

_SHELL_SIGNS = frozenset("|&;<>$`(\"'\\\n")
_AS_WORDS = str.maketrans(dict.fromkeys("|()^$?=[]\\", " "))


class Commands:
    """Some or all of a line's commands, filed by their programs. One serves every rule."""

    def __init__(self, line: Line, runs: list[Run] | None = None) -> None:
        self.line = line
        self.is_whole_line = runs is None
        self.runs = line.runs if runs is None else runs
        self._queries = [run for run in self.runs if run.is_query]
        self._by_program: dict[str, list[tuple[Run, list[Invocation]]]] = {}
        for run in self.runs:
            if not (run.is_query or run.is_prose):
                self._add_by_program(run)

    def _add_by_program(self, run: Run) -> None:
        chains = [run.roles.chain]
        if self.is_whole_line and "any" in run.roles.of:
            chains += guessed_commands(run)
        for chain in chains:
            for name in {name for invocation in chain for name in _names_of(invocation)}:
                self._by_program.setdefault(name, []).append((run, chain))

    def find(self, pattern: Pattern, also_named: Sequence[str] = ()) -> list[Found]:
        """Return one match for each command. `also_named` has `require` and `forbid`. Raises TimeoutError."""
        matches: dict[Run | None, Found] = {}
        for one in pattern.get("any", [pattern]):
            if _is_only_a_command(one) and one["command"][0][0] not in self._by_program and not self._queries:
                continue
            for found in self._find_one(one):
                named = " ".join([one["text"], *also_named]).translate(_AS_WORDS).split()
                key = found.runs[0] if len(found.runs) == 1 else None
                if key not in matches and not found.is_rehearsal(named):
                    found.trigger = one["text"]
                    matches[key] = found
        return list(matches.values())

    def running(self, patterns: list[Pattern]) -> list[Run]:
        """Return the commands that some patterns name, for `command`, `unless` and `until`."""
        return [
            run for pattern in patterns for found in self.find(pattern) if not found.is_operand for run in found.runs
        ]

    def each(self) -> list[Found]:
        return [Found([run]) for run in self.runs]

    def _find_one(self, pattern: Pattern) -> list[Found]:
        if "regex" in pattern:
            matches = [found for run in self.runs if (found := regex_in(pattern, run))]
        elif "command" in pattern:
            matches = self._commands(pattern)
            if "fed_by" in pattern:
                return self._fed_by(pattern["fed_by"], matches)
            matches += self._phrases(pattern, only_queries="/" not in pattern.get("typed", ""))
        else:
            matches = self._phrases(pattern, only_queries=False)
        if matches or not self.is_whole_line or ("regex" not in pattern and _SHELL_SIGNS.isdisjoint(pattern["text"])):
            return matches
        is_found = is_across_commands(pattern, self.line)
        return [Found(self.line.runs, text=self.line.text or " ")] if is_found else []

    def _commands(self, pattern: Pattern) -> list[Found]:
        matches = []
        program = pattern["command"][0][0]
        for run, chain in self._by_program.get(program, ()):
            start = command_in(pattern, run, chain)
            if start is None and pattern.get("words") == [program]:
                # A lone name is also found as a subcommand: `test` in `npm test`.
                start = next((place for place, one in enumerate(chain) if program in _names_of(one)), None)
            if start is not None:
                matches.append(Found([run], chain[start:]))
        return matches

    def _fed_by(self, feeder: Pattern, matches: list[Found]) -> list[Found]:
        """Match `curl | sh`. A shell or an interpreter is fed by what it runs as code, however that gets there."""
        feeders = {found.runs[0] for found in self._commands(feeder)} if matches else set()
        fed = []
        for found in matches:
            run = found.runs[0]
            runs_code = run.tool == "eval" or found.invocations[0].trait("operands")[:1] in (["shell"], ["source"])
            sources = run.code_from if runs_code else [source for some in run.fed_by.values() for source in some]
            if source := next((source for source in sources if source in feeders), None):
                fed.append(Found([run], found.invocations, text=f"{source} | {run}"))
        return fed

    def _phrases(self, pattern: Pattern, only_queries: bool) -> list[Found]:
        runs = self._queries if only_queries else self.runs
        if not runs:
            return []
        return [found for run in runs if (found := phrase_in(pattern, run))]


def in_scope(line: Line, scope: str) -> Commands:
    if scope == SQL:
        return Commands(line, [run for run in line.runs if run.is_query or _may_be_query(run)])
    if scope == PRINTED:
        return Commands(line, Outputs(line.runs).printed())
    return Commands(line)


def _may_be_query(run: Run) -> bool:
    """It is given to a program that may be a client, and is in capitals or in a call: `run("DROP TABLE a")`."""
    if not run.inside or run.inside.roles.known or run.is_prose:
        return False
    return run.words[0].isupper() or "(" in run.piece_text


def _is_only_a_command(pattern: Pattern) -> bool:
    """It is not also tried as a path, or as text across commands."""
    return "command" in pattern and "typed" not in pattern and _SHELL_SIGNS.isdisjoint(pattern["text"])


def _names_of(invocation: Invocation) -> list[str]:
    return [term.text for term in invocation.terms if term.role in ("program", "sub")]


def explain_mention(pattern: Pattern, line: Line) -> str:
    """Say why text that a plain search finds does not count."""
    for run in line.runs:
        if run.roles.having(*MENTIONS, "assignment") and search(pattern, " ".join(run.mentions())):
            return f"text given to {run.name}, which does not run it" if run.name else "an assignment's value"
        if run.roles.is_rehearsal and search(pattern, str(run)):
            return f"{run.name} asking for help or running dry"
        if run.heredocs and search(pattern, run.stdin or ""):
            return f"a heredoc given to {run.name}, which does not run it"
    if any(search(pattern, source.text[start:end]) for source in line.sources for start, end in source.hidden):
        return "a comment, or a list of words"
    return ""
