"""Codex's payloads and replies."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.calls import strings
from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.transcript_tail import TAIL_BYTES, read_tail, records_naming, records_of_both
from jit_context.hosts.wires import GetEnv, Json
from jit_context.model import tools
from jit_context.model.event import RESULT, TOOL, Abilities, Event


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


_HEAD_BYTES = 500_000  # the line also holds the model's instructions


def read_task_name(event: Event) -> str:
    """Empty for a subagent without a name, whose task comes as a prompt."""
    first_line = system.read_text(event.transcript, _HEAD_BYTES).partition("\n")[0]
    try:
        return str(system.from_json(first_line)["payload"]["agent_path"].rpartition("/")[2])
    except (ValueError, KeyError, TypeError, AttributeError):
        return ""


NAME = "codex"
write_reply = common_wire.write_reply
write_notices = common_wire.write_notices

ABILITIES = Abilities()
ABILITIES.can_ask = False  # it discards a reply that asks, and runs the call


def read_event(payload: Json, getenv: GetEnv) -> Event | None:
    event = common_wire.read_event(payload, getenv, NAME)
    if event is None:
        return None
    event.abilities = ABILITIES
    event.shares_reply = _shares_reply
    if event.kind == TOOL and event.call and tools.AGENT in event.call.names:
        _read_named_task(event, common_wire.object_at(payload, "tool_input"))
    if event.kind == TOOL and event.call:
        event.files_come_again = "apply_patch <<" in event.call.command.partition("\n")[0]
    if event.name == "SubagentStart":
        event.read_task_name = read_task_name
    if event.kind == RESULT:
        event.text = "\n".join(filter(None, strings([payload.get("error"), payload.get("tool_response")])))
        event.failed = event.name == "PostToolUseFailure" or has_failed(event)
    return event


def _read_named_task(event: Event, given: Json) -> None:
    """A subagent with a name gets no prompt. The name's words count too, for its message may be encrypted."""
    event.task_name = common_wire.text_at(given, "task_name")
    if event.task_name:
        event.task = f"{event.task_name.replace('_', ' ')}\n{common_wire.text_at(given, 'message')}"


def _shares_reply(event: Event, earlier_id: str) -> bool | None:
    return shares_reply(event, earlier_id)
