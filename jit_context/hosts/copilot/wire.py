"""The payloads and replies of Copilot CLI and VS Code. They read different keys, so a reply has both sets."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.copilot import calls
from jit_context.hosts.copilot.reply import read_reply
from jit_context.hosts.protocol import GetEnv, Json
from jit_context.model.event import REPLY, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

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
        calls.add_call(event, payload)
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
