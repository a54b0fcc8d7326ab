"""Is an index still true to its entries, and to this program?

An index holds no times, so that the same entries give the same bytes. A stamp beside it records the program that built
it, the index file's own signature, one digest of everything that it was built from, and one of the few paths that every
call checks. Then it lists the paths, the watched ones first.
"""

import os
from itertools import islice

from jit_context import system
from jit_context.hints import Callable, Iterable
from jit_context.index.table import escape, unescape
from jit_context.system import PROGRAM

INDEX = "00-index.tsv"
_HEAD_CELLS = 6
_MOST_HEAD_BYTES = 512
_SIGNATURES_AT_A_TIME = 1000  # so that a large tree needs no more memory than a small one

Observer = Callable[[str, str], str]  # from a tree's folder and a path in its stamp, to that path's signature


def signature_at(folder: str, path: str) -> str:
    """A path that ends in `/` is known by its listing, because we write there ourselves."""
    # A jev-rules project may have no `folder` for `..` to go through.
    whole_path = system.parent(folder) + path[2:] if path[:3] == "../" else f"{folder}/{path}"
    if path[-1] != "/":
        return system.signature(whole_path)
    try:
        return "/".join(sorted(name for name in os.listdir(whole_path) if name[0] != "." and name != INDEX))
    except OSError:
        return ""


def _summarise(signatures: Iterable[str]) -> str:
    summary, remaining = "", iter(signatures)
    while batch := list(islice(remaining, _SIGNATURES_AT_A_TIME)):
        summary = system.fingerprint("\n".join([summary, *batch]))
    return summary


class Stamp:
    """A missing or damaged stamp matches nothing."""

    def __init__(self, path: str) -> None:
        self._path = path
        cells = system.read_text(path, _MOST_HEAD_BYTES).partition("\n")[0].split("\t")
        if len(cells) != _HEAD_CELLS or not (cells[4].isdecimal() and cells[5].isdecimal()):
            cells = ["", "", "", "", "0", "0"]
        self.program, self.index, self._watched_digest, self._whole_digest = cells[:4]
        self._watched_count = int(cells[4])
        self.whole_count = int(cells[5])

    @staticmethod
    def render(index: str, paths: list[str], signatures: list[str], watched: int) -> bytes:
        cells = [PROGRAM, index, _summarise(signatures[:watched]), _summarise(signatures), watched, len(paths)]
        head = "\t".join(map(str, cells))
        return "\n".join([head, *map(escape, paths), ""]).encode(errors="replace")

    def is_for(self, index_signature: str) -> bool:
        """Say whether this program built that very file."""
        return self.program == PROGRAM and self.index == index_signature

    def holds(self, folder: str, every_file: bool, observer: Observer = signature_at) -> bool:
        count = self.whole_count if every_file else self._watched_count
        expected = self._whole_digest if every_file else self._watched_digest
        try:
            with open(system.open_file(self._path), "rb") as lines:
                paths = (unescape(line[:-1].decode(errors="replace")) or "." for line in islice(lines, 1, 1 + count))
                return _summarise(observer(folder, path) for path in paths) == expected
        except OSError:
            return False
