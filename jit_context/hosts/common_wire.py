"""The hook format that Claude Code set and other hosts follow. A reply holds only the keys that all of them accept."""

from jit_context import system
from jit_context.hosts.calls import read_call
from jit_context.hosts.wires import GetEnv, Json
from jit_context.model.event import DENIED, PROMPT, REPLY, RESULT, START, TOOL, UNKNOWN, Event
from jit_context.model.verdict import Verdict

KINDS = {
    "SessionStart": START,
    "SubagentStart": START,
    "UserPromptSubmit": PROMPT,
    "PreToolUse": TOOL,
    "PostToolUse": RESULT,
    "PostToolUseFailure": RESULT,
    "PermissionDenied": DENIED,
    "Stop": REPLY,
}
_IGNORED_WITH_A_CALL = ("PermissionRequest",)  # whose call has been seen already
_TEXT_KEYS = {PROMPT: "prompt", REPLY: "last_assistant_message", DENIED: "reason"}
_HOST_TEXT = ("<task-notification>", "<subagent_notification>")  # prompts that no person wrote


def read_event(payload: Json, getenv: GetEnv, host: str, kinds: dict[str, str] = KINDS) -> Event | None:
    """All but how a call turned out, which each host reports in its own way."""
    event = read_outline(payload, getenv, host, kinds)
    if event and event.kind in (TOOL, RESULT, DENIED):
        event.call = read_call(text_at(payload, "tool_name"), payload.get("tool_input"))
    return event


def read_outline(payload: Json, getenv: GetEnv, host: str, kinds: dict[str, str]) -> Event | None:
    """All but the call."""
    texts = {key: value for key, value in payload.items() if isinstance(value, str)}
    name = texts.get("hook_event_name") or _implied_name(texts)
    if name not in kinds and ("tool_name" not in texts or name in _IGNORED_WITH_A_CALL):
        return None
    event = Event(kinds.get(name, UNKNOWN))
    event.name = name
    event.host = host
    event.session = texts.get("session_id", "")
    event.agent = texts.get("agent_id", "")
    event.turn = texts.get("prompt_id") or texts.get("turn_id", "")
    event.transcript = texts.get("transcript_path", "")
    event.cwd = system.absolute(texts.get("cwd") or ".")
    event.home = system.home(getenv)
    event.starts_session = name == "SessionStart"
    event.forgets = texts.get("source") in ("compact", "clear")
    event.was_sent_back = bool(payload.get("stop_hook_active"))
    if event.kind in _TEXT_KEYS:
        event.text = texts.get(_TEXT_KEYS[event.kind], "")
    if event.kind == PROMPT and event.text.lstrip().startswith(_HOST_TEXT):
        return None
    event.call_id = texts.get("tool_use_id", "")
    return event


def text_at(fields: Json, key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def object_at(fields: Json, key: str) -> Json:
    value = fields.get(key)
    return value if isinstance(value, dict) else {}


def _implied_name(texts: dict[str, str]) -> str:
    """For a payload that was written by hand."""
    if "tool_name" in texts:
        return "PreToolUse"
    return "UserPromptSubmit" if "prompt" in texts else ""


def system_message(notices: list[str]) -> Json:
    if not notices:
        return {}
    return {"systemMessage": "\n".join(f"jit-context: {system.printable(notice)}" for notice in notices)}


def write_notices(notices: list[str]) -> str:
    return as_output(system_message(notices))


def write_reply(event: Event, verdict: Verdict, more: Json | None = None) -> str:
    """`more` holds what only one host takes beside the context."""
    reply = system_message(verdict.for_user)
    if event.kind == REPLY:
        if verdict.decision:
            reply |= {"decision": "block", "reason": verdict.reason}
        return as_output(reply)
    specific = dict(more or {})
    if verdict.context:
        specific["additionalContext"] = verdict.context
    if verdict.decision:
        specific |= {"permissionDecision": verdict.decision, "permissionDecisionReason": verdict.reason}
    if specific:
        reply["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
    return as_output(reply)


def as_output(reply: Json) -> str:
    return system.to_json(reply) + "\n" if reply else ""
