"""Claude Code's payloads and replies."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.calls import strings
from jit_context.hosts.claude.replies import shares_reply
from jit_context.hosts.claude.subagents import read_task
from jit_context.hosts.protocol import GetEnv, Json
from jit_context.model import tools
from jit_context.model.event import PROMPT, RESULT, TOOL, Event
from jit_context.model.verdict import Verdict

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
