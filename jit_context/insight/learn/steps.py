"""One finished call of a past session, with what lessons need to know of it."""

import re
from dataclasses import dataclass
from functools import cached_property

from jit_context.match.parsed_call import ParsedCall
from jit_context.model import tools
from jit_context.model.event import Event
from jit_context.shell.run import Run

_OUTPUT_READ = 4000  # characters; a tool says early that it was called wrongly
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_SUBCOMMAND = re.compile(r"[a-z][a-z\d:_-]{0,30}")
_MOST_SUBCOMMANDS = 2
_SHELLS_OWN = ("cd", "echo", "printf", "true", "set", "export", "pwd", "sleep")


@dataclass
class Step:
    when: float
    event: Event

    @cached_property
    def call(self) -> ParsedCall:
        """Few steps are ever parsed, which keeps a long history quick to read."""
        return ParsedCall(self.event)

    @property
    def command(self) -> str:
        return self.event.call.command if self.event.call else ""

    @property
    def is_edit(self) -> bool:
        return bool(self.event.call and self.event.call.names & tools.WRITING_TOOLS)

    @cached_property
    def output(self) -> str:
        return _COLOUR_CODE.sub("", self.event.text[:_OUTPUT_READ])

    @cached_property
    def runs(self) -> list[Run]:
        """The commands that do the line's work."""
        runs = [] if self.call.line.failure else self.call.line.runs
        return [run for run in runs if run.roles.starts and not run.inside and run.name not in _SHELLS_OWN]


def head_of(run: Run) -> list[str]:
    """The words that say which command this is, as `gh pr diff` does for `gh pr diff 88 --stat`."""
    starts = [start for start in run.roles.starts if run.words[start] not in ("env", "time")] or run.roles.starts
    program, *rest = run.words[starts[0] :]
    subcommands = [run.words[at] for at in run.roles.having("sub")]
    takes_tasks = run.roles.last.trait("routine") == ["tasks"]  # as `make` does
    if len(starts) == 1 and (run.tool == "git" or (run.roles.known and not subcommands and not takes_tasks)):
        return [program, *subcommands]
    head = [program]
    for word in rest[:_MOST_SUBCOMMANDS]:
        if not _SUBCOMMAND.fullmatch(word):
            break
        head.append(word)
    return head


def flags_of(run: Run) -> list[str]:
    """Its flags, without their values."""
    return [word.partition("=")[0] for word in run.words if re.match(r"--?[A-Za-z]", word) and " " not in word]


def settings_of(run: Run) -> list[str]:
    """The variables that are set for it, as in `GOCACHE=/tmp/go go test`."""
    return [word for word in run.words[: run.roles.starts[-1]] if re.match(r"[A-Z_][A-Z\d_]*=", word)]
