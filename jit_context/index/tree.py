"""A source of entries: one `.claude/jit-context` folder, read through its indexes. It never writes."""

from __future__ import annotations

from jit_context import system
from jit_context.checkout import top_of
from jit_context.hints import Callable
from jit_context.index import places
from jit_context.index.table import Table, unescape
from jit_context.model.entry import MOST_BYTES, Entry, Source, dimension_of, split_frontmatter


class Tree:
    prefix = ""  # what leads from the project to this tree's root, as in `services/api/`
    rules_only = False  # its reminders are about another place, so only its rules apply

    # What matching asks of the disk. A replay asks the same again and again, and keeps the answers.
    real: Callable[[str], str] = staticmethod(system.real)
    exists: Callable[[str], bool] = staticmethod(system.exists)

    def __init__(self, root: str) -> None:
        self.root = root
        self.base = root  # the folder where its globs start
        self.project = root  # the top of what is being worked on
        self.folder = places.tree_folder(root)
        self.switched_off: dict[str, float] = {}  # the names that the user has given to `jit off`, each with its end
        self.tables: dict[str, Table] = {}
        self._entries: dict[str, Entry] = {}
        self._bodies: dict[str, str | None] = {}  # by file
        self._real_root = ""

    @property
    def is_nested(self) -> bool:
        return self.base != self.project

    @property
    def label(self) -> str:
        return label_of(self.prefix)

    def use_tables(self, tables: dict[str, Table]) -> None:
        """Take these indexes, by dimension, and forget what was read through others. `runtime.trees` finds them."""
        self.tables = tables
        self._entries.clear()
        self._bodies.clear()

    def table(self, dimension: str) -> Table:
        return self.tables[dimension]

    def has_entry(self, id: str) -> bool:
        return bool(self.table(dimension_of(id)).rows("entry", id))

    def entry(self, id: str) -> Entry:
        if id not in self._entries:
            self._entries[id] = Entry(self.table(dimension_of(id)).record("entry", id) | {"id": id})
        return self._entries[id]

    def entries(self, dimension: str) -> list[Entry]:
        return [Entry(system.from_json(record)) for _, record in self.table(dimension).rows("entry")]

    def listed(self, dimension: str, kind: str) -> list[str]:
        """Return the keys of all rows of one kind."""
        return [unescape(row[0]) for row in self.table(dimension).rows(kind)]

    @property
    def real_root(self) -> str:
        if not self._real_root:
            self._real_root = system.real(self.root)
        return self._real_root

    @property
    def real_top(self) -> str:
        """The folder that a `source` must lie in. A home folder is no project, even if it is kept in git."""
        top = top_of(self.real_root)
        return top if top and top != system.real(system.home()) else self.real_root

    def real_place(self, path: str) -> str:
        """Resolve every symlink in a path from the tree's folder."""
        whole = system.absolute(path, self.folder)
        from_root = system.relative(whole, self.root)
        return system.real(whole) if from_root is None else system.real(from_root, self.real_root)

    def read(self, path: str, limit: int = MOST_BYTES) -> bytes:
        """Read a file of the tree, up to one byte past the limit. Raises OSError if it leads out of the tree's root."""
        return _read_within(self.real_root, self.real_place(path), limit)

    def read_in_project(self, path: str) -> bytes:
        """Read a file that a call names, as `read` does."""
        return _read_within(system.real(self.project), system.real(path), MOST_BYTES)

    def body(self, entry: Entry) -> str | None:
        """Return the entry's text as it is now, or None if it cannot be read."""
        if entry.file not in self._bodies:
            self._bodies[entry.file] = self._read_body(entry)
        return self._bodies[entry.file]

    def first_body_line(self, entry: Entry) -> int:
        """Return the number that the body's first line has in the entry's `body_path`."""
        try:
            if entry.source:
                last_line = entry.source["lines"][1]
            else:
                last_line = _text_of(self.read(entry.file), entry.encoding).rstrip().count("\n") + 1
        except (OSError, ValueError):
            return 1
        return last_line - (self.body(entry) or "").count("\n")

    def backlog_bytes(self, entry: Entry) -> int:
        """Return the tree's setting, from the index that this entry came from. It is 0 for no limit."""
        table = self.tables.get(entry.dimension)
        return int(table.meta.get("backlog", 0)) if table else 0

    def _read_body(self, entry: Entry) -> str | None:
        try:
            own_text = split_frontmatter(_text_of(self.read(entry.file), entry.encoding))[2]
            source_text = self._read_source(entry.source) if entry.source else ""
        except (OSError, ValueError):
            return None
        return "\n\n".join(filter(None, [own_text, source_text]))

    def _read_source(self, source: Source) -> str:
        data = _read_within(self.real_top, system.real(source["path"], self.real_root), MOST_BYTES)
        if system.digest(data) != source["digest"]:
            raise ValueError("the document has changed since it was indexed")
        first, last = source["lines"]
        return "\n".join(_text_of(data, source["encoding"]).split("\n")[first - 1 : last]).rstrip()


def _text_of(data: bytes, encoding: str) -> str:
    """Give the text that `user_files.decode` gave the compiler, without loading that to find the encoding again."""
    return data.decode(encoding).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def label_of(prefix: str) -> str:
    """What goes before the name of a tree's file in a message. The project's own tree needs nothing."""
    return f"{prefix}.claude/jit-context/" if prefix else ""


def _read_within(folder: str, path: str, limit: int) -> bytes:
    """Neither the folder nor the path has a symlink in it."""
    if system.relative(path, folder) is None:
        raise OSError(0, "It is outside the project", path)
    return system.read(path, limit + 1)
