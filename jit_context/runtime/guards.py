"""Tell the user when a guard, which is a rule that can stop the agent, changes or goes during a session.

Each set of guards is stored once, under its digest, so that a session needs to hold only that.
"""

import os

from jit_context import system
from jit_context.index.table import unescape
from jit_context.index.tree import Tree
from jit_context.model.session import Session
from jit_context.runtime.notices import named


def announce_changes(tree: Tree, dimension: str, key: str, session: Session) -> list[str]:
    """`key` is where the session keeps the digest. A tree that is gone has no table, and so no guards."""
    table = tree.tables.get(dimension)
    digest_before = session.get(key)
    digest_now = table.meta.get("guards", "") if table else ""
    session.set(key, digest_now)
    guards = {row[0]: row[1] for row in table.rows("guard")} if table else {}
    _store(digest_now, guards)
    return _compare(tree, digest_before, guards) if digest_before else []


def _path(digest: str) -> str:
    return f"{system.state_folder()}/guards/{system.digest(digest)}"


def _store(digest: str, guards: dict[str, str]) -> None:
    try:
        if system.exists(_path(digest)):
            os.utime(_path(digest))  # so that it is not pruned
        else:
            system.replace(_path(digest), system.to_json(guards).encode())
    except OSError:
        pass  # a later change is then told without its names


def _compare(tree: Tree, digest_before: str, now: dict[str, str]) -> list[str]:
    try:
        before = system.from_json(system.read_text(_path(digest_before)))
    except ValueError:
        return ["the refusing rules have changed during this session. `jit list` shows them."]
    gone = [unescape(id) for id in before if id not in now]
    changed = [unescape(id) for id in before if id in now and now[id] != before[id]]
    notices = []
    if gone:
        notices.append(f"{named(tree, gone)} no longer refuses anything.")
    if changed:
        notices.append(f"{named(tree, changed)} changed during this session.")
    return notices
