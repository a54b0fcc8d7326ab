"""Claude Code's and Codex's JSON, in and out. A reply holds only the keys that both accept."""

from jit_context import system
from jit_context.model.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jit_context.engine import Verdict

_KINDS = {
    "SessionStart": "start",
    "SubagentStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "tool",
    "PostToolUse": "result",
    "PostToolUseFailure": "result",
    "PermissionDenied": "denied",
    "Stop": "reply",
}
HOST_TEXT = ("<task-notification>", "<subagent_notification>")
_MOST_PICKS = 12


def read_event(payload: "Any") -> Event | None:
    """None for an event that no entry fires on. Raises ValueError if the payload is not an object."""
    if not isinstance(payload, dict):
        raise ValueError("the payload is not an object")
    texts = {key: value for key, value in payload.items() if isinstance(value, str)}
    implied = "PreToolUse" if "tool_name" in texts else "UserPromptSubmit" if "prompt" in texts else ""
    name = texts.get("hook_event_name", implied)
    if name not in _KINDS:
        return None
    event = Event(_KINDS[name])
    event.name = name
    event.session = texts.get("session_id", "")
    event.agent = texts.get("agent_id", "")
    event.transcript = texts.get("transcript_path", "")
    event.cwd = system.absolute(texts.get("cwd") or ".")
    if "turn_id" in payload or ("rollout-" in event.transcript and "prompt_id" not in payload):
        event.host = "codex"
    event.forgets = texts.get("source") in ("compact", "clear")
    event.again = bool(payload.get("stop_hook_active"))
    event.auto_mode = texts.get("permission_mode") == "auto"
    event.tool = texts.get("tool_name", "")
    event.call_id = texts.get("tool_use_id", "")
    given = payload.get("tool_input")
    event.input = given if isinstance(given, dict) else {"command": given}
    event.text = texts.get({"prompt": "prompt", "reply": "last_assistant_message"}.get(event.kind, "reason"), "")
    if event.kind == "result":
        from jit_context.hook.results import read_result

        read_result(event, payload)
    return None if event.kind == "prompt" and event.text.lstrip().startswith(HOST_TEXT) else event


def say(lines: list[str]) -> dict[str, object]:
    return {"systemMessage": "\n".join(f"jit-context: {system.printable(line)}" for line in lines)} if lines else {}


def write_reply(event: Event, verdict: "Verdict") -> dict[str, object]:
    reply = say(_picks(verdict) + verdict.for_user)
    if event.kind == "reply":
        return reply | {"decision": "block", "reason": verdict.reason} if verdict.decision else reply
    specific = {"additionalContext": verdict.context} if verdict.context else {}
    if verdict.decision:
        specific |= {"permissionDecision": verdict.decision, "permissionDecisionReason": verdict.reason}
    return reply | {"hookSpecificOutput": {"hookEventName": event.name, **specific}} if specific else reply


def _picks(verdict: "Verdict") -> list[str]:
    given = [hit for hit in verdict.hits if hit.outcome in ("delivered", "named", "sent back") and not hit.shadow]
    if not given or system.getenv("JIT_SHOW_PICKS") == "0":
        return []
    names = [hit.entry.file.rpartition("/")[2] + ("" if hit.score is None else f" {hit.score:.2f}") for hit in given]
    more = f" and {len(names) - _MOST_PICKS} more" * (len(names) > _MOST_PICKS)
    verb = "sent the reply back for" if verdict.decision == "send back" else "delivered"
    return [f"{verb} {', '.join(names[:_MOST_PICKS])}{more}"]
