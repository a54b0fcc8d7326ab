"""A mistake that an agent made, and the lesson that is drawn from all its occurrences."""

from collections import Counter
from dataclasses import dataclass, field

from jit_context import system

# The kinds of mistake.
USAGE = "usage"  # a flag or subcommand that the program does not have
ENVIRONMENT = "environment"  # the command cannot run like that here
RECURRING = "recurring"  # the same error, which the same other command mends
MISSING_PATH = "missing path"

_MOST_EVIDENCE = 3


@dataclass(frozen=True)
class Mistake:
    """Two failures with the same fields are the same mistake."""

    kind: str
    marks: tuple[str, ...]  # the words that any entry about it would hold, such as the command and the flag
    is_personal: bool = False  # it is about one machine, and not the project
    error: str = field(default="", compare=False)  # a text by which its output is known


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
    evidence: list[Evidence] = field(default_factory=list)
    is_over: bool = False  # what failed has worked since
    _advised: set[tuple[str, str]] = field(default_factory=set)

    @property
    def id(self) -> str:
        return system.fingerprint(repr([self.mistake.kind, self.mistake.marks]))[:12]

    @property
    def sessions(self) -> int:
        return len({session for session, _ in self.failures})

    @property
    def text(self) -> str:
        return self.advice.most_common(1)[0][0]

    @property
    def is_supported(self) -> bool:
        """A wrong use needs one variant that worked. The other kinds prove little until they come again."""
        if not self.advice or self.is_over:
            return False
        if self.mistake.kind == RECURRING:
            return self.advice[self.text] > 1
        return self.mistake.kind != MISSING_PATH or self.sessions > 1

    def add_failure(self, session: str, when: float) -> None:
        self.failures.append((session, when))
        self.calls_lost += 1
        self.is_over = False

    def add_mending(self, advice: str, evidence: Evidence, calls_between: int) -> None:
        self.calls_lost += calls_between
        if (evidence.session, advice) not in self._advised:
            self._advised.add((evidence.session, advice))
            self.advice[advice] += 1
            if len(self.evidence) < _MOST_EVIDENCE:
                self.evidence.append(evidence)
