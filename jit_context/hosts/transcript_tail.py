"""The latest records of a transcript that the host is still writing."""

import time

from jit_context import system
from jit_context.hosts.adapter import Json

TAIL_BYTES = 4_000_000
_MOST_SECONDS_TO_WAIT = 0.5  # a host writes its transcript in batches
_PAUSE_SECONDS = 0.02


def read_tail(transcript: str) -> bytes:
    """The end of a transcript. It is empty if the file cannot be read."""
    try:
        with open(system.open_file(transcript), "rb") as file:
            size = file.seek(0, 2)
            file.seek(max(0, size - TAIL_BYTES))
            return file.read()
    except (OSError, ValueError):
        return b""


def record_in(line: bytes) -> Json:
    """The object in one line. It is empty if the line is cut off, or half written."""
    try:
        record = system.from_json(line.decode(errors="replace"))
    except ValueError:
        return {}
    return record if isinstance(record, dict) else {}


def records_naming(tail: bytes, *call_ids: str) -> list[Json]:
    """The records that name any of these calls, in the order in which they were written."""
    marks = [_quoted(id) for id in call_ids]
    lines = [line for line in tail.split(b"\n") if any(mark in line for mark in marks)]
    return [record for record in map(record_in, lines) if record]


def records_of_both(transcript: str, earlier_id: str, later_id: str) -> list[Json]:
    """The records about two calls. If only the earlier is there, the later is given a moment to arrive."""
    deadline = time.monotonic() + _MOST_SECONDS_TO_WAIT
    tail = read_tail(transcript)
    while _quoted(earlier_id) in tail and not records_naming(tail, later_id) and time.monotonic() < deadline:
        time.sleep(_PAUSE_SECONDS)
        tail = read_tail(transcript)
    return records_naming(tail, earlier_id, later_id)


def _quoted(call_id: str) -> bytes:
    return system.to_json(call_id).encode()
