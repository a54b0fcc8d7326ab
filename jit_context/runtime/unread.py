"""A `block, once` rule and a `before` entry are there to be read first, so they stop calls until they can have been.

A model may make several calls in one reply, and sees no result until all have run. The agent has had its turn when it
retries a stopped call, when a new turn has begun, or when the transcript puts a call in a later reply. Where no
transcript tells, the time between them does.
"""

import time

from jit_context import system
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.event import Event
from jit_context.model.hit import DELIVERED, PAUSED, REFUSED, Hit
from jit_context.model.session import PROMPT_KEY, REPLY_KEY, Session
from jit_context.model.verdict import Verdict

_SECONDS_BETWEEN_REPLIES = 2  # a host runs the calls of one reply closer together, and a model takes longer to answer
_NOT_STOPPED = "-"  # in place of an essence, for a call that ran and brought the entry with its result


class Delivery:
    """One call with which an entry was given. The session keeps it as a line."""

    def __init__(self, line: str) -> None:
        when, self.turn, self.essence, self.call_id = line.split(" ", 3)
        self.time = float(when)


class Unread:
    """The entries that were given with earlier calls, seen from this one. The session must be locked."""

    def __init__(self, event: Event, call: ParsedCall, session: Session) -> None:
        self._event = event
        self._call = call
        self._session = session
        self._read: list[Hit] = []

    def includes(self, hit: Hit) -> bool:
        """The agent cannot have read this entry yet, though it has been given."""
        deliveries = [Delivery(line) for line in self._session.get(self._key(hit)).splitlines()]
        if deliveries and self._has_had_turn(deliveries):
            self._read.append(hit)
            return False
        return bool(deliveries)

    def note_answer(self, verdict: Verdict) -> None:
        for hit in self._read:
            self._session.set(self._key(hit), "")
        for hit in verdict.hits:
            is_stopped = hit.is_once and hit.outcome in (REFUSED, PAUSED)
            is_given_early = hit.outcome == DELIVERED and bool(hit.entry.before or hit.entry.before_edit)
            if (is_stopped or is_given_early) and not hit.shadow:
                essence = self._essence() if is_stopped else _NOT_STOPPED
                line = f"{time.time():.3f} {self._turn()} {essence} {system.printable(self._event.call_id)}"
                earlier = self._session.get(self._key(hit)).splitlines() if is_stopped else []
                self._session.set(self._key(hit), "\n".join([*earlier, line]))

    def _key(self, hit: Hit) -> str:
        return self._session.own(f"unread {hit.entry.id} {hit.entry.digest}")

    def _has_had_turn(self, deliveries: list[Delivery]) -> bool:
        event, first, essence = self._event, deliveries[0], self._essence()
        if self._turn() != first.turn or any(delivery.essence == essence for delivery in deliveries):
            return True
        if event.call_id and first.call_id:
            is_same_reply = event.sender.shares_reply(event, first.call_id)
            if is_same_reply is not None:
                return not is_same_reply
        return deliveries[-1].essence == _NOT_STOPPED or time.time() - deliveries[-1].time > _SECONDS_BETWEEN_REPLIES

    def _turn(self) -> str:
        return system.digest(f"{self._session.get(PROMPT_KEY)} {self._session.get(REPLY_KEY)} {self._event.turn}")

    def _essence(self) -> str:
        """What a retry has in common with its call. A message or a text to write may have changed."""
        call = self._call
        commands = [run.masked() for run in call.line.runs if not run.inside]  # without messages
        places = [(file.path, file.removed) for file in call.given.files]
        return system.fingerprint(repr([call.given.tool, commands or places or call.given.texts]))
