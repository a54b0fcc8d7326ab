"""The latest records of a transcript that the host is still writing."""

import time

from jit_context import system
from jit_context.hosts.wires import Json

TAIL_BYTES = 4_000_000
_MOST_SECONDS_TO_WAIT = 0.5  # a host writes its transcript in batches
_PAUSE_SECONDS = 0.02


def read_tail(transcript: str) -> bytes:
    """Empty if it cannot be read."""
    try:
        with open(system.open_file(transcript), "rb") as file:
            size = file.seek(0, 2)
            file.seek(max(0, size - TAIL_BYTES))
            return file.read()
    except (OSError, ValueError):
        return b""


def records_naming(tail: bytes, *call_ids: str) -> list[Json]:
    """In the order in which they were written."""
    marks = [_quoted(id) for id in call_ids]
    records = []
    for line in tail.split(b"\n"):
        if any(mark in line for mark in marks):
            try:
                records.append(system.from_json(line.decode(errors="replace")))
            except ValueError:
                continue  # it is cut off, or half written
    return [record for record in records if isinstance(record, dict)]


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
