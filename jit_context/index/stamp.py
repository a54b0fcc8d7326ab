"""Is an index still true to its entries?

An index holds no times, so that the same entries give the same bytes. A stamp beside it records the index file's own
signature, one digest of everything that it was built from, and one of the few paths that every call checks.
"""

from jit_context import system
from jit_context.index.table import escape, unescape

INDEX = "00-index.tsv"


def observe(folder: str, paths: list[str]) -> list[str]:
    """A signature for each path. One that ends in `/` is known by its listing, because we write there ourselves."""
    signature = system.signature
    above = system.parent(folder)  # a jev-rules project may have no `folder` for `..` to go through
    whole = [above + path[2:] if path[:3] == "../" else f"{folder}/{path}" for path in paths]
    return [_listing(path) if path[-1] == "/" else signature(path) for path in whole]


def _listing(path: str) -> str:
    try:
        return "/".join(sorted(name for name in system.os.listdir(path) if name[0] != "." and name != INDEX))
    except OSError:
        return ""


def summarise(signatures: list[str]) -> str:
    return system.digest("\n".join(signatures))


class Stamp:
    """A missing or damaged stamp matches nothing."""

    def __init__(self, path: str) -> None:
        head, _, self._rest = system.read_text(path, 1 << 16).partition("\n")
        self.index, self._watched, self._everything, count, total = [*head.split("\t"), "", "", "", ""][:5]
        self._path = path
        self._count = int(count) if count.isdecimal() else 0
        self.total = int(total) if total.isdecimal() else 0

    @staticmethod
    def render(index: str, paths: list[str], signatures: list[str], watched: int) -> bytes:
        head = f"{index}\t{summarise(signatures[:watched])}\t{summarise(signatures)}\t{watched}\t{len(paths)}"
        return "\n".join([head, *map(escape, paths), ""]).encode(errors="replace")

    def holds(self, folder: str, every_file: bool) -> bool:
        count, expected = (self.total, self._everything) if every_file else (self._count, self._watched)
        lines = self._rest.split("\n", count)
        if len(lines) <= count:
            lines = system.read_text(self._path).split("\n", count + 1)[1:]
        return summarise(observe(folder, [unescape(line) or "." for line in lines[:count]])) == expected
