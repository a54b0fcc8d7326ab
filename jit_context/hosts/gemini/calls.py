"""Gemini CLI's tools, and their results."""

from jit_context import system
from jit_context.hosts.calls import strings
from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.protocol import Json
from jit_context.hosts.renaming import Renamings, mcp_names, read_renamed
from jit_context.model import tools
from jit_context.model.event import RESULT, Event

_TOOLS: Renamings = {
    "run_shell_command": ("PowerShell" if system.WINDOWS else "Bash", {}),
    "read_file": ("Read", {}),
    "read_many_files": ("Read", {"include": "path"}),
    "write_file": ("Write", {}),
    "replace": ("Edit", {}),
    "grep_search": ("Grep", {"dir_path": "path", "include_pattern": "glob"}),
    "glob": ("Glob", {"dir_path": "path"}),
    "list_directory": ("Glob", {"dir_path": "path"}),
    "web_fetch": ("WebFetch", {}),
    "google_web_search": ("WebSearch", {}),
    "activate_skill": ("Skill", {"name": "skill"}),
    "invoke_agent": ("Agent", {"agent_name": "subagent_type"}),
}
_FAILURE_LINES = ("Exit Code: ", "Signal: ")
_CLOSING_LINES = (*_FAILURE_LINES, "Background PIDs: ", "Process Group PGID: ")


def add_call(event: Event, payload: Json) -> None:
    tool, given = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    event.call = call = read_renamed(tool, given, _TOOLS)
    mcp = object_at(payload, "mcp_context")
    if mcp:
        call.names.add(f"mcp__{text_at(mcp, 'server_name')}__{text_at(mcp, 'tool_name')}".lower())
    elif tool.startswith("mcp_"):
        call.names |= mcp_names(tool.removeprefix("mcp_"), "_")
    elif call.is_shell:
        event.cwd = system.absolute(text_at(given, "dir_path") or ".", event.cwd)
    elif tools.WEB_FETCH in call.names:  # whose URLs are in a sentence
        call.texts = [word for text in call.texts for word in text.split() if "://" in word] or call.texts
    if event.kind == RESULT:
        _add_result(event, object_at(payload, "tool_response"))
        event.failed = event.failed or bool(given.get("is_background"))
    else:
        event.takes_context = False


def _add_result(event: Event, response: Json) -> None:
    text = "\n".join(strings(response.get("llmContent"), ("", "text")))
    event.text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if response.get("error"):
        event.failed = True
        event.takes_context = False
    elif event.call and event.call.is_shell:
        lines = event.text.split("\n")
        event.failed = not lines[0].startswith("Output: ")  # it was cancelled, or moved to the background
        while lines and lines[-1].startswith(_CLOSING_LINES):
            if lines.pop().startswith(_FAILURE_LINES):
                event.failed = True
        event.text = "\n".join(lines).removeprefix("Output: ")
    elif event.call and event.call.names & tools.WRITING_TOOLS:
        event.text = event.text.partition(" Here is the updated code:")[0]  # which is of the call, not from it
