"""Find a tree, and load it with fresh indexes.

There is one check of freshness, made before an event is matched. A call compares each index with the files that its
stamp watches, among which are the rules. The first event after a prompt compares it with every file.
"""

from jit_context import system
from jit_context.errors import JitError
from jit_context.index import places
from jit_context.index.table import Table
from jit_context.index.tree import Tree
from jit_context.model import limits
from jit_context.model.entry import DIMENSIONS, GUARDING_DIMENSIONS
from jit_context.model.event import Event
from jit_context.model.session import PROMPT_KEY, Session
from jit_context.model.verdict import Notices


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


def load(tree: Tree, dimensions: tuple[str, ...] = DIMENSIONS) -> Tree:
    """For a command: compare every file, and wait for whatever has to be built."""
    tree.use_tables({dimension: _fresh_table(tree, dimension, True, None) for dimension in dimensions})
    return tree


def load_for_event(trees: list[Tree], event: Event, session: Session, notices: Notices) -> None:
    """For a hook, which does not wait for a long build."""
    turn = session.get(PROMPT_KEY) or "first"
    for tree in trees:
        checked_in = session.get(f"checked {tree.root}")
        is_first = event.starts_session or not checked_in
        tables = {}
        for dimension in DIMENSIONS:
            every_file = is_first or (checked_in != turn and _can_be_checked_at_prompt(tree, dimension, notices))
            tables[dimension] = _fresh_table(tree, dimension, every_file, notices)
        tree.use_tables(tables)
        if checked_in != turn:
            session.set(f"checked {tree.root}", turn)


def _can_be_checked_at_prompt(tree: Tree, dimension: str, notices: Notices) -> bool:
    if dimension in GUARDING_DIMENSIONS or places.count_sources(tree.root, dimension) <= limits.CHECKED_FILES.most:
        return True
    notice = limits.CHECKED_FILES.notice(tree.label + dimension)
    notices.add(notice, once=notice)
    return False


def _fresh_table(tree: Tree, dimension: str, every_file: bool, notices: Notices | None) -> Table:
    table, is_fresh = places.open_index(tree.root, dimension, every_file)
    if table is not None and is_fresh:
        return table
    system.load_libraries()
    from jit_context.runtime import indexer

    if notices is None:
        return indexer.fresh_table(tree, dimension)
    return indexer.table_without_long_wait(tree, dimension, notices)
