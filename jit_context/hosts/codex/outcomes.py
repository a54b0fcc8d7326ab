"""What only Codex's transcript tells of a call: whether it failed, and which reply of the model it belongs to."""

from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.transcript_tail import TAIL_BYTES, read_tail, records_naming, records_of_both
from jit_context.model.event import Event


def has_failed(event: Event) -> bool:
    """A failed command is reported just as a good one. Its output's start may tell, or else the transcript."""
    if event.text.startswith("Exit code: "):
        return not event.text.startswith("Exit code: 0")
    if not event.call_id:
        return False
    tail = read_tail(event.transcript)
    records = records_naming(tail, event.call_id)
    for record in reversed(records):
        item = object_at(object_at(record, "payload"), "item")
        if item.get("id") == event.call_id and "status" in item:
            return bool(item["status"] != "completed")
    return not records and len(tail) >= TAIL_BYTES  # its record is out of reach, so its success is not sure


def shares_reply(event: Event, earlier_id: str) -> bool | None:
    """All the calls of a reply are written down before any of their outputs."""
    records = records_of_both(event.transcript, earlier_id, event.call_id)
    items = [object_at(record, "payload") for record in records]
    steps = [(text_at(item, "call_id"), text_at(item, "type").rpartition("_")[2]) for item in items]
    if (earlier_id, "call") not in steps or (event.call_id, "call") not in steps:
        return None
    return (earlier_id, "output") not in steps[: steps.index((event.call_id, "call"))]
