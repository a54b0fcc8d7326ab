"""Before a live event is matched: bring the session up to date, and decide how closely each tree is checked."""

import time

from jit_context import system
from jit_context.index import places
from jit_context.index.tree import Tree
from jit_context.model import tools
from jit_context.model.entry import DIMENSIONS
from jit_context.model.event import PROMPT, REPLY, RESULT, TOOL, Event
from jit_context.model.session import PROMPT_KEY, REPLY_KEY, Session
from jit_context.runtime import sweep, trees
from jit_context.runtime.session_file import SessionFile
from jit_context.runtime.stack import Stack

_STARTING_FOLDER_KEY = "start"


def starting_folder(event: Event, session: Session) -> str:
    """Where the session started, or else where it first met a project with a tree."""
    return session.get(_STARTING_FOLDER_KEY) or event.starting_folder


def note_turn(stack: Stack, event: Event, session: Session) -> None:
    """A session that has never met a tree is not stored."""
    key = {PROMPT: PROMPT_KEY, REPLY: REPLY_KEY}.get(event.kind)
    if key and not event.agent and (stack.trees or session.get(_STARTING_FOLDER_KEY)):
        session.set(key, str(time.time_ns()))


def prepare(stack: Stack, event: Event, stored: SessionFile, notices: list[str]) -> list[str]:
    """Returns the roots of the trees that are to be swept once the answer is out."""
    session = stored.session
    if stack.project_trees and not session.get(_STARTING_FOLDER_KEY):
        session.set(_STARTING_FOLDER_KEY, stack.starting_folder or event.cwd)
    if event.forgets:
        session.forget()
    if event.starts_session:
        stored.prune_others()
    may_be_edited = event.kind != RESULT and bool(session.get(_recheck_key(event)))
    if may_be_edited:
        session.set(_recheck_key(event), "")
    for tree in stack.trees:
        if event.starts_session and system.exists(places.cache_path(tree.root, "skills")):
            from jit_context.sources.generators.skills import keep_fresh

            notices += keep_fresh(tree)
        if event.starts_session or may_be_edited:
            tree.check_every_file()
    unswept = _sweep_if_due(stack.trees, event, session, notices)
    for tree in stack.trees:
        if session.first_time(f"met {tree.root}") or tree.checks_every_file:
            _open_all(tree, notices)
    return unswept


def _sweep_if_due(in_force: list[Tree], event: Event, session: Session, notices: list[str]) -> list[str]:
    due = [tree for tree in in_force if session.is_sweep_due(tree.root)]
    if not due:
        return []
    now, afterwards = sweep.plan_for_prompt(due) if event.kind == PROMPT else (due, [])
    for tree in now:
        sweep.sweep(tree, session, notices)
    return [tree.root for tree in afterwards]


def _open_all(tree: Tree, notices: list[str]) -> None:
    """So that whatever is not in force is told now."""
    for dimension in DIMENSIONS:
        trees.refresh(tree, dimension, notices)


def _recheck_key(event: Event) -> str:
    return f"recheck {event.agent}"


def note_edits_to_trees(event: Event, session: Session) -> None:
    """The agent may be about to edit an entry that no call watches, so its next call checks them all."""
    call = event.call
    if event.kind != TOOL or call is None or tools.READ in call.names or call.names & tools.SEARCHING_TOOLS:
        return
    for text in (event.cwd, call.command, *(file.path for file in call.files)):
        text = text.lower()
        if ".claude" in text and ("jit-context" in text or "jev-" in text or ".codebase-info" in text):
            session.set(_recheck_key(event), "1")
