"""A command that fails with the same error in several sessions, and passes each time after the same other command."""

import re

from jit_context.insight.learn.lesson import RECURRING, Mistake, Step, command_named, flags_of, head_of
from jit_context.shell.run import Run

_TELLS_OF_ERROR = re.compile(r"error|fail|fatal|cannot|can't|unable|not |no such|missing|refused|invalid|⚠|✖|✗|×", re.I)
# Names, places and numbers differ from one failure to the next. The longest run of words between them is the error.
_VARYING = re.compile(r"""\S*[/\\\d]\S*|\S+\.\w+\b|"[^"]*"|'[^']*'|`[^`]*`|[^\w\s,:-]""")
_SHORTEST_ERROR, _LONGEST_ERROR = 12, 60
_LINES_READ = 40
# A command that changes something says so in its name or its flags. The others are the agent looking around.
_MENDING_WORDS = re.compile(
    r"\b(?:fix|fmt|format|write|gen|generate|codegen|build|install|ci|sync|tidy|download|migrate|prepare|setup|"
    r"bootstrap|trust|up|start|fetch|pull|update|rebuild)\b|^\w+fmt -w"
)
_NEVER_MENDS = ("rm", "kill", "pkill", "sed", "grep", "rg", "cat", "ls", "find", "which", "curl", "mkdir")


def mistake_of(step: Step) -> Mistake | None:
    """A line of several commands does not say which of them failed, so it is taken to be its first or its commit."""
    runs = [run for run in step.runs if run.before != "|"]
    if len(runs) > 1:
        runs = [run for run in runs if run.subcommand != "add"]
    if len(runs) != 1 or runs[0].name in _NEVER_MENDS:
        return None
    error = _error_in(step.output)
    head = head_of(runs[0])
    return Mistake(RECURRING, (" ".join(head), error), error=error, command=command_named(head)) if error else None


def passes(mistake: Mistake, worked: Step) -> bool:
    """This is the command that failed, and its output no longer has the error."""
    return mistake.error not in worked.output and any(_name(run) == mistake.marks[0] for run in worked.runs)


def advice_from(mistake: Mistake, since: list[Step]) -> tuple[str, Step] | None:
    """What was run between a failure and the pass, which is the last of these steps, and the step that ran it."""
    head = mistake.marks[0]
    for step in since:
        for run in [] if step.event.failed else step.runs:
            mending = " ".join([*head_of(run), *(flag for flag in flags_of(run) if flag in ("--fix", "--write", "-w"))])
            if mending != head and run.name not in _NEVER_MENDS and _MENDING_WORDS.search(mending):
                # The error is left out, because a tool's output must not become a standing instruction.
                return f"Run `{mending}` before `{head}`, which otherwise often fails.", step
    return None


def _name(run: Run) -> str:
    return " ".join(head_of(run))


def _error_in(output: str) -> str:
    lines = [line for line in output.splitlines()[:_LINES_READ] if not line.lower().startswith(("exit code", "$ "))]
    for line in filter(_TELLS_OF_ERROR.search, lines):
        error = max((piece.strip(" ,:-") for piece in _VARYING.split(line)), key=len)
        if len(error) >= _SHORTEST_ERROR and " " in error:
            return error if len(error) <= _LONGEST_ERROR else error[:_LONGEST_ERROR].rpartition(" ")[0]
    return ""
