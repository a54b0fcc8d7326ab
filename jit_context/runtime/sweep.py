"""After each prompt, compare every rule's file with its index. A call itself compares only a few.

A small tree is swept at the prompt. A large one is swept once the prompt's answer is out, while the model thinks. A
call that finds a tree not yet swept does it itself, so no rule depends on that work having ended.
"""

from jit_context.index import places
from jit_context.index.tree import Tree
from jit_context.model.entry import GUARDING_DIMENSIONS
from jit_context.runtime import trees
from jit_context.runtime.session_file import SessionFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.model.session import Session

_MOST_FILES_AT_PROMPT = 200  # more would take longer than leaving them to another process


def sweep(tree: Tree, session: "Session", notices: list[str]) -> None:
    """The other dimensions are left as they are, because they may be far larger."""
    if not tree.checks_every_file:
        thorough = Tree(tree.root)
        thorough.prefix = tree.prefix
        thorough.check_every_file()
        for dimension in GUARDING_DIMENSIONS:
            trees.refresh(thorough, dimension, notices)
        tree.tables.update(thorough.tables)
    session.note_swept(tree.root)


def is_large(tree: Tree) -> bool:
    return sum(places.count_sources(tree.root, dimension) for dimension in GUARDING_DIMENSIONS) > _MOST_FILES_AT_PROMPT


def sweep_afterwards(roots: list[str], session_id: str) -> None:
    """A tree that has changed stays due, so that the next call builds it and tells the user."""
    stored = SessionFile(session_id, "")
    for root in roots:
        if _is_unchanged(root):
            stored.session.note_swept(root)
    stored.save()


def _is_unchanged(root: str) -> bool:
    return all(places.open_index(root, dimension, every_file=True)[1] for dimension in GUARDING_DIMENSIONS)
