"""The agent's final reply, which is only in the transcript, and often not yet there when the hook starts."""

import time

from jit_context import system
from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.protocol import Json
from jit_context.model import limits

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
