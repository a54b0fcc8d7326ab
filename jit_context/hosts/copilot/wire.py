"""The payloads and replies of Copilot CLI and VS Code. They read different keys, so a reply has both sets."""

import time

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.calls import Renamings, mcp_names, read_call, read_renamed, strings
from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.wires import GetEnv, Json
from jit_context.model import limits
from jit_context.model.call import ToolCall
from jit_context.model.event import REPLY, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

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


_TAIL_BYTES = 4_000_000
_PAUSE_SECONDS = 0.03


def read_reply(transcript: str) -> str | None:
    """None if it cannot be had."""
    deadline = time.monotonic() + limits.REPLY_TIME.most
    while transcript:
        reply, is_final = _last_message(transcript)
        if is_final or time.monotonic() > deadline:
            return reply
        time.sleep(_PAUSE_SECONDS)
    return None


def _last_message(transcript: str) -> tuple[str | None, bool]:
    """The last that the main agent has said in this turn, and whether that is known to end the turn."""
    has_stopped = False
    for line in reversed(_last_lines(transcript)):
        record = _record(line)
        kind, data = record.get("type"), object_at(record, "data")
        is_stop_hook = data.get("hookType") == "agentStop"
        if "agentId" in record:
            continue
        if kind == "assistant.message":
            return text_at(data, "content"), has_stopped or not data.get("toolRequests")
        if kind == "user.message" or (kind == "hook.end" and is_stop_hook):
            break  # all that is older belongs to an earlier turn
        has_stopped = has_stopped or is_stop_hook
    return None, has_stopped


def _last_lines(transcript: str) -> list[bytes]:
    try:
        with open(system.open_file(transcript), "rb") as file:
            size = file.seek(0, 2)
            file.seek(max(0, size - _TAIL_BYTES))
            return file.read().split(b"\n")
    except (OSError, ValueError):
        return []


def _record(line: bytes) -> Json:
    try:
        record = system.from_json(line.decode(errors="replace"))
    except ValueError:
        return {}
    return record if isinstance(record, dict) else {}


NAME = "copilot"

ABILITIES = Abilities()
ABILITIES.starts_after_compaction = False
ABILITIES.keeps_context_on_resume = False
ABILITIES.gives_reply = False

VS_CODE_ABILITIES = Abilities()
VS_CODE_ABILITIES.starts_after_compaction = False
VS_CODE_ABILITIES.gives_reply = False
VS_CODE_ABILITIES.names_subagents = False

_KINDS = common_wire.KINDS | {"PreCompact": START}
# Copilot CLI spells these so when a subagent starts, and for a hook whose event was registered in camelCase.
_CAMEL_CASE = {
    "sessionId": "session_id",
    "hookEventName": "hook_event_name",
    "transcriptPath": "transcript_path",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
    "toolResult": "tool_result",
}
# In that spelling an event has no name. The first of these keys that it has tells which it is.
_NAMES_BY_KEY = {
    "tool_result": "PostToolUse",
    "error": "PostToolUseFailure",
    "tool_name": "PreToolUse",
    "stopReason": "Stop",
    "agentName": "SubagentStart",
    "source": "SessionStart",
    "trigger": "PreCompact",
    "prompt": "UserPromptSubmit",
}


def read_event(payload: Json, getenv: GetEnv) -> Event | None:
    payload = {_CAMEL_CASE.get(key, key): value for key, value in payload.items()}
    if "hook_event_name" not in payload:
        payload["hook_event_name"] = next((name for key, name in _NAMES_BY_KEY.items() if key in payload), "")
    event = common_wire.read_outline(payload, getenv, NAME, _KINDS)
    if event is None or (event.kind == REPLY and event.agent):  # a subagent cannot be sent back
        return None
    is_cli = _is_cli(getenv) and "tool_use_id" not in payload  # VS Code inherits the mark if the CLI started it
    event.abilities = ABILITIES if is_cli else VS_CODE_ABILITIES
    event.session = common_wire.text_at(payload, "parent_agent_id") or event.session
    if is_cli and getenv("COPILOT_PROJECT_DIR"):
        event.starting_folder = system.absolute(getenv("COPILOT_PROJECT_DIR"))
    event.resumes = payload.get("source") == "resume"
    if event.name == "PreCompact":
        event.forgets = True
        event.takes_context = False
    elif event.kind == REPLY:
        event.read_reply = read_reply
    elif event.kind in (TOOL, RESULT):
        add_call(event, payload)
    return event


def _is_cli(getenv: GetEnv) -> bool:
    return getenv("COPILOT_CLI") == "1"


def write_reply(event: Event, verdict: Verdict) -> str:
    reply = common_wire.system_message(verdict.for_user)
    answer = {}
    if verdict.context:
        answer["additionalContext"] = verdict.context
    if verdict.decision and event.kind == REPLY:
        answer |= {"decision": "block", "reason": verdict.reason}
    elif verdict.decision:
        answer |= {"permissionDecision": verdict.decision, "permissionDecisionReason": verdict.reason}
    if answer:
        reply |= answer | {"hookSpecificOutput": {"hookEventName": event.name, **answer}}
    return _as_output(reply, is_cli=event.abilities is ABILITIES)


def write_notices(notices: list[str]) -> str:
    return _as_output(common_wire.system_message(notices), _is_cli(system.getenv))


def _as_output(reply: Json, is_cli: bool) -> str:
    """Copilot CLI shows no `systemMessage`, but does show a line of progress that comes before the reply."""
    output = common_wire.as_output(reply)
    if is_cli and "systemMessage" in reply:
        return common_wire.as_output({"type": "progress", "message": reply["systemMessage"]}) + output
    return output
