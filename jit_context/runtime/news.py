"""What the user is told about the trees themselves: rules that are not in force, and rules that have changed.

A *guard* is a rule that can stop the agent. Each set of guards is stored once, under its digest, so that a session
needs to hold only that.
"""

import os

from jit_context import system
from jit_context.engine.wording import MOST_NAMED, named
from jit_context.index import places
from jit_context.index.table import Table, unescape
from jit_context.index.tree import Tree, label_of
from jit_context.judge.judge import Judge
from jit_context.model.entry import GUARDING_DIMENSIONS
from jit_context.model.event import REPLY, RESULT, Event
from jit_context.model.session import Session
from jit_context.model.verdict import AGENT, USER, Notices
from jit_context.runtime import switches
from jit_context.runtime.stack import Stack

_LONGEST_PROBLEM = 400
_GUARDED_ROOTS_KEY = "guarded"  # each tree whose guards the session has met, as lines of its prefix, a tab and its root


class News:
    def __init__(self, event: Event, session: Session, judge: Judge, notices: Notices) -> None:
        self._event = event
        self._session = session
        self._judge = judge
        self._notices = notices

    def tell_of(self, stack: Stack) -> None:
        """The trees have been loaded."""
        for tree in stack.trees:
            for dimension, table in tree.tables.items():
                self._of_problems(tree, dimension, table)
                self._of_unmet_needs(tree, dimension, table)
                if dimension in GUARDING_DIMENSIONS:
                    self._of_guards(tree.root, tree.prefix, dimension, table)
        self._of_lost_trees(stack.trees)
        for notice in stack.passed_over:
            self._notices.add(notice, once=notice)
        off = {name: until for tree in stack.trees for name, until in tree.switched_off.items()}
        if off and (self._session.first_time(f"told off {off}") or self._event.starts_session):
            self._notices.add(f"you have switched off {switches.describe(off)}. `jit on` puts that back in force.")

    def _of_problems(self, tree: Tree, dimension: str, table: Table) -> None:
        """The agent is told too, because it can mend an entry. A reply's answer cannot carry that."""
        version = table.meta.get("problems")
        for audience in (USER,) if self._event.kind == REPLY else (USER, AGENT):
            if not version or not self._session.first_time(f"problems {audience} {tree.root} {dimension} {version}"):
                continue
            problems = [tree.label + text for kind in ("problem", "doubt") for text in tree.listed(dimension, kind)]
            new = [text for text in problems if not Notices.was_told(self._session, text, audience)]
            for text in new[:MOST_NAMED]:
                self._notices.add(system.printable(text[:_LONGEST_PROBLEM]), once=text, audience=audience)
            if len(new) > MOST_NAMED:
                rest = f"{len(new) - MOST_NAMED} more are not in force. `jit rebuild` lists them."
                self._notices.add(rest, audience=audience)

    def _of_unmet_needs(self, tree: Tree, dimension: str, table: Table) -> None:
        """Some rules need Jev, and some a hook after each call, which a registration by an older release may lack."""
        event, place = self._event, f"{tree.root} {dimension}"
        mode = self._judge.jev_mode() if table.count("asks") else "enforce"
        if mode != "enforce" and self._session.first_time(f"asks {place} {mode} {table.count('asks')}"):
            state = "Jev is off" if mode == "off" else "Jev only observes"
            rules = named(tree.label, tree.listed(dimension, "asks"))
            self._notices.add(f"{state}, so these rules are not in force: {rules}. Run `jit jev enforce`.")
        is_new = table.count("waits") and self._session.first_time(f"waits {place} {table.count('waits')}")
        if is_new and event.kind != RESULT and not event.sender.hears_results(event, tree.project):
            rules = named(tree.label, tree.listed(dimension, "waits"))
            mend = f"Run `{event.sender.init_command}` to register one."
            self._notices.add(f"these rules need a hook after each call, and are not in force: {rules}. {mend}")

    def _of_guards(self, root: str, prefix: str, dimension: str, table: Table) -> None:
        key = f"guards {dimension} {root}"
        digest_before, digest_now = self._session.get(key), table.meta.get("guards", "")
        if digest_before == digest_now:
            return
        self._session.set(key, digest_now)
        self._set_guarded(self._guarded() | {root: prefix})
        guards = {row[0]: row[1] for row in table.rows("guard")}
        _store_guards(digest_now, guards)
        if digest_before:
            self._compare_guards(label_of(prefix), digest_before, guards)

    def _compare_guards(self, label: str, digest_before: str, now: dict[str, str]) -> None:
        try:
            before = system.from_json(system.read_text(_guards_path(digest_before)))
        except ValueError:
            self._notices.add("the refusing rules have changed during this session. `jit list` shows them.")
            return
        gone = [unescape(id) for id in before if id not in now]
        changed = [unescape(id) for id in before if id in now and now[id] != before[id]]
        if gone:
            self._notices.add(f"{named(label, gone)} no longer refuses anything.")
        if changed:
            self._notices.add(f"{named(label, changed)} changed during this session.")

    def _of_lost_trees(self, in_force: list[Tree]) -> None:
        """A tree whose guards the session has met may have been deleted since."""
        present = {tree.root for tree in in_force}
        for root, prefix in self._guarded().items():
            if root not in present and not places.has_tree(root):
                for dimension in GUARDING_DIMENSIONS:
                    self._of_guards(root, prefix, dimension, Table())
                self._set_guarded({other: its for other, its in self._guarded().items() if other != root})

    def _guarded(self) -> dict[str, str]:
        """Each root, with its prefix."""
        lines = [line.partition("\t") for line in self._session.get(_GUARDED_ROOTS_KEY).split("\n") if line]
        return {root: prefix for prefix, _, root in lines}

    def _set_guarded(self, guarded: dict[str, str]) -> None:
        self._session.set(_GUARDED_ROOTS_KEY, "\n".join(f"{prefix}\t{root}" for root, prefix in guarded.items()))


def _guards_path(digest: str) -> str:
    return f"{system.state_folder()}/guards/{system.digest(digest)}"


def _store_guards(digest: str, guards: dict[str, str]) -> None:
    try:
        if system.exists(_guards_path(digest)):
            os.utime(_guards_path(digest))  # so that it is not pruned
        else:
            system.replace(_guards_path(digest), system.to_json(guards).encode())
    except OSError:
        pass  # a later change is then told without its names
