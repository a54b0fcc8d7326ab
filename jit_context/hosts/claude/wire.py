"""Claude Code's payloads and replies."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.calls import strings
from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.transcript_tail import records_of_both
from jit_context.hosts.wires import GetEnv, Json
from jit_context.model import tools
from jit_context.model.event import PROMPT, RESULT, TOOL, Event
from jit_context.model.verdict import Verdict


def shares_reply(event: Event, earlier_id: str) -> bool | None:
    """Each call has a row of its own, and the rows of one reply have the same message id."""
    transcript = event.transcript
    if event.agent:
        transcript = f"{transcript.removesuffix('.jsonl')}/subagents/agent-{event.agent}.jsonl"
    reply_of: dict[str, str] = {}
    for row in records_of_both(transcript, earlier_id, event.call_id):
        message = object_at(row, "message")
        blocks = message.get("content")
        if row.get("type") == "assistant" and isinstance(blocks, list):
            reply_of |= {text_at(block, "id"): text_at(message, "id") for block in blocks if isinstance(block, dict)}
    earlier, later = reply_of.get(earlier_id), reply_of.get(event.call_id)
    return earlier == later if earlier and later else None


_HEAD_BYTES = 200_000


def read_task(event: Event) -> str:
    """Empty while it cannot be read."""
    path = f"{event.transcript.removesuffix('.jsonl')}/subagents/agent-{event.agent}.jsonl"
    for line in system.read_text(path, _HEAD_BYTES).split("\n"):
        try:
            record = system.from_json(line)
            if record["type"] == "user":
                content = record["message"]["content"]
                return content if isinstance(content, str) else "".join(strings(content, ("text",)))
        except (ValueError, KeyError, TypeError):
            continue
    return ""


NAME = "claude"
write_notices = common_wire.write_notices

_KINDS = common_wire.KINDS | {"PreSkillShellCommand": TOOL}
_HOST_SOURCES = ("system", "loop_wakeup", "poll_event")  # of prompts that no person wrote
_ECHOES = ("originalFile", "structuredPatch", "oldString", "newString", "filePath")  # of the call, not from it
# A call that has not finished; or one that exited 1, which is called a success when `grep`, `diff` or `test` came last.
_NO_SURE_SUCCESS = ("interrupted", "backgroundTaskId", "returnCodeInterpretation", "exitMeaning")


def read_event(payload: Json, getenv: GetEnv) -> Event | None:
    event = common_wire.read_event(payload, getenv, NAME, _KINDS)
    if event is None or (event.kind == PROMPT and payload.get("source") in _HOST_SOURCES):
        return None
    event.auto_mode = payload.get("permission_mode") == "auto"
    if getenv("CLAUDE_PROJECT_DIR"):
        event.starting_folder = system.absolute(getenv("CLAUDE_PROJECT_DIR"))
    if event.kind == RESULT:
        _read_result(event, payload)
    event.shares_reply = _shares_reply
    if event.name == "PreToolUse" and event.call and tools.AGENT in event.call.names:
        event.task_input = common_wire.object_at(payload, "tool_input")
        event.task = common_wire.text_at(event.task_input, "prompt")
    if event.agent:
        event.read_task = _read_task
    return event


def write_reply(event: Event, verdict: Verdict) -> str:
    """A changed input needs no decision, so the user is asked about the call just as before."""
    more = {"updatedInput": event.task_input | {"prompt": verdict.task}} if verdict.task else {}
    return common_wire.write_reply(event, verdict, more)


def _read_task(event: Event) -> str:
    return read_task(event)


def _shares_reply(event: Event, earlier_id: str) -> bool | None:
    return shares_reply(event, earlier_id)


def _read_result(event: Event, payload: Json) -> None:
    response = payload.get("tool_response")
    fields = response if isinstance(response, dict) else {"output": response}
    output = {key: value for key, value in fields.items() if key not in _ECHOES}
    event.text = "\n".join(filter(None, strings([payload.get("error"), output])))
    given = payload.get("tool_input")
    is_only_started = payload.get("tool_name") == "Monitor" or (
        isinstance(given, dict) and bool(given.get("run_in_background"))
    )
    event.failed = event.name == "PostToolUseFailure" or is_only_started or any(map(fields.get, _NO_SURE_SUCCESS))
