"""The tools of Copilot CLI and VS Code, and their results."""

from jit_context import system
from jit_context.hosts.calls import read_call, strings
from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.protocol import Json
from jit_context.hosts.renaming import Renamings, mcp_names, read_renamed
from jit_context.model.call import ToolCall
from jit_context.model.event import RESULT, Event

_SHELL = "PowerShell" if system.WINDOWS else "Bash"
_CLI_TEXTS = {"file_text": "content", "old_str": "old_string", "new_str": "new_string"}
_VS_CODE_TEXTS = {"oldString": "old_string", "newString": "new_string", "code": "new_string", "newCode": "new_string"}
_TOOLS: Renamings = {
    # Copilot CLI gives most tools their usual names, but keeps its own keys.
    "Bash": (_SHELL, {}),
    "Write": ("Write", _CLI_TEXTS),
    "Edit": ("Edit", _CLI_TEXTS),
    "Grep": ("Grep", {"paths": "path"}),
    "Glob": ("Glob", {"paths": "path"}),
    "write_bash": ("Bash", {"input": "command"}),  # which types into a shell that is running
    "write_powershell": ("PowerShell", {"input": "command"}),
    # Its names for a hook that was registered in camelCase.
    "view": ("Read", {}),
    "create": ("Write", _CLI_TEXTS),
    "edit": ("Edit", _CLI_TEXTS),
    "grep": ("Grep", {"paths": "path"}),
    "rg": ("Grep", {"paths": "path"}),
    "glob": ("Glob", {"paths": "path"}),
    # VS Code's.
    "run_in_terminal": (_SHELL, {}),
    "send_to_terminal": (_SHELL, {}),
    "read_file": ("Read", {}),
    "create_file": ("Write", {}),
    "replace_string_in_file": ("Edit", _VS_CODE_TEXTS),
    "insert_edit_into_file": ("Edit", _VS_CODE_TEXTS),
    "multi_replace_string_in_file": ("MultiEdit", {}),
    "edit_notebook_file": ("NotebookEdit", _VS_CODE_TEXTS),
    "apply_patch": ("apply_patch", {"input": "command"}),
    "grep_search": ("Grep", {"query": "pattern", "includePattern": "glob"}),
    "file_search": ("Glob", {"query": "pattern"}),
    "list_dir": ("Glob", {}),
    "fetch_webpage": ("WebFetch", {"urls": "url"}),
    "runSubagent": ("Agent", {"agentName": "subagent_type"}),
}
_STATUS_LINE = "<shellId: "


def add_call(event: Event, payload: Json) -> None:
    event.call = _read_call(text_at(payload, "tool_name"), _decoded(payload.get("tool_input")))
    if event.kind == RESULT:
        _add_result(event, event.call, payload)


def _decoded(tool_input: object) -> object:
    """In camelCase, the input may be JSON in a string."""
    if isinstance(tool_input, str) and tool_input.startswith("{"):
        try:
            return system.from_json(tool_input)
        except ValueError:
            pass
    return tool_input


def _read_call(tool: str, given: object) -> ToolCall:
    if tool == "Edit" and isinstance(given, str):  # as some models edit
        return read_call("apply_patch", given)
    call = read_renamed(tool, given, _TOOLS)
    if tool == "multi_replace_string_in_file" and isinstance(given, dict):
        replacements = given.get("replacements")
        for replacement in replacements if isinstance(replacements, list) else []:
            call.files += read_renamed("replace_string_in_file", replacement, _TOOLS).files
    elif tool.startswith("mcp_"):  # in VS Code
        call.names |= mcp_names(tool.removeprefix("mcp_"), "_")
    elif "-" in tool:
        call.names |= mcp_names(tool, "-")
    return call


def _add_result(event: Event, call: ToolCall, payload: Json) -> None:
    result = strings(payload.get("tool_result"), ("text_result_for_llm", "textResultForLlm"))
    event.text = "\n".join(result + strings([payload.get("error"), payload.get("tool_response")]))
    event.failed = event.name == "PostToolUseFailure"
    if event.failed or not call.is_shell:
        return
    output, _, last_line = event.text.rstrip().rpartition("\n")
    if "tool_result" in payload:
        event.failed = not (last_line.startswith(_STATUS_LINE) and last_line.endswith(" with exit code 0>"))
        if last_line.startswith(_STATUS_LINE):
            event.text = output
    else:
        # VS Code's documents promise no status. This is what its terminal tool is known to add after a failure.
        has_failed = "exited with code " in last_line and not last_line.endswith(" code 0")
        event.failed = has_failed or bool(object_at(payload, "tool_input").get("isBackground"))
