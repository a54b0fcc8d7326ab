"""A tree that is read once and then kept in memory, for trying many events in one process."""

from functools import lru_cache

from jit_context.index.entry import Entry
from jit_context.index.table import Table
from jit_context.index.tree import Tree


class Snapshot(Tree):
    def __init__(self, root: str) -> None:
        super().__init__(root)
        self.check_every_file()
        self._body = lru_cache(2048)(super().body)

    def body(self, entry: Entry) -> str | None:
        return self._body(entry)

    def table(self, dimension: str) -> Table:
        return self.tables.get(dimension) or super().table(dimension)
