"""Trees that are read once and then kept in memory, for trying many events in one process."""

from functools import lru_cache

from jit_context.index.table import Table, unescape
from jit_context.index.tree import Tree
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.event import Event
from jit_context.runtime import trees
from jit_context.runtime.nested import nested_trees
from jit_context.runtime.stack import Stack, stack_for

_KEYS_PER_CHARACTER = 10  # above this, cutting a text into pieces is quicker than looking for each key in it
_LONGEST_SCANNED = 4096


class _KeptTable(Table):
    """Gives the same answers. A hook makes a few look-ups and ends, so the plain table keeps nothing."""

    def __init__(self, table: Table) -> None:
        vars(self).update(vars(table))
        self._kept_rows = lru_cache(20_000)(table.rows)
        self._filed: dict[str, dict[str, list[list[str]]]] = {}

    def rows(self, kind: str, key: str | None = None, most: int = 0) -> list[list[str]]:
        return self._kept_rows(kind, key, most)

    def candidates(self, kind: str, text: str) -> list[list[str]]:
        if self.count(kind) > _KEYS_PER_CHARACTER * len(text) or len(text) > _LONGEST_SCANNED:
            return super().candidates(kind, text)
        if kind not in self._filed:
            self._filed[kind] = {}
            for key, *cells in self.rows(kind):
                self._filed[kind].setdefault(unescape(key), []).append(cells)
        filed = self._filed[kind]
        return [row for key in filter(text.__contains__, filed) for row in filed[key]]


class Snapshots:
    """All the trees of a project, of which each event gets those that the hook would use."""

    def __init__(self, stack: Stack) -> None:
        self.trees = [_snapshot_of(tree) for tree in [*stack.trees, *nested_trees(stack)]]
        self.main = next(tree for tree in self.trees if tree.root == stack.main.root)
        self._by_root = {tree.root: tree for tree in self.trees}
        self._has_nested = any(tree.is_nested for tree in self.trees)

    def for_event(self, event: Event, call: ParsedCall) -> list[Tree]:
        if not self._has_nested:
            return self.trees
        in_force = stack_for(event, call, self.main.project).trees
        return [self._by_root[tree.root] for tree in in_force if tree.root in self._by_root]


def _snapshot_of(tree: Tree) -> Tree:
    snapshot = Snapshot(tree.root)
    snapshot.base, snapshot.project, snapshot.prefix = tree.base, tree.project, tree.prefix
    return snapshot


class Snapshot(Tree):
    def __init__(self, root: str) -> None:
        super().__init__(root)
        trees.load(self)
        self.tables = {dimension: _KeptTable(table) for dimension, table in self.tables.items()}
        self.real = lru_cache(20_000)(self.real)
        self.exists = lru_cache(20_000)(self.exists)
