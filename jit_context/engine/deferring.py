"""Match each entry at an event that can carry it, on a host where not every event can.

What an event cannot carry is not matched, so it is neither logged nor remembered as given, and may come later.
"""

from jit_context.match import triggers
from jit_context.match.context import Context
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.entry import MASK
from jit_context.model.event import REPLY, RESULT, START, TOOL
from jit_context.model.hit import Hit


def match(context: Context) -> list[Hit]:
    event = context.event
    hits = []
    if event.lacks_start and event.kind in (TOOL, RESULT):  # a prompt brings `always` entries by itself
        hits += triggers.match(_as_if(context, START))
    if event.kind == RESULT and event.takes_context and not event.abilities.takes_context_before_call:
        hits += [hit for hit in triggers.match(_as_if(context, TOOL)) if not hit.stops]
    if event.takes_context or event.kind == REPLY:
        return hits + triggers.match(context)
    only_rules = _as_if(context, event.kind)
    only_rules.event.parts = tuple(part for part in event.parts if part == "tool")
    return [hit for hit in triggers.match(only_rules) if hit.stops or hit.action == MASK]


def _as_if(context: Context, kind: str) -> Context:
    event = context.event.copy()
    call = context.call
    if kind != event.kind:
        event.kind = kind
        event.text = ""
        event.failed = False
    if kind == START:
        event.call = None
        call = ParsedCall(event)
    other = Context(context.tree, event, call, context.session, context.judge, context.verdict)
    other.assumes_facts = context.assumes_facts
    other.assumes_branch = context.assumes_branch
    return other
