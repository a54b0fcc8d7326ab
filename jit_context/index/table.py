"""The index file: sorted lines of tab-separated cells, searched in place.

    #jit-context  VERSION
    #meta         JSON
    #sieve        SIZE  SLOTS
    KIND          KEY   ...
    ~end

The sieve has one character per slot, and rules out nearly every absent key without a search.
"""

from __future__ import annotations

import mmap
import os
import sys

from jit_context import system
from jit_context.hints import Any, Iterable
from jit_context.version import VERSION

HEAD = f"#jit-context\t{VERSION}\n#meta\t".encode()
END = b"~end\n"
EMPTY, CROWDED = b" !"
FIRST_MARK, MARKS = 35, 89
GRAMS = (6, 3)  # the lengths of the pieces of a literal that a pattern can be filed under
_SCANNED_BYTES = 1024  # it is faster to scan this many than to go on halving
_LEAST_BYTES_TO_MAP = 200_000  # a smaller index is read sooner than it is mapped
_SEARCHES_BEFORE_HOLDING = 10
_SCANS_FOR_A_LOOK_UP = 30  # so many pieces are sought in a short text while one character's pieces are looked up
_MOST_BYTES_TO_HOLD = 1_000_000
_MOST_BYTES_FOR_AN_EVENT = 8_000_000  # a prompt reads all over an index, so a larger one is released as it goes
_LOOK_UPS_BETWEEN_RELEASES = 3
_MOST_ROWS_HELD = 3000
_MOST_RECORDS_HELD = 100
_ESCAPES = (("\\", "\\\\"), ("\t", "\\t"), ("\n", "\\n"), ("\r", "\\r"))


def escape(cell: str) -> str:
    for plain, escaped in _ESCAPES:
        cell = cell.replace(plain, escaped)
    return cell


def unescape(cell: str) -> str:
    if "\\" not in cell:
        return cell
    pieces = cell.split("\\\\")
    for plain, escaped in _ESCAPES[1:]:
        pieces = [piece.replace(escaped, plain) for piece in pieces]
    return "\\".join(pieces)


def holds_needs(text: str, needs: str) -> bool:
    """`needs` has lists with spaces between, each of words with bars between. The text holds a word of each."""
    return all(any(map(text.__contains__, choice.split("|"))) for choice in needs.split())


