"""What a tool call came to: its output, and whether it failed."""

from jit_context import system
from jit_context.match.call import strings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jit_context.model.event import Event

_TAIL_BYTES = 4_000_000
_ECHOES = ("originalFile", "structuredPatch", "oldString", "newString", "filePath")  # of the call, not from it


def read_result(event: "Event", payload: "dict[str, Any]") -> None:
    response = payload.get("tool_response")
    fields = response if isinstance(response, dict) else {"output": response}
    event.text = "\n".join(
        filter(None, strings([payload.get("error"), {k: v for k, v in fields.items() if k not in _ECHOES}]))
    )
    unfinished = fields.get("interrupted") or fields.get("backgroundTaskId") or event.input.get("run_in_background")
    event.failed = event.name == "PostToolUseFailure" or bool(unfinished)
    if event.host == "codex":
        stated = event.text.startswith("Exit code: ")
        event.failed = not event.text.startswith("Exit code: 0") if stated else _failed_in_transcript(event)


def _failed_in_transcript(event: "Event") -> bool:
    """Codex reports a failed command just as a good one. Only its transcript has the status."""
    try:
        with open(system.open_file(event.transcript), "rb") as file:
            file.seek(max(0, file.seek(0, 2) - _TAIL_BYTES))
            tail = file.read()
        at = tail.rindex(f'"id":"{event.call_id}"'.encode())
        record = system.from_json(tail[tail.rfind(b"\n", 0, at) + 1 :].decode(errors="replace"))
        return bool(record["payload"]["item"]["status"] != "completed")
    except (OSError, ValueError, KeyError, TypeError):
        return False
