"""One event, being tried on one tree."""

from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.match.parsed_call import ParsedCall
from jit_context.match.touch import Touch
from jit_context.model import limits
from jit_context.model.entry import Entry
from jit_context.model.event import Event
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict


class Context:
    def __init__(
        self, tree: Tree, event: Event, call: ParsedCall, session: Session, judge: Judge, verdict: Verdict
    ) -> None:
        self.tree = tree
        self.event = event
        self.call = call
        self.session = session
        self.judge = judge  # which ranks a prompt, and says how long a shortlist it wants
        self.verdict = verdict  # for counts; hits are returned
        self.notices = verdict.notices
        self.assumes_facts = False  # `only_if` is taken as met, as for an entry's own examples
        self.assumes_branch = False  # and so is `branch`, unless the line switches to another
        self._touches: list[Touch] | None = None

    @property
    def touches(self) -> list[Touch]:
        """The call's files, as this tree sees them."""
        if self._touches is None:
            self._touches = [Touch(self.tree, file, self.event.home) for file in self.call.files]
        return self._touches

    def was_given(self, id: str) -> bool:
        """The agent has this entry already. The entry is loaded only if the agent may have it."""
        return bool(self.session.versions_given(id)) and self.session.was_given(self.tree.entry(id))

    def check_time_left(self, entry: Entry) -> None:
        """Raises TimeoutError once an event has met so many slow patterns that the host would give up on it."""
        if self.verdict.time_outs >= limits.SLOW_PATTERNS.most and entry.needs_regex_engine:
            raise TimeoutError

    def note_time_out(self, entry: Entry) -> None:
        self.verdict.time_outs += 1
        if self.verdict.time_outs <= limits.SLOW_PATTERNS.most:
            self.notices.add(limits.PATTERN_TIME.notice(self.tree.label + entry.file))
        else:
            self.notices.add(limits.SLOW_PATTERNS.notice())
