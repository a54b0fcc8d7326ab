"""Small things that every summary needs: times, percentiles, and the entries to count."""

import math
import re
import time
from collections.abc import Sequence
from datetime import datetime

from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS, Entry

_SPAN = re.compile(r"(?:\d{1,9}(?:\.\d+)?[smhdw])+")
_UNIT_IN_FULL = re.compile(r"(second|sec|minute|min|hour|hr|day|week)s?")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def parse_span(text: str, option: str) -> float:
    """The seconds in `90m`, `1h30m` or `2 hours`."""
    short = _UNIT_IN_FULL.sub(lambda unit: unit[0][0], text.lower()).replace(" ", "")
    if not _SPAN.fullmatch(short):
        raise JitError(f'{option}: "{text}" is not a length of time. Write it as 30s, 90m, 12h, 3d or 2w.')
    return sum(float(amount) * _SECONDS[unit] for amount, unit in re.findall(r"([\d.]+)(\w)", short))


def parse_since(text: str) -> float:
    """The time that `30d` or `2026-12-01` stands for. No text means all of time."""
    if not text:
        return -math.inf
    if _SPAN.fullmatch(text):
        return time.time() - parse_span(text, "--since")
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
