"""Is there anything to tell the user about a tree? Usually not, and then nothing more is loaded."""

from jit_context.index import places
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.model.entry import GUARDING_DIMENSIONS
from jit_context.model.event import Event
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict
from jit_context.runtime import guards, notices, switches
from jit_context.runtime.stack import Stack

_GUARDED_ROOTS_KEY = "guarded"  # each tree whose guards the session has met, as lines of its prefix, a tab and its root


def _guards_key(root: str, dimension: str) -> str:
    return f"guards {dimension} {root}"


def of_tree(tree: Tree, event: Event, session: Session, judge: Judge, verdict: Verdict) -> None:
    tables = tree.tables
    if any(table.meta.get("problems") or table.count("waits") or table.count("asks") for table in tables.values()):
        notices.announce(tree, event, session, judge, verdict)
    trouble = judge.troubles.get(tree.root)
    if trouble and session.first_time(f"told {trouble}"):
        verdict.tell_user(trouble)
    if tree.root in judge.unembedded:
        from jit_context.runtime import embedding

        embedding.start_in_background(tree)
    for dimension in GUARDING_DIMENSIONS:
        key = _guards_key(tree.root, dimension)
        if dimension in tables and tables[dimension].meta.get("guards", "") != session.get(key):
            verdict.for_user += guards.announce_changes(tree, dimension, key, session)
            _set_guarded(session, _guarded(session) | {tree.root: tree.prefix})


def of_stack(stack: Stack, event: Event, session: Session) -> list[str]:
    """Trees that were passed over or have gone, and entries that the user has switched off."""
    notices = [notice for notice in stack.notices if session.first_time(f"told {notice}")]
    off = {name: until for tree in stack.trees for name, until in tree.switched_off.items()}
    if off and (session.first_time(f"told off {off}") or event.starts_session):
        notices.append(f"you have switched off {switches.describe(off)}. `jit on` puts that back in force.")
    return notices + _of_lost_trees(stack.trees, session)


def _of_lost_trees(in_force: list[Tree], session: Session) -> list[str]:
    """Trees whose guards the session has met, and that have been deleted since."""
    guarded = _guarded(session)
    present = {tree.root for tree in in_force}
    lost = [root for root in guarded if root not in present and not places.has_tree(root)]
    notices = []
    for root in lost:
        tree = Tree(root)
        tree.prefix = guarded.pop(root)
        _set_guarded(session, guarded)
        for dimension in GUARDING_DIMENSIONS:
            notices += guards.announce_changes(tree, dimension, _guards_key(root, dimension), session)
    return notices


def _guarded(session: Session) -> dict[str, str]:
    """Each root, with its prefix."""
    lines = [line.partition("\t") for line in session.get(_GUARDED_ROOTS_KEY).split("\n") if line]
    return {root: prefix for prefix, _, root in lines}


def _set_guarded(session: Session, guarded: dict[str, str]) -> None:
    session.set(_GUARDED_ROOTS_KEY, "\n".join(f"{prefix}\t{root}" for root, prefix in guarded.items()))
