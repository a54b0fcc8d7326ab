"""After each prompt, compare every rule's file with its index. A call itself compares only a few.

A few rules are swept at the prompt. A large tree is swept once the prompt's answer is out, while the model thinks. A
call that finds a tree not yet swept sweeps it first, whatever its size. So no rule waits for the background.
"""

from jit_context.index import places
from jit_context.index.tree import Tree
from jit_context.model.entry import GUARDING_DIMENSIONS
from jit_context.model.session import Session
from jit_context.runtime import trees
from jit_context.runtime.session_file import SessionFile

_MOST_FILES_AT_PROMPT = 128  # in all trees together
_MOST_FILES_IN_SMALL_TREE = 200  # sweeping more takes longer than starting another process for it


def sweep(tree: Tree, session: Session, notices: list[str]) -> None:
    """The other dimensions are left as they are, because they may be far larger."""
    if not tree.checks_every_file:
        thorough = Tree(tree.root)
        thorough.prefix = tree.prefix
        thorough.check_every_file()
        for dimension in GUARDING_DIMENSIONS:
            trees.refresh(thorough, dimension, notices)
        tree.tables.update(thorough.tables)
    session.note_swept(tree.root)


def plan_for_prompt(due: list[Tree]) -> tuple[list[Tree], list[Tree]]:
    """The trees to sweep now, and those to sweep once the answer is out. Any other is left to the next call."""
    now, afterwards = [], []
    room = _MOST_FILES_AT_PROMPT
    for tree in reversed(due):  # the nearest first
        files = sum(places.count_sources(tree.root, dimension) for dimension in GUARDING_DIMENSIONS)
        if files <= room:
            now.append(tree)
            room -= files
        elif files > _MOST_FILES_IN_SMALL_TREE:
            afterwards.append(tree)
    return now, afterwards


def sweep_afterwards(roots: list[str], session_id: str) -> None:
    """A tree that has changed stays due, so that the next call builds it and tells the user."""
    stored = SessionFile(session_id, "")
    for root in roots:
        if _is_unchanged(root):
            stored.session.note_swept(root)
    stored.save()


def _is_unchanged(root: str) -> bool:
    return all(places.open_index(root, dimension, every_file=True)[1] for dimension in GUARDING_DIMENSIONS)
