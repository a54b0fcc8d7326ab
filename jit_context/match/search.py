"""One event, being tried on one tree."""

from jit_context.hints import Protocol
from jit_context.index.tree import Tree
from jit_context.model import limits
from jit_context.model.entry import Entry
from jit_context.model.event import Event
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict


class JudgeInView(Protocol):
    """What matching needs to know of the judge that comes after it."""

    def jev_mode(self) -> str: ...

    def rank(self, tree: Tree, text: str, most: int, least_fit: float) -> dict[str, float]: ...

    def knows_meaning(self, tree: Tree) -> bool: ...


class Search:
    def __init__(self, tree: Tree, event: Event, session: Session, judge: JudgeInView, verdict: Verdict) -> None:
        self.tree = tree
        self.event = event
        self.session = session
        self.judge = judge
        self.verdict = verdict  # for notices and counts; hits are returned

    def was_given(self, id: str) -> bool:
        """The agent has this entry already. The entry is loaded only if it may have."""
        return bool(self.session.versions_given(id)) and self.session.was_given(self.tree.entry(id))

    def check_time_left(self, entry: Entry) -> None:
        """Raises TimeoutError once an event has met so many slow patterns that the host would give up on it."""
        if self.verdict.time_outs >= limits.SLOW_PATTERNS.most and entry.needs_regex_engine:
            raise TimeoutError

    def note_time_out(self, entry: Entry) -> None:
        self.verdict.time_outs += 1
        if self.verdict.time_outs <= limits.SLOW_PATTERNS.most:
            self.verdict.tell_user(limits.PATTERN_TIME.notice(self.tree.label + entry.file))
        else:
            self.verdict.tell_user(limits.SLOW_PATTERNS.notice())
