"""Match each entry at an event that can carry it, on a host where not every event can.

What an event cannot carry is not matched, so it is neither logged nor remembered as given, and may come later.
"""

from jit_context.match import triggers
from jit_context.match.scan import Scan
from jit_context.match.search import Search
from jit_context.model.event import REPLY, RESULT, START, TOOL, Event
from jit_context.model.hit import Hit


def match(search: Search, scan: Scan | None) -> list[Hit]:
    """As `triggers.match`. Raises StaleIndex."""
    event = search.event
    hits = []
    if event.lacks_start and event.kind in (TOOL, RESULT):  # a prompt brings `always` entries by itself
        hits += triggers.match(_as_if(search, START), None)
    if event.kind == RESULT and event.takes_context and not event.abilities.takes_context_before_call:
        hits += [hit for hit in triggers.match(_as_if(search, TOOL), scan) if not hit.stops]
    if event.takes_context or event.kind == REPLY:
        return hits + triggers.match(search, scan)
    only_rules = _as_if(search, event.kind)
    only_rules.event.parts = tuple(part for part in event.parts if part == "tool")
    return [hit for hit in triggers.match(only_rules, scan) if hit.stops]


def _as_if(search: Search, kind: str) -> Search:
    event = Event(kind)
    vars(event).update(vars(search.event), kind=kind)
    if kind != search.event.kind:
        event.text = ""
        event.failed = False
    return Search(search.tree, event, search.session, search.judge, search.verdict)
