"""A transcript's lines, and what its head says of it."""

import json
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from jit_context.hosts.setups import TRANSCRIPT_FORMATS
from jit_context.hosts.transcript import Transcript
from jit_context.model import limits

Json = dict[str, Any]
ODD_SHAPE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_LONGEST_LINE = limits.TRANSCRIPT_LINE.most  # parsing takes several times a line's size in memory
_HEAD_LINES = 500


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


def read_head(path: Path) -> Transcript | None:
    """None for a file that is not a transcript, or in which nothing has happened."""
    status = path.stat()
    started = 0.0
    for _, record in islice(read_lines(path), _HEAD_LINES):
        if record is None:
            continue
        started = started or time_of(record, 0)
        for host, transcript_format in TRANSCRIPT_FORMATS.items():
            if head := transcript_format.read_head(record):
                return Transcript(
                    path=path,
                    host=host,
                    session=head.session or path.stem,
                    agent=head.agent,
                    cwd=head.cwd,
                    started=started or status.st_mtime,
                    size=status.st_size,
                    changed=status.st_mtime,
                )
    return None
