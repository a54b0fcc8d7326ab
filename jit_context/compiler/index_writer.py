"""Collect an index's rows, and write them in the format that `index.table` reads."""

import itertools
import json
import math
import re
from collections import Counter
from typing import Any

from jit_context.compiler.patterns import needs_of_plain
from jit_context.index import table
from jit_context.model.entry import Pattern

_SLOTS_PER_KEY = 6
_NEEDS_ESCAPE = re.compile(r"[\\\n\r]").search
_BREAKS = re.compile(r"""[\s"'\\]+""")  # a shell drops quotes and backslashes, and spaces words as it likes
_to_json = json.JSONEncoder(separators=(",", ":"), sort_keys=True).encode


class IndexWriter:
    def __init__(self) -> None:
        self.meta: dict[str, Any] = {}
        self.keys: set[str] = set()  # for the sieve
        self._lines: set[str] = set()
        self._patterns: list[tuple[str, list[list[list[str]]], tuple[str, ...]]] = []

    def add(self, *cells: str) -> None:
        line = "\t".join(cells)
        if _NEEDS_ESCAPE(line) or line.count("\t") >= len(cells):
            line = "\t".join(map(table.escape, cells))
        self._lines.add(line)

    def add_record(self, kind: str, key: str, record: object) -> None:
        self._lines.add(f"{kind}\t{table.escape(key)}\t{_to_json(record)}")

    def add_pattern(self, kind: str, pattern: Pattern | None, *cells: str) -> None:
        for one in pattern["any"] if pattern and "any" in pattern else [pattern]:
            self._patterns.append((kind, _choices(one), cells))

    def add_checked_pattern(self, kind: str, pattern: Pattern | None, *cells: str) -> None:
        """With a last cell for `index.table.holds_needs`, which dismisses most rows before their entry is loaded."""
        needs = " ".join("|".join(words) for words in _needed_words(pattern))
        self.add_pattern(kind, pattern, *cells, needs)

    def _file_patterns(self) -> None:
        """File each pattern under its rarest piece, so that a look-up finds few that then fail."""
        uses = Counter(
            piece for _, choices, _ in self._patterns for choice in choices for one in choice for piece in one
        )

        def cost(piece: str) -> int:
            return uses[piece] * (1 if len(piece) == table.GRAMS[0] else 4)

        for kind, choices, cells in self._patterns:
            rarest = [[min(pieces, key=cost) for pieces in choice] for choice in choices]
            for piece in min(rarest, key=lambda pieces: sum(map(cost, pieces)), default=[""]):
                self.add(kind, piece, *cells)
                self.keys.add(piece)
        self._patterns.clear()

    def render(self) -> bytes:
        self._file_patterns()
        rows = sorted(line.encode(errors="replace") + b"\n" for line in self._lines)
        kinds, start = {}, 0
        for kind, group in itertools.groupby(rows, lambda row: row[: row.index(b"\t")]):
            sizes = list(map(len, group))
            kinds[kind.decode()] = len(sizes), start, (start := start + sum(sizes))
        meta = self.meta | {"rows": kinds}
        sieve = _sieve(self.keys)
        return b"".join(
            [table.HEAD, _to_json(meta).encode(), b"\n#sieve\t%d\t" % len(sieve), sieve, b"\n", *rows, table.END]
        )


def can_be_filed(pattern: Pattern) -> bool:
    """It has a literal to be dismissed by. One that has none is tried on every call."""
    return bool(_needed_words(pattern))


def _needs(pattern: Pattern | None) -> list[list[str]]:
    if pattern is None:
        return []
    return pattern["needs"] if "regex" in pattern else needs_of_plain(pattern)


def _needed_words(pattern: Pattern | None) -> list[list[str]]:
    """Each literal's longest word. A list is left out if one of those is a single character."""
    choices = [
        [max(_BREAKS.split(literal.replace("|", " ")), key=len) for literal in choice] for choice in _needs(pattern)
    ]
    return [words for words in choices if all(len(word) > 1 for word in words)]


def _choices(pattern: Pattern | None) -> list[list[list[str]]]:
    """For each list of literals of which a match holds one, the pieces of each literal."""
    choices = [[_pieces(literal) for literal in choice] for choice in _needs(pattern)]
    return [choice for choice in choices if all(choice)]


def _pieces(literal: str) -> list[str]:
    words = _BREAKS.split(literal)
    for size in table.GRAMS:
        if pieces := [word[at : at + size] for word in words for at in range(len(word) - size + 1)]:
            return pieces
    return []


def _sieve(keys: set[str]) -> bytes:
    size = max(len(keys) * _SLOTS_PER_KEY, 97)
    while any(size % factor == 0 for factor in range(2, math.isqrt(size) + 1)):
        size += 1  # a prime, or keys that end alike would crowd together
    slots = bytearray([table.EMPTY]) * size
    for key in keys:
        code = int.from_bytes(key.encode(errors="replace"))
        slot = code % size
        slots[slot] = table.FIRST_MARK + code % table.MARKS if slots[slot] == table.EMPTY else table.CROWDED
    return bytes(slots)
