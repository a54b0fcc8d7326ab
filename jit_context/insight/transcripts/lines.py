"""A transcript's lines, and what its head says of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ODD_SHAPE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_LONGEST_LINE = 16_000_000  # parsing takes several times a line's size in memory
_HEAD_LINES = 500


class UnknownLine(Exception):
    """Valid JSON, of a kind that the hosts were not seen to write."""


@dataclass
class Transcript:
    """One agent's side of a session."""

    path: Path
    host: str
    session: str
    agent: str
    cwd: str
    started: float
    size: int
    changed: float


def read_lines(path: Path) -> Iterator[tuple[int, Json | None]]:
    """Each line's size and object. None stands for a line that is broken, or too long to hold."""
    with path.open("rb", buffering=1 << 16) as file:
        while line := file.readline(_LONGEST_LINE):
            size = len(line)
            while len(line) == _LONGEST_LINE and not line.endswith(b"\n"):
                line = file.readline(_LONGEST_LINE)
                size += len(line)
            if size > len(line):
                yield size, None
            elif not line.isspace():
                yield size, parse(line)


def parse(line: bytes) -> Json | None:
    try:
        value = json.loads(line.decode(errors="replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def time_of(record: Json, otherwise: float) -> float:
    try:
        return datetime.fromisoformat(record["timestamp"]).timestamp()
    except (*ODD_SHAPE, OverflowError):
        return otherwise


def text_of(content: Any) -> str:
    """Both hosts write a message either as a string or as a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content or [] if "text" in block)


def read_head(path: Path) -> Transcript | None:
    """None for a file that is not a transcript, or in which nothing has happened."""
    status = path.stat()
    started = 0.0
    for _, record in islice(read_lines(path), _HEAD_LINES):
        if record is None:
            continue
        started = started or time_of(record, 0)
        fields = record.get("payload")
        if record.get("type") == "session_meta" and isinstance(fields, dict):
            host, session = "codex", fields.get("session_id") or fields.get("id")
            agent = fields.get("id") if fields.get("id") != session else ""
        elif record.get("type") in ("user", "assistant", "system", "attachment"):
            host, fields, session = "claude", record, record.get("sessionId")
            agent = record.get("agentId") if record.get("isSidechain") else ""
        else:
            continue
        if isinstance(cwd := fields.get("cwd"), str):
            names = str(session or path.stem), str(agent or "")
            return Transcript(path, host, *names, cwd, started or status.st_mtime, status.st_size, status.st_mtime)
    return None
