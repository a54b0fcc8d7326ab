"""Cursor's tools, and their results."""

from jit_context import system
from jit_context.hosts.calls import strings
from jit_context.hosts.common_wire import text_at
from jit_context.hosts.protocol import Json
from jit_context.hosts.renaming import Renamings, read_renamed
from jit_context.model import tools
from jit_context.model.event import RESULT, Event

_TOOLS: Renamings = {
    "Shell": ("PowerShell" if system.WINDOWS else "Bash", {}),
    "Delete": ("Write", {}),
    "Task": ("Agent", {}),
}
_MCP = "MCP:"


def add_call(event: Event, payload: Json) -> None:
    tool, given = text_at(payload, "tool_name"), _decoded(payload.get("tool_input"))
    if event.name == "beforeShellExecution":
        tool, given = "Shell", {"command": payload.get("command")}
    elif event.name == "beforeMCPExecution":
        tool = _MCP + tool
    event.call = call = read_renamed(tool, given, _TOOLS)
    if tool.startswith(_MCP):
        call.names.add(tools.of_unknown_server(tool.removeprefix(_MCP).lower()))
    elif tools.WRITE in call.names:
        call.names.add(tools.EDIT)  # it has one tool for both
    elif call.is_shell:
        event.cwd = system.absolute(text_at(given, "working_directory") or text_at(given, "cwd") or ".", event.cwd)
    if event.kind == RESULT:
        output = _decoded(payload.get("tool_output"))
        texts = strings(output) if output else strings(payload.get("tool_output"))
        event.text = "\n".join(filter(None, texts + strings(payload.get("error_message"))))
        event.failed = event.name == "postToolUseFailure" or (call.is_shell and output.get("exitCode") != 0)


def _decoded(value: object) -> Json:
    """An object, which may come as JSON in a string."""
    try:
        value = system.from_json(value) if isinstance(value, str) else value
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
