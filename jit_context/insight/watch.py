"""Follow the log, and keep what each session has been given. It only reads."""

import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from jit_context.index.tree import Tree
from jit_context.insight.figures import all_entries
from jit_context.insight.records import Log
from jit_context.insight.transcripts.lines import Json
from jit_context.runtime import trees

_NOT_ARRIVED = ("held", "listed", "suggested")
_MOST_NOTES = 5
_LEAST_SECONDS_BETWEEN_SURVEYS = 1.0
_NOTED = {"refused": "would refuse", "asked": "would ask", "sent back": "would send back", "warned": "would warn"}


@dataclass
class Mark:
    """What has happened to one entry in one session."""

    holders: set[str] = field(default_factory=set)  # the agents that have it in their context; "" is the main one
    refused: bool = False
    arrived: float = 0
    touched: float = 0
    score: float | None = None

    @property
    def state(self) -> str:
        if not self.holders:
            return "waiting"
        return "refused" if self.refused else "given"


@dataclass
class Seen:
    id: str = ""
    host: str = ""
    marks: defaultdict[str, Mark] = field(default_factory=lambda: defaultdict(Mark))
    notes: deque[tuple[float, str, str]] = field(default_factory=lambda: deque(maxlen=_MOST_NOTES))

    def add(self, record: Json) -> None:
        when, agent = record["time"], record.get("agent", "")
        if record.get("forgets"):
            for mark in self.marks.values():
                mark.holders.discard(agent)
        for hit in record.get("hits", []):
            outcome, is_real = hit["outcome"], not hit.get("shadow")
            if outcome in _NOTED:
                self.notes.append((when, outcome if is_real else _NOTED[outcome], _about(hit, record)))
            if "score" in hit or (is_real and outcome not in _NOT_ARRIVED):
                mark = self.marks[hit["entry"]]
                mark.touched, mark.score = when, hit.get("score", mark.score)
                if is_real and outcome not in _NOT_ARRIVED:
                    mark.arrived, mark.refused = when, outcome in ("refused", "asked", "sent back")
                    mark.holders.add(agent)
        if error := record.get("jev", {}).get("error"):
            self.notes.append((when, "Jev failed", error))


def _about(hit: Json, record: Json) -> str:
    name = hit["entry"].partition("/")[2].removesuffix(".md") + (f" {hit['score']:.2f}" if "score" in hit else "")
    subject = record.get("programs") or record.get("paths")
    words = [record.get("tool", ""), *(subject if isinstance(subject, list) else [])]
    return f"{name}  {' '.join(map(str, words))}".rstrip()


class Watch:
    def __init__(self, tree: Tree, session: str = "") -> None:
        self.tree = tree
        self.wanted = session
        self.log = Log.of(tree)
        self.files: list[str] = []
        self.session: Seen | None = None
        self._sessions: dict[str, Seen] = {}
        self._next_survey = 0.0

    def poll(self) -> None:
        for record in self.log.read(growing=True):
            id = record.get("session", "")
            if not id.startswith(self.wanted):
                continue
            # Only a start or a resume takes the pane, or two sessions at work would take turns in it.
            resumes = record["event"] == "start" and not (record.get("agent") or record.get("forgets"))
            if id not in self._sessions or resumes:
                self.session = self._sessions.setdefault(id, Seen(id, record.get("host", "")))
            self._sessions[id].add(record)
        started = time.monotonic()
        if started >= self._next_survey:
            self.files = list(all_entries(trees.load(self.tree)))
            # A large tree is looked at less often, so that watching it stays cheap.
            self._next_survey = started + max(_LEAST_SECONDS_BETWEEN_SURVEYS, 10 * (time.monotonic() - started))
