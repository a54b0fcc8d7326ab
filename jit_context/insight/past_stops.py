"""What the rules of some layers would have stopped in the user's recent sessions, so that a clash shows early.

Unlike a replay, this has to be quick. It tries only rules, reads the latest session first, and stops at a time limit.
"""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from jit_context.engine import pipeline
from jit_context.index.tree import Tree
from jit_context.insight.replay import sample_text
from jit_context.insight.snapshot import Snapshot
from jit_context.insight.transcripts.history import History, Moments
from jit_context.insight.transcripts.lines import ODD_SHAPE
from jit_context.judge.judge import Judge
from jit_context.model import held
from jit_context.model.entry import GUARDING_DIMENSIONS, MASK, Entry
from jit_context.model.event import REPLY, RESULT, TOOL, Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session

DAYS = 30
MOST_SECONDS = 5.0


class _OutOfTime(Exception):
    """The time limit has passed."""


@dataclass
class RuleStops:
    entry: Entry
    action: str
    sample: str  # from the latest session in which it fired, redacted
    by_session: Counter[int] = field(default_factory=Counter)


@dataclass
class PastStops:
    calls: int = 0
    sessions: int = 0
    is_complete: bool = True
    rules: dict[str, RuleStops] = field(default_factory=dict)  # by file, only those that fired


def past_stops(tree: Tree, layers: Collection[str]) -> PastStops:
    """`layers` are the names of their folders."""
    snapshot = Snapshot(tree.root)
    rules = [
        entry
        for dimension in GUARDING_DIMENSIONS
        for entry in snapshot.entries(dimension)
        if entry.is_guard and entry.action != MASK and entry.file.split("/")[1] in layers
    ]
    return _Search(snapshot, rules).run() if rules else PastStops()


class _Search:
    def __init__(self, tree: Tree, rules: list[Entry]) -> None:
        self._tree = tree
        self._rules = {rule.id: rule for rule in rules}
        self._since = time.time() - DAYS * 86_400
        self._deadline = time.monotonic() + MOST_SECONDS
        self._found = PastStops()

    def run(self) -> PastStops:
        history = History(self._tree.project, [], self._since, lambda _read, _total: self._check_time())
        history.wants_results = any(rule.after for rule in self._rules.values())
        try:
            for moments in reversed(list(history.sessions())):
                self._try_session(moments)
        except _OutOfTime:
            self._found.is_complete = False
        return self._found

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTime

    def _try_session(self, moments: Moments) -> None:
        session = Session()
        number = self._found.sessions + 1
        for when, event in moments:
            if when < self._since or event.kind not in (TOOL, RESULT, REPLY):
                continue
            self._found.sessions = number
            self._found.calls += event.kind == TOOL
            for hit in self._hits(event, session):
                self._count(hit, event, number)
            self._check_time()

    def _hits(self, event: Event, session: Session) -> list[Hit]:
        event.parts = ("tool",)
        session.agent = event.agent
        inputs = pipeline.Inputs()
        inputs.assumes_facts = True
        try:
            verdict = pipeline.match([self._tree], event, session, Judge(), inputs)
        except ODD_SHAPE:
            return []
        session.update(verdict.session_changes)
        return [
            hit
            for hit in verdict.hits
            if hit.entry.id in self._rules and hit.held in ("", held.NEEDS_JEV) and (hit.stops or event.kind == REPLY)
        ]

    def _count(self, hit: Hit, event: Event, session_number: int) -> None:
        file = hit.entry.file
        if file not in self._found.rules:
            self._found.rules[file] = RuleStops(hit.entry, hit.action, sample_text(self._tree, hit, event))
        by_session = self._found.rules[file].by_session
        if not (hit.is_once and by_session[session_number]):
            by_session[session_number] += 1
