"""A step of a past session, a mistake that an agent made in one, and the lesson drawn from all its occurrences."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from jit_context import system
from jit_context.match.parsed_call import ParsedCall
from jit_context.model import tools
from jit_context.model.event import Event
from jit_context.shell.run import Run

# The kinds of mistake.
USAGE = "usage"  # a flag or subcommand that the program does not have
ENVIRONMENT = "environment"  # the command cannot run like that here
RECURRING = "recurring"  # the same error, which the same other command mends
MISSING_PATH = "missing path"

_MOST_EVIDENCE = 3
_SESSIONS_TO_RECUR_IN = 20  # a mistake that was made only once in so many was a slip

_OUTPUT_READ = 4000  # characters; a tool says early that it was called wrongly
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_SUBCOMMAND = re.compile(r"[a-z][a-z\d:_-]{0,30}")
_MOST_SUBCOMMANDS = 2
_SHELLS_OWN = ("cd", "echo", "printf", "true", "set", "export", "pwd", "sleep")


@dataclass(frozen=True)
class Mistake:
    """Two failures with the same fields are the same mistake."""

    kind: str
    marks: tuple[str, ...]  # the words that any entry about it would hold, such as the command and the flag
    is_personal: bool = False  # it is about one machine, and not the project
    error: str = field(default="", compare=False)  # a text by which its output is known
    command: str = field(default="", compare=False)  # the one whose output that is, if it may not be any
    by_chance: int = field(default=0, compare=False)  # so many failures may be bad luck, and teach nothing


@dataclass
class Evidence:
    time: float
    session: str
    failed: str  # the call
    error: str
    worked: str = ""  # the call that then did


@dataclass
class Lesson:
    mistake: Mistake
    failures: list[tuple[str, float]] = field(default_factory=list)  # the session and time of each
    calls_lost: int = 0  # the failures, and the calls between each and its mending
    advice: Counter[str] = field(default_factory=Counter)  # each sentence that a mending suggests, by sessions
    _mendings: list[Evidence] = field(default_factory=list)
    is_over: bool = False  # what failed has worked since
    _first_failure: Evidence | None = None
    _advised: set[tuple[str, str]] = field(default_factory=set)

    @property
    def id(self) -> str:
        return system.fingerprint(repr([self.mistake.kind, self.mistake.marks]))[:12]

    @property
    def sessions(self) -> int:
        return len({session for session, _ in self.failures})

    @property
    def text(self) -> str:
        if not self.advice:  # only a missing path is worth a lesson with no mending
            return f"There is no `{self.mistake.marks[0]}`. Do not look for it."
        return self.advice.most_common(1)[0][0]

    @property
    def quoted(self) -> tuple[str, ...]:
        """The commands and paths that its text names."""
        return tuple(self.text.split("`")[1::2])

    @property
    def gist(self) -> tuple[str, ...]:
        """Two errors that the same command mends have the same gist, and need only one lesson."""
        return self.quoted if self.mistake.kind == RECURRING else (self.id,)

    @property
    def evidence(self) -> list[Evidence]:
        return self._mendings or ([self._first_failure] if self._first_failure else [])

    def is_supported(self, sessions_read: int) -> bool:
        """A wrong use needs one variant that worked. The other kinds prove little until they come again."""
        if len(self.failures) == 1 and sessions_read >= _SESSIONS_TO_RECUR_IN:
            return False
        if self.is_over or len(self.failures) <= self.mistake.by_chance:
            return False
        if self.mistake.kind == MISSING_PATH:
            return self.sessions >= (2 if self.advice else 3)
        if self.mistake.kind == RECURRING:
            return any(sessions > 1 for sessions in self.advice.values())
        return bool(self.advice)

    def add_failure(self, evidence: Evidence) -> None:
        self.failures.append((evidence.session, evidence.time))
        self._first_failure = self._first_failure or evidence
        self.calls_lost += 1
        self.is_over = False

    def add_mending(self, advice: str, evidence: Evidence, calls_between: int) -> None:
        self.calls_lost += calls_between
        if (evidence.session, advice) not in self._advised:
            self._advised.add((evidence.session, advice))
            self.advice[advice] += 1
            if len(self._mendings) < _MOST_EVIDENCE:
                self._mendings.append(evidence)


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


def command_named(head: list[str]) -> str:
    """The command as an entry names it, without its program's folder."""
    return " ".join([head[0].rpartition("/")[2], *head[1:]])


def flags_of(run: Run) -> list[str]:
    """Its flags, without their values."""
    return [word.partition("=")[0] for word in run.words if re.match(r"--?[A-Za-z]", word) and " " not in word]


def settings_of(run: Run) -> list[str]:
    """The variables that are set for it, as in `GOCACHE=/tmp/go go test`."""
    return [word for word in run.words[: run.roles.starts[-1]] if re.match(r"[A-Z_][A-Z\d_]*=", word)]
