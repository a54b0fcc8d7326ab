"""Has this event been answered already? It may reach us twice, through two registrations of the hook.

The second arrival gives no reminder that the first gave. It comes to the same decision, because the host may heed only
one of the two answers.
"""

import time

from jit_context import system
from jit_context.model import held
from jit_context.model.event import Event
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict

KEY = "event "  # and the payload's fingerprint
_SECONDS_APART = 30  # at most


def has_expired(record: str) -> bool:
    """A record is its time, a space, and then JSON."""
    when = record.partition(" ")[0]
    return not when.isdecimal() or time.time() - int(when) >= _SECONDS_APART


class Arrival:
    """One arrival of an event. The session must be locked, and is told of it at once."""

    def __init__(self, payload: bytes, event: Event, via: str, session: Session) -> None:
        self._session = session
        self._key = KEY + system.fingerprint(event.identity or payload)
        registration = " ".join([via, event.name, *event.parts])
        record = session.get(self._key)
        earlier = {} if has_expired(record) else system.from_json(record.partition(" ")[2])
        if registration in earlier.get("via", []):  # the same call has been made again
            earlier = {}
        self._registrations: list[str] = [*earlier.get("via", []), registration]
        self.answered_parts: list[str] = earlier.get("parts", [])
        self.stopped_by: list[str] = earlier.get("stopped", [])  # the paths of the `once` rules that stopped the call
        self.allowed: list[str] = earlier.get("allowed", [])  # and of the rules that the user had overridden
        self._parts = sorted({*self.answered_parts, *event.parts})
        self.is_duplicate = self._parts == self.answered_parts  # no part of the work is new
        self._write(self.stopped_by, self.allowed)

    def note_answer(self, verdict: Verdict) -> None:
        stopping = [hit.path for hit in verdict.hits if hit.stops and hit.is_once and not hit.held]
        allowed = [hit.path for hit in verdict.hits if hit.held == held.ALLOWED]
        if stopping or allowed:
            self._write(self.stopped_by + stopping, self.allowed + allowed)

    def _write(self, stopped_by: list[str], allowed: list[str]) -> None:
        fields = {"via": self._registrations, "parts": self._parts, "stopped": stopped_by, "allowed": allowed}
        text = system.to_json({name: value for name, value in fields.items() if value})
        self._session.set(self._key, f"{int(time.time())} {text}")
