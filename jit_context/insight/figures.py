"""Small things that every summary needs: times, percentiles, and the entries to count."""

import math
import re
import time
from collections.abc import Sequence
from datetime import datetime

from jit_context.errors import JitError
from jit_context.index.tree import DIMENSIONS, Tree
from jit_context.model.entry import Entry

_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def parse_since(text: str) -> float:
    """The time that `30d` or `2026-12-01` stands for. No text means all of time."""
    if not text:
        return -math.inf
    if span := re.fullmatch(r"(\d{1,9})([mhdw])", text):
        return time.time() - int(span[1]) * _SECONDS[span[2]]
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError) as error:
        raise JitError(f'--since: "{text}" is not a time. Write 90m, 12h, 30d, 2w, or a date as YYYY-MM-DD.') from error


def local_time(seconds: float, form: str = "%Y-%m-%d %H:%M") -> str:
    try:
        return time.strftime(form, time.localtime(seconds))
    except (ValueError, OverflowError, OSError):
        return "?"


def percentiles(values: Sequence[float]) -> dict[str, float | None]:
    """By nearest rank, so each is a value that was measured."""
    ranked = sorted(values)
    return {f"p{p}": ranked[math.ceil(len(ranked) * p / 100) - 1] if ranked else None for p in (50, 95)}


def all_entries(tree: Tree) -> dict[str, Entry]:
    return {entry.file: entry for dimension in reversed(DIMENSIONS) for entry in tree.entries(dimension)}
