"""One event may reach us twice, through two registrations. The second to arrive is the twin.

Each part of the work is claimed by whichever comes first, so that a reminder arrives once. A refusal is never dropped,
because the host may heed only one of the two answers.
"""

import time

from jit_context import system
from jit_context.model import held
from jit_context.model.event import PROMPT, START, Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict

CLAIM_KEY = "event "
_CLAIM_SECONDS = 30


def has_expired(claim: str) -> bool:
    """A claim is its time, the registration that made it, and the digests of the rules that stopped the call."""
    when = claim.partition(" ")[0]
    return not when.isdecimal() or time.time() - int(when) >= _CLAIM_SECONDS


def claim(verdict: Verdict, event: Event, session: Session, via: str, fingerprint: str) -> bool:
    """Take from the verdict what another registration has answered. True if that one had all of the work."""
    via = system.digest(via)
    stopping = [hit.entry.digest for hit in verdict.hits if hit.stops and not hit.held]
    taken: dict[str, list[str]] = {}  # by part, the rules that stopped the call there
    for part in {_part_of(hit, event) for hit in verdict.hits}:
        key = f"{CLAIM_KEY}{fingerprint} {part}"
        earlier = session.get(key)
        if has_expired(earlier) or earlier.split()[1:2] == [via]:
            session.set(key, " ".join([str(int(time.time())), via, *stopping]))
        else:
            taken[part] = earlier.split()[2:]
    is_twin = all(_part_of(hit, event) in taken for hit in verdict.hits)
    kept = []
    for hit in verdict.hits:
        stopped_there = taken.get(_part_of(hit, event))
        if stopped_there is not None and hit.held == held.ALREADY_DELIVERED and hit.entry.digest in stopped_there:
            hit.hold("")  # a `once` rule, which was given for this very call
        if stopped_there is None or (hit.stops and not hit.shadow):
            kept.append(hit)
    verdict.hits = kept
    return is_twin


def _part_of(hit: Hit, event: Event) -> str:
    if hit.entry.dimension in ("tools", "replies"):
        return "tool"
    return "prompt" if event.kind in (START, PROMPT) and not hit.files else "path"
