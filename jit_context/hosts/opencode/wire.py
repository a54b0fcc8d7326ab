"""What `plugin.js` sends for OpenCode. It uses the common format, with OpenCode's own tools in it."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.calls import Renamings, mcp_names, read_renamed
from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.wires import GetEnv, Json
from jit_context.model.event import PROMPT, RESULT, START, TOOL, Abilities, Event

NAME = "opencode"
write_reply = common_wire.write_reply
write_notices = common_wire.write_notices

ABILITIES = Abilities()
ABILITIES.can_ask = False
ABILITIES.takes_context_before_call = False
ABILITIES.starts_after_compaction = False
ABILITIES.marks_second_reply = False

_KINDS = common_wire.KINDS | {"PostCompact": START}
_TOOLS: Renamings = {
    "bash": ("Bash", {}),
    "read": ("Read", {}),
    "write": ("Write", {}),
    "edit": ("Edit", {"oldString": "old_string", "newString": "new_string"}),
    "apply_patch": ("apply_patch", {"patchText": "command"}),
    "grep": ("Grep", {"include": "glob"}),
    "glob": ("Glob", {}),
    "webfetch": ("WebFetch", {}),
    "websearch": ("WebSearch", {}),
    "skill": ("Skill", {"name": "skill"}),
    "task": ("Agent", {}),
    "plan_enter": ("EnterPlanMode", {}),
    "plan_exit": ("ExitPlanMode", {}),
}


def read_event(payload: Json, getenv: GetEnv) -> Event | None:
    event = common_wire.read_outline(payload, getenv, NAME, _KINDS)
    if event is None:
        return None
    event.abilities = ABILITIES
    event.starting_folder = event.cwd
    event.takes_context = event.kind in (PROMPT, RESULT)
    event.forgets = event.name == "PostCompact"
    if event.kind == PROMPT:
        event.starts_session = bool(payload.get("is_first"))
        if event.text.startswith('"') and event.text.endswith('"'):  # as `opencode run` leaves it
            event.text = event.text[1:-1].replace('\\"', '"')
    elif event.kind in (TOOL, RESULT):
        _add_call(event, payload)
    return event


def _add_call(event: Event, payload: Json) -> None:
    tool, given = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    event.call = read_renamed(tool, given, _TOOLS)
    if tool not in _TOOLS:
        event.call.names |= mcp_names(tool, "_")
    if event.call.is_shell:
        event.cwd = system.absolute(text_at(given, "workdir") or ".", event.cwd)
    if event.kind == RESULT:
        event.text = text_at(payload, "tool_response")
        event.failed = event.call.is_shell and payload.get("exit_status") != 0
