"""A project's `.claude/jit-context` folder: finding it, and opening its indexes fresh."""

from jit_context import system
from jit_context.index.stamp import INDEX, Stamp
from jit_context.index.table import Table, unescape
from jit_context.model.entry import MOST_BYTES, Entry, dimension_of, split_frontmatter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

DIMENSIONS = ("tools", "replies", "paths", "vocabulary")  # in the order of building: what can refuse comes first
JEV_RULES_LAYERS = ("../jev-rules", "../jev-map", "../.codebase-info")


class Tree:
    # What matching asks of the disk. A replay asks the same again and again, and keeps the answers.
    real: "Callable[[str], str]" = staticmethod(system.real)
    exists: "Callable[[str], bool]" = staticmethod(system.exists)

    def __init__(self, root: str) -> None:
        self.root = root
        self.folder = root.rstrip("/") + "/.claude/jit-context"
        self.tables: dict[str, Table] = {}
        self.every_file = False  # check every file before trusting an index, not only the watched ones
        self.patient = True  # wait for a long build, where a hook leaves it to the background
        self.outdated = False
        self.notices: list[str] = []  # for the user, from this event
        self.left_out = 0  # hits of this event that were too many even to load
        self._entries: dict[str, Entry] = {}
        self._real_root = ""

    @classmethod
    def find(cls, start: str) -> "Tree | None":
        """The nearest tree at or above a folder."""
        while start:
            if system.is_folder(f"{start}/.claude") and any(
                system.is_folder(f"{start}/.claude/{name[3:]}") for name in ("../jit-context", *JEV_RULES_LAYERS)
            ):
                return cls(start)
            start = system.parent(start)
        return None

    @classmethod
    def at(cls, base: str) -> "Tree":
        from jit_context.errors import JitError

        base = system.absolute(base)
        if not system.is_folder(base):
            raise JitError(f"{base} is not a folder. Give the project, or its .claude/jit-context folder.")
        tree = cls.find(base)
        if tree is None:
            raise JitError(f"There is no .claude/jit-context in {base} or above it. Run `jit init` in your project.")
        return tree

    def check_every_file(self) -> None:
        self.every_file, self.outdated = True, False
        self.tables.clear()
        self._entries.clear()

    def table(self, dimension: str) -> Table:
        if dimension not in self.tables:
            table, fresh = self.open_index(dimension)
            if not (table and fresh):
                system.load_libraries()
                from jit_context.compiler.indexer import refresh

                table = refresh(self, dimension, table)
            self.tables[dimension] = table
        return self.tables[dimension]

    def spare(self, name: str) -> str:
        """A file about this tree that is kept outside it, where no checkout can forge it."""
        return f"{system.state_folder()}/trees/{system.digest(self.root)}/{name}"

    def places(self, dimension: str) -> list[tuple[str, str]]:
        """Where an index and its stamp may be: in the tree, or else in the user's state folder."""
        spare = self.spare(dimension)
        return [
            (f"{self.folder}/{dimension}/{INDEX}", f"{self.folder}/.discovery/{dimension}.stamp"),
            (f"{spare}.tsv", f"{spare}.stamp"),
        ]

    def open_index(self, dimension: str) -> tuple[Table | None, bool]:
        """An index that we built, if there is one, and whether it is fresh."""
        stale = None
        for index_path, stamp_path in self.places(dimension):
            try:
                descriptor = system.open_file(index_path)
            except OSError:
                continue
            try:
                stamp = Stamp(stamp_path)
                if stamp.index == system.signature(descriptor):
                    stale = Table.map(descriptor)
                    if stamp.holds(self.folder, self.every_file):
                        return stale, True
            except ValueError:
                pass
            finally:
                system.os.close(descriptor)
        if stale is None and dimension != "tools" and not self._has_layers(dimension):
            return Table(), True
        return stale, False

    def _has_layers(self, dimension: str) -> bool:
        others = {"vocabulary": JEV_RULES_LAYERS, "paths": ("config.env",)}.get(dimension, ())
        return any(system.exists(system.absolute(name, self.folder)) for name in (dimension, *others))

    def entry(self, id: str) -> Entry:
        if id not in self._entries:
            self._entries[id] = Entry(system.from_json(self.table(dimension_of(id)).rows("entry", id)[0][0]))
        return self._entries[id]

    def entries(self, dimension: str) -> list[Entry]:
        return [Entry(system.from_json(row[1])) for row in self.table(dimension).rows("entry")]

    def listed(self, dimension: str, kind: str, most: int = 0) -> list[str]:
        """The keys of all rows of one kind."""
        return [unescape(row[0]) for row in self.table(dimension).rows(kind, most=most)]

    @property
    def real_root(self) -> str:
        self._real_root = self._real_root or system.real(self.root)
        return self._real_root

    def read(self, path: str, limit: int = MOST_BYTES) -> bytes:
        """A file of the project, up to one byte past the limit. Raises OSError if it leads out of the project."""
        target = system.real(system.absolute(path, self.folder))
        if system.relative(target, self.real_root) is None:
            raise OSError(0, "It is outside the project", path)
        return system.read(target, limit + 1)

    def body(self, entry: Entry) -> str | None:
        """As the file is now, or None if it cannot be read. Notes whether it has changed since it was indexed."""
        try:
            data = self.read(entry.file)
            self.outdated |= system.digest(data) != entry.digest
            return split_frontmatter(data.decode())[2]
        except (OSError, ValueError):
            self.outdated = True
            return None

    def _is_unlinked(self, name: str) -> bool:
        """Below the tree's folder, which may itself be a link within the project."""
        return system.real(f"{self.folder}/{name}") == f"{system.real(self.folder)}/{name}"

    def own_folder(self, name: str) -> str:
        """Make a folder of the tree that we write in. Raises OSError if a symlink would lead elsewhere."""
        path = f"{self.folder}/{name}"
        inside = system.relative(system.real(path), self.real_root)
        if inside != f".claude/jit-context/{name}" and (inside is None or not self._is_unlinked(name)):
            raise OSError(0, "It is behind a symlink", path)
        if not system.exists(path):
            system.make_folder(path)
        if name.startswith(".discovery") and not system.exists(f"{self.folder}/.discovery/.gitignore"):
            system.replace(f"{self.folder}/.discovery/.gitignore", b"*\n")
        return path
