"""Cursor's payloads and replies, as its documents give them. It sends these to Claude Code's hooks too."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.calls import Renamings, read_renamed, strings
from jit_context.hosts.common_wire import text_at
from jit_context.hosts.wires import GetEnv, Json
from jit_context.index.places import nearest_root
from jit_context.model import tools
from jit_context.model.event import MESSAGE, PROMPT, REPLY, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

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


NAME = "cursor"

ABILITIES = Abilities()
ABILITIES.can_ask = False  # it lets the call run
ABILITIES.can_tell_user = False
ABILITIES.context_bytes = 8000  # of its 10,000 characters, the rest is for what the agent is to tell the user
ABILITIES.takes_context_before_call = False
ABILITIES.starts_after_compaction = False
ABILITIES.names_subagents = False
ABILITIES.names_mcp_servers = False
ABILITIES.gives_reply = False

_KINDS = {
    "sessionStart": START,
    "preCompact": START,
    "beforeSubmitPrompt": PROMPT,
    "preToolUse": TOOL,
    "beforeShellExecution": TOOL,  # these two are not registered by us, but may be by hand
    "beforeMCPExecution": TOOL,
    "postToolUse": RESULT,
    "postToolUseFailure": RESULT,
    "afterAgentResponse": MESSAGE,
    "stop": REPLY,
}
_TAKING_CONTEXT = ("sessionStart", "beforeSubmitPrompt", "postToolUse")


def read_event(payload: Json, getenv: GetEnv) -> Event | None:
    event = common_wire.read_outline(payload, getenv, NAME, _KINDS)
    if event is None or _needs_no_answer(event, payload):
        return None
    event.abilities = ABILITIES
    event.session = text_at(payload, "conversation_id") or event.session
    event.starting_folder = _workspace(payload, getenv) or event.cwd
    # The hook's own folder says nothing: a user's hooks run in ~/.cursor.
    event.cwd = system.absolute(text_at(payload, "cwd") or ".", event.starting_folder)
    event.takes_context = event.name in _TAKING_CONTEXT
    event.starts_session = event.name == "sessionStart"
    event.forgets = event.name == "preCompact"
    event.was_sent_back = bool(payload.get("loop_count"))
    if event.kind == MESSAGE:
        event.text = text_at(payload, "text")
    elif event.kind in (TOOL, RESULT):
        add_call(event, payload)
    return event


def _needs_no_answer(event: Event, payload: Json) -> bool:
    is_cut_short = event.kind == REPLY and payload.get("status") in ("aborted", "error")
    return is_cut_short or payload.get("failure_type") == "permission_denied" or event.name == "afterMCPExecution"


def _workspace(payload: Json, getenv: GetEnv) -> str:
    """Of several open folders: the one that a call's file is in, or else the first that has a tree."""
    listed = payload.get("workspace_roots")
    roots = [_as_path(root) for root in listed if isinstance(root, str) and root] if isinstance(listed, list) else []
    if len(roots) > 1:
        file = text_at(common_wire.object_at(payload, "tool_input"), "file_path")
        holding = [root for root in roots if system.relative(file, root) is not None]
        roots = [root for root in holding + roots if nearest_root(root)] or roots
    if roots:
        return roots[0]
    return getenv("CURSOR_PROJECT_DIR") and system.absolute(getenv("CURSOR_PROJECT_DIR"))


def _as_path(root: str) -> str:
    """On Windows a root is written `/c:/shop`."""
    return system.absolute(root[1:] if root[2:4] == ":/" else root)


def write_reply(event: Event, verdict: Verdict) -> str:
    reply: Json = {"continue": True} if event.kind == PROMPT else {}
    if verdict.decision and event.kind == REPLY:
        reply["followup_message"] = verdict.reason
    elif verdict.decision:
        # By its documents the agent gets the second message. In a reported test it got only the first.
        for_user = "\n\n".join([verdict.reason, *common_wire.system_message(verdict.for_user).values()])
        reply |= {"permission": "deny", "user_message": for_user, "agent_message": verdict.reason}
    elif verdict.context:
        reply["additional_context"] = verdict.context
    return _as_output(reply)


def write_notices(notices: list[str]) -> str:
    return _as_output(notice_reply(common_wire.system_message(notices)["systemMessage"]) if notices else {})


def notice_reply(message: str) -> Json:
    """Cursor shows the user nothing beside a call that it lets run, so the agent is asked to."""
    return {"user_message": message, "additional_context": f"Tell the user, if you have not yet: {message}"}


def _as_output(reply: Json) -> str:
    """Never nothing, which Cursor's CLI is reported to take for a refusal."""
    return system.to_json(reply) + "\n"
