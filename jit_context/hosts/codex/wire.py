"""Codex's payloads and replies."""

from jit_context.hosts import common_wire
from jit_context.hosts.calls import strings
from jit_context.hosts.codex.outcomes import has_failed, shares_reply
from jit_context.hosts.codex.subagents import read_task_name
from jit_context.hosts.protocol import GetEnv, Json
from jit_context.model import tools
from jit_context.model.event import RESULT, TOOL, Abilities, Event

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
