"""Which reply of the model a call belongs to. Only the transcript tells."""

from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.transcript_tail import records_of_both
from jit_context.model.event import Event


def shares_reply(event: Event, earlier_id: str) -> bool | None:
    """Each call has a row of its own, and the rows of one reply have the same message id."""
    transcript = event.transcript
    if event.agent:
        transcript = f"{transcript.removesuffix('.jsonl')}/subagents/agent-{event.agent}.jsonl"
    reply_of: dict[str, str] = {}
    for row in records_of_both(transcript, earlier_id, event.call_id):
        message = object_at(row, "message")
        blocks = message.get("content")
        if row.get("type") == "assistant" and isinstance(blocks, list):
            reply_of |= {text_at(block, "id"): text_at(message, "id") for block in blocks if isinstance(block, dict)}
    earlier, later = reply_of.get(earlier_id), reply_of.get(event.call_id)
    return earlier == later if earlier and later else None
