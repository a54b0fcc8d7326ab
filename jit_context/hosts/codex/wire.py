"""Codex's payloads and replies."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.model.event import RESULT, Abilities

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hosts.protocol import GetEnv, Json
    from jit_context.model.event import Event

NAME = "codex"
write_reply = common_wire.write_reply
write_notices = common_wire.write_notices

ABILITIES = Abilities()
ABILITIES.can_ask = False  # it discards a reply that asks, and runs the call

_TAIL_BYTES = 4_000_000


def read_event(payload: "Json", getenv: "GetEnv") -> "Event | None":
    event = common_wire.read_event(payload, getenv, NAME)
    if event is None:
        return None
    event.abilities = ABILITIES
    if event.kind == RESULT:
        from jit_context.hosts.calls import strings

        event.text = "\n".join(filter(None, strings([payload.get("error"), payload.get("tool_response")])))
        event.failed = event.name == "PostToolUseFailure" or _has_failed(event)
    return event


def _has_failed(event: "Event") -> bool:
    """A failed command is reported just as a good one. Its output's start may tell, or else the transcript."""
    if event.text.startswith("Exit code: "):
        return not event.text.startswith("Exit code: 0")
    try:
        with open(system.open_file(event.transcript), "rb") as file:
            size = file.seek(0, 2)
            file.seek(max(0, size - _TAIL_BYTES))
            tail = file.read()
        id_at = tail.rindex(f'"id":"{event.call_id}"'.encode())
        line_start = tail.rfind(b"\n", 0, id_at) + 1
        record = system.from_json(tail[line_start:].decode(errors="replace"))
        return bool(record["payload"]["item"]["status"] != "completed")
    except (OSError, ValueError, KeyError, TypeError):
        return False
