"""`mode: block, once` is there to have an entry read first, so it refuses until the agent can have read it.

A model may make several calls in one reply, and sees no result until all have run. The agent has had its turn when it
retries a refused call, when a new turn has begun, or when the transcript puts a call in a later reply. Where no
transcript tells, a pause does.
"""

from __future__ import annotations

import time

from jit_context import system
from jit_context.model import held
from jit_context.model.call import ToolCall
from jit_context.model.event import Event
from jit_context.model.hit import REFUSED, Hit
from jit_context.model.session import PROMPT_KEY, REPLY_KEY, Session
from jit_context.model.verdict import Verdict

_PAUSE_SECONDS = 2  # a host runs the calls of one reply closer together, and a model takes longer to answer


class Refusal:
    """One refused call, which the session keeps as a line."""

    def __init__(self, line: str) -> None:
        when, self.turn, self.via, self.deed, self.call_id = line.split(" ", 4)
        self.time = float(when)

    def is_retried_by(self, later: Refusal) -> bool:
        """The same call through another registration is a twin, and no retry."""
        return self.deed == later.deed and (self.via == later.via or self.call_id != later.call_id)


class Unread:
    """The `once` rules that have refused a call, seen from one call. The session must be locked."""

    def __init__(self, event: Event, call: ToolCall, session: Session, via: str) -> None:
        self._event = event
        self._session = session
        turn = system.digest(f"{session.get(PROMPT_KEY)} {session.get(REPLY_KEY)} {event.turn}")
        self._line = f"{time.time():.3f} {turn} {system.digest(via)} {_deed(call)} {system.printable(event.call_id)}"

    def keep_refusing(self, verdict: Verdict) -> None:
        for hit in verdict.hits:
            is_given = hit.stops and hit.held == held.ALREADY_DELIVERED
            lines = self._session.get(self._key(hit)).splitlines() if is_given else []
            if not lines:
                continue
            if self._has_had_turn([Refusal(line) for line in lines]):
                self._session.set(self._key(hit), "")
            else:
                hit.hold("")

    def note_refusals(self, verdict: Verdict) -> None:
        for hit in verdict.hits:
            if hit.entry.once and hit.outcome == REFUSED and not (hit.shadow or hit.violation):
                earlier = self._session.get(self._key(hit)).splitlines()
                self._session.set(self._key(hit), "\n".join([*earlier, self._line]))

    def _key(self, hit: Hit) -> str:
        return self._session.own(f"unread {hit.entry.id} {hit.entry.digest}")

    def _has_had_turn(self, refusals: list[Refusal]) -> bool:
        now, first = Refusal(self._line), refusals[0]
        if now.turn != first.turn or any(refusal.is_retried_by(now) for refusal in refusals):
            return True
        if now.call_id and first.call_id and self._event.shares_reply:
            is_same_reply = self._event.shares_reply(self._event, first.call_id)
            if is_same_reply is not None:
                return not is_same_reply
        return now.time - refusals[-1].time > _PAUSE_SECONDS


def _deed(call: ToolCall) -> str:
    """What a retry has in common with its call. The text to be written may have changed, as the entry asked."""
    places = [(file.path, file.removed) for file in call.files]
    return system.digest(repr([call.tool, call.command, places or call.texts]))
