"""Read `events.jsonl` and its older files. Only records of the right shape get through."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.insight.transcripts.lines import Json, parse
from jit_context.runtime import log

_TEXTS = {"event", "host", "session", "agent", "call", "tool", "label", "decision"}
_TEXTS |= {"entry", "tree", "why", "outcome", "held", "backend", "model", "error"}
_NUMBERS = {"time", "ms", "bytes", "score", "top", "requests", "tokens", "cost"}


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.broken = 0
        self.overrides: list[Json] = []  # the user's `allow`, `off` and `on`, as far as the log has been read
        self._offsets: dict[tuple[int, bytes], int] = {}

    @classmethod
    def of(cls, tree: Tree) -> Log:
        return cls(Path(tree.folder, log.FOLDER, "events.jsonl"))

    def read(self, growing: bool = False) -> Iterator[Json]:
        """The hooks' records not yet read, oldest first. In a `growing` log, an unfinished line is waited for."""
        known, self._offsets = self._offsets, {}
        for name in [*(f"{self.path}.{number}" for number in range(log.KEPT, 0, -1)), str(self.path)]:
            try:
                descriptor = system.open_file(name)
            except FileNotFoundError:
                continue
            with open(descriptor, "rb") as file:
                # Rotation renames a file, and a new one may be given the inode of one just deleted.
                key = os.fstat(descriptor).st_ino, file.readline(200)
                self._offsets[key] = file.seek(self._offsets.get(key, known.get(key, 0)))
                for line in file:
                    if growing and not line.endswith(b"\n"):
                        break
                    self._offsets[key] += len(line)
                    record = parse(line)
                    if not (record and _is_sound(record)):
                        self.broken += not line.isspace()
                    elif record["event"] in log.OVERRIDES:
                        self.overrides.append(record)
                    else:
                        yield record
        if growing:  # a rotation during this pass may have hidden a file from it
            self._offsets = dict([*known.items(), *self._offsets.items()][-8 * log.KEPT :])

    def absence(self) -> str:
        return f"There are no records in {self.path}. Run `jit init`, then work with your agent, or see `jit doctor`."


def _is_sound(record: Json) -> bool:
    hits = record.get("hits", [])
    return (
        record.get("v") == log.VERSION
        and _has_shape(record, "event", "time")
        and _has_shape(record.get("jev", {}))
        and isinstance(hits, list)
        and all(_has_shape(hit, "entry", "outcome") and hit.get("top", 1) >= 1 for hit in hits)
    )


def _has_shape(fields: Any, *required: str) -> bool:
    return (
        isinstance(fields, dict)
        and all(key in fields for key in required)
        and all(isinstance(fields[key], str) for key in fields.keys() & _TEXTS)
        and all(isinstance(fields[key], int | float) and 0 <= fields[key] < 1e15 for key in fields.keys() & _NUMBERS)
    )
