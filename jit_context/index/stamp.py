"""Is an index still true to its entries, and to this program?

An index holds no times, so that the same entries give the same bytes. A stamp beside it records the program that built
it, the index file's own signature, one digest of everything that it was built from, and one of the few paths that every
call checks. Then it lists the paths, the watched ones first.
"""

from jit_context import system
from jit_context.index.table import escape, unescape
from jit_context.version import VERSION

INDEX = "00-index.tsv"
_SHAPING_PACKAGES = ("compiler", "index", "model")  # whose code decides what an index holds
_SHAPING_FILES = ("shell/programs.txt", "shell/roles.py")  # an index holds commands in their usual spelling
_HEAD_CELLS = 6
_FIRST_READ_BYTES = 8192  # enough for the watched paths, as a rule


def fingerprint_program() -> str:
    """Changes whenever the program is installed anew, or in a checkout, when code that shapes an index is edited."""
    top = __file__[: -len("/index/stamp.py")]
    files = ["version.py"]
    if system.exists(f"{top}/../pyproject.toml"):
        files += _SHAPING_FILES
        for package in _SHAPING_PACKAGES:
            names = sorted(system.os.listdir(f"{top}/{package}"))
            files += [f"{package}/{name}" for name in names if name.endswith((".py", ".txt"))]
    statuses = [system.os.stat(f"{top}/{file}") for file in files]
    return system.digest(repr([top, VERSION, *((status.st_size, status.st_mtime_ns) for status in statuses)]))


PROGRAM = fingerprint_program()


def observe(folder: str, paths: list[str]) -> list[str]:
    """A signature for each path. One that ends in `/` is known by its listing, because we write there ourselves."""
    above = system.parent(folder)  # a jev-rules project may have no `folder` for `..` to go through
    whole_paths = [above + path[2:] if path[:3] == "../" else f"{folder}/{path}" for path in paths]
    return [_listing(path) if path[-1] == "/" else system.signature(path) for path in whole_paths]


def _listing(path: str) -> str:
    try:
        return "/".join(sorted(name for name in system.os.listdir(path) if name[0] != "." and name != INDEX))
    except OSError:
        return ""


def _summarise(signatures: list[str]) -> str:
    return system.digest("\n".join(signatures))


class Stamp:
    """A missing or damaged stamp matches nothing."""

    def __init__(self, path: str) -> None:
        self._path = path
        head, _, self._listed = system.read_text(path, _FIRST_READ_BYTES).partition("\n")
        cells = head.split("\t")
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
        """This program built that very file."""
        return self.program == PROGRAM and self.index == index_signature

    def holds(self, folder: str, every_file: bool) -> bool:
        count = self.whole_count if every_file else self._watched_count
        expected = self._whole_digest if every_file else self._watched_digest
        lines = self._listed.split("\n", count)
        if len(lines) <= count:
            lines = system.read_text(self._path).split("\n", count + 1)[1:]
        paths = [unescape(line) or "." for line in lines[:count]]
        return _summarise(observe(folder, paths)) == expected
