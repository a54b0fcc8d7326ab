"""Find a tree, and keep its indexes fresh."""

from jit_context import system
from jit_context.errors import JitError
from jit_context.hints import Callable, TypeVar
from jit_context.index import places
from jit_context.index.tree import StaleIndex, Tree
from jit_context.model.entry import DIMENSIONS

Result = TypeVar("Result")


def nearest(folder: str) -> Tree | None:
    root = places.nearest_root(system.absolute(folder))
    return Tree(root) if root else None


def require(folder: str) -> Tree:
    """The nearest tree at or above a folder. Raises JitError."""
    folder = system.absolute(folder)
    if not system.is_folder(folder):
        raise JitError(f"{folder} is not a folder. Give the project, or its .claude/jit-context folder.")
    tree = nearest(folder)
    if tree is None:
        raise JitError(f"There is no .claude/jit-context in {folder} or above it. Run `jit init` in your project.")
    return tree


def load(tree: Tree) -> Tree:
    """Check every file and open every index, building what is stale. After this, nothing raises StaleIndex."""
    tree.check_every_file()
    for dimension in DIMENSIONS:
        refresh(tree, dimension)
    return tree


def refresh(tree: Tree, dimension: str, notices: list[str] | None = None) -> None:
    """With `notices`, the caller is a hook, which does not wait for a long build."""
    try:
        tree.table(dimension)
    except StaleIndex:
        system.load_libraries()
        from jit_context.runtime import indexer

        if notices is None:
            tree.tables[dimension] = indexer.fresh_table(tree, dimension)
        else:
            tree.tables[dimension] = indexer.table_without_long_wait(tree, dimension, notices)


def with_fresh_indexes(attempt: Callable[[], Result], notices: list[str] | None = None) -> Result:
    """Try, refresh whatever turns out to be stale, and try again. Each index can do so at most twice."""
    while True:
        try:
            return attempt()
        except StaleIndex as stale:
            if stale.dimension:
                refresh(stale.tree, stale.dimension, notices)
            else:
                stale.tree.check_every_file()