class Table:
    """One dimension's index. Raises ValueError for a file that is damaged or of another version."""

    def __init__(self, data: bytes | mmap.mmap = HEAD + b"{}\n#sieve\t1\t \n" + END) -> None:
        if data[: len(HEAD)] != HEAD or data[-len(END) :] != END:
            raise ValueError("not an index of this version")
        self._data = data
        meta_end = data.find(b"\n", len(HEAD))
        self.meta: dict[str, Any] = system.from_json(data[len(HEAD) : meta_end].decode())
        size_start = meta_end + len(b"\n#sieve\t")
        self._sieve = data.find(b"\t", size_start) + 1
        self._slots = int(data[size_start : self._sieve - 1])
        self._rows = self._sieve + self._slots + 1
        self._kinds: dict[str, list[int]] = self.meta.get("rows", {})  # how many rows, from where, and to where
        self._searches = 0
        self._look_ups = 0
        self._held: dict[str, dict[str, list[list[str]]]] = {}  # by kind, and then by piece
        self._records: dict[tuple[str, str], dict[str, Any]] = {}

    @classmethod
    def map(cls, descriptor: int) -> Table:
        size = os.fstat(descriptor).st_size
        if size < _LEAST_BYTES_TO_MAP or sys.platform == "win32":  # where a mapped file cannot be replaced
            return cls(os.read(descriptor, size))
        data = mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ)
        data.madvise(mmap.MADV_RANDOM)  # a search needs only the pages that it touches
        return cls(data)

    def release_pages(self) -> None:
        """What has been read of a mapped file counts as this process's memory, until it is released."""
        if isinstance(self._data, mmap.mmap) and len(self._data) > _MOST_BYTES_TO_HOLD:
            self._data.madvise(mmap.MADV_DONTNEED)

    def _note_look_up(self) -> None:
        self._look_ups += 1
        if self._look_ups % _LOOK_UPS_BETWEEN_RELEASES == 0 and len(self._data) > _MOST_BYTES_FOR_AN_EVENT:
            self.release_pages()

    def count(self, kind: str) -> int:
        return self._kinds[kind][0] if kind in self._kinds else 0

    def sift(self, keys: Iterable[str]) -> list[str]:
        """The keys that may be in the index: all that are, and about one in a hundred that are not."""
        data, start, slots, number = self._data, self._sieve, self._slots, int.from_bytes
        return [
            key
            for key in keys
            if (mark := data[start + (code := number(key.encode("utf-8", "replace"))) % slots]) != EMPTY
            and (mark == CROWDED or mark == FIRST_MARK + code % MARKS)
        ]

    def rows(self, kind: str, key: str | None = None, most: int = 0) -> list[list[str]]:
        """The remaining cells of every row of this kind, or of this kind and key. Cells are left escaped."""
        if not self.count(kind):
            return []
        self._note_look_up()
        prefix = (f"{kind}\t" if key is None else f"{kind}\t{escape(key)}\t").encode(errors="replace")
        data, size = self._data, len(prefix)
        start, end = self._rows + self._kinds[kind][1], self._rows + self._kinds[kind][2]
        if key is not None:
            start = after = self._seek(prefix, start, end)
            while after < end and data[after : after + size] == prefix and after - start < 4096:
                after = data.find(b"\n", after) + 1
            end = after if after - start < 4096 else self._seek(prefix[:-1] + b"\n", after, end)
        if most:  # rows are shorter than this, or fewer are returned
            end = data.rfind(b"\n", start, min(end, start + most * 128)) + 1
        return [line[size:].decode().split("\t") for line in data[start:end].split(b"\n")[:-1][: most or None]]

    def row(self, kind: str, key: str) -> list[str]:
        """The remaining cells of the one row of this kind and key, or none. Faster than `rows`."""
        if kind not in self._kinds:
            return []
        self._note_look_up()
        prefix = f"\n{kind}\t{escape(key)}\t".encode(errors="replace")
        data, size = self._data, len(prefix)
        low, high = self._rows + self._kinds[kind][1] - 1, self._rows + self._kinds[kind][2] - 1  # both at a line's end
        while high - low > _SCANNED_BYTES:
            middle = data.find(b"\n", (low + high) // 2)
            if middle == high:
                break
            if data[middle : middle + size] <= prefix:
                low = middle
            else:
                high = middle
        start = data.find(prefix, low, high)
        return data[start + size : data.find(b"\n", start + size)].decode().split("\t") if start >= 0 else []

    def _seek(self, prefix: bytes, low: int, high: int) -> int:
        """Where the first row that does not sort before `prefix` starts."""
        data, size = self._data, len(prefix)
        while low < high:
            start = data.rfind(b"\n", low - 1, (low + high) // 2) + 1
            if data[start : start + size] < prefix:
                low = data.find(b"\n", start) + 1 or high
            else:
                high = start
        return low

    def candidates(self, kind: str, text: str) -> list[list[str]]:
        """The rows of the patterns that could match `text`, which is already folded.

        A pattern is filed under a piece of a literal that all its matches contain, or under "" if it has none.
        Whichever is less work, the text's pieces or the patterns' are looked for among the others. An index that the
        helper keeps is searched so often that it pays to hold its patterns' pieces in a dictionary.
        """
        count = self.count(kind)
        if not count:
            return []
        self._searches += 1
        is_worth_holding = self._searches > _SEARCHES_BEFORE_HOLDING and count <= _MOST_ROWS_HELD
        if count <= len(text) or (is_worth_holding and count <= _SCANS_FOR_A_LOOK_UP * len(text)):
            if len(text) > 4096:
                text = " ".join(set(text.split()))
            filed = self._held.get(kind) or self._by_piece(kind)
            if is_worth_holding:
                self._held[kind] = filed
            return [row for piece in filed if piece in text for row in filed[piece]]
        words = set(text.split())
        pieces = {word[at : at + size] for size in GRAMS for word in words for at in range(len(word) - size + 1)}
        return [row for piece in ["", *self.sift(pieces)] for row in self.rows(kind, piece)]

    def _by_piece(self, kind: str) -> dict[str, list[list[str]]]:
        filed: dict[str, list[list[str]]] = {}
        for row in self.rows(kind):
            filed.setdefault(unescape(row[0]), []).append(row[1:])
        return filed

    def record(self, kind: str, key: str) -> dict[str, Any]:
        """The JSON object in the one row of this kind and key. It is shared, so its values are not to be changed."""
        if (kind, key) not in self._records:
            if len(self._records) >= _MOST_RECORDS_HELD:
                self._records.clear()
            self._records[kind, key] = system.from_json(self.rows(kind, key)[0][0])
        return self._records[kind, key]
