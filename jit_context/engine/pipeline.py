"""The one pipeline. The hook, `dry-run`, `replay` and the Python API all go through these three stages.

The hook calls them one by one, because it locks its session in between. No stage changes the session that it is
given: what is to be remembered is left in the verdict.
"""

from jit_context.engine import outcomes, timing
from jit_context.engine.overrides import hold_switched_off, refuse_users_command
from jit_context.engine.stack import merge
from jit_context.index.tree import StaleIndex, Tree
from jit_context.judge.judge import Judge
from jit_context.match import triggers
from jit_context.match.scan import Scan
from jit_context.match.search import Search
from jit_context.match.users_commands import users_command_in
from jit_context.model import held
from jit_context.model.event import TOOL, Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict

_MOST_FILES_COMPARED = 32  # for each tree; more than one event delivers


def run(trees: list[Tree], event: Event, session: Session, judge: Judge, scan: Scan | None = None) -> Verdict:
    """The trees go from the farthest to the nearest. Raises StaleIndex."""
    verdict = match(trees, event, session, judge, scan)
    confirm(verdict, event, session, judge)
    decide(verdict, event, session)
    return verdict


def scan_of(event: Event) -> Scan | None:
    """For a caller that also wants to look at the call, which then is taken apart only once."""
    if event.call is None:
        return None
    return Scan(event, event.call)


def match(trees: list[Tree], event: Event, session: Session, judge: Judge, scan: Scan | None = None) -> Verdict:
    """Raises StaleIndex."""
    verdict = Verdict()
    draft = session.draft(verdict.session_changes)
    scan = scan or scan_of(event)
    match_tree = triggers.match
    if event.abilities.needs_stand_ins:
        match_tree = timing.match
    hits_by_tree = {tree: match_tree(Search(tree, event, draft, judge, verdict), scan) for tree in trees}
    for tree, hits in hits_by_tree.items():
        _compare_with_files(tree, hits)
        if tree.switched_off:
            hold_switched_off(tree, hits)
        verdict.hits += hits
    if len(trees) > 1 and verdict.hits:
        verdict.hits = merge(hits_by_tree)
    if event.files_come_again:
        verdict.hits = [hit for hit in verdict.hits if hit.stops or not hit.files]
    _hold_given(verdict.hits, session)
    if scan and event.kind == TOOL:
        verdict.users_command = _users_command(scan)
    return verdict


def confirm(verdict: Verdict, event: Event, session: Session, judge: Judge) -> None:
    in_doubt = [hit for hit in verdict.hits if hit.in_doubt]
    if in_doubt:
        judge.confirm(in_doubt, event, session.draft(verdict.session_changes), verdict)


def decide(verdict: Verdict, event: Event, session: Session) -> None:
    if verdict.hits or verdict.for_agent:
        # A parallel hook may have given a reminder since matching. A refusal holds for each of the parallel calls.
        _hold_given([hit for hit in verdict.hits if not hit.stops], session)
        draft = session.draft(verdict.session_changes)
        outcomes.settle(verdict, event, draft)
        outcomes.remember(verdict, draft)
    if verdict.users_command:
        refuse_users_command(verdict)


def _users_command(scan: Scan) -> str:
    words = scan.bare_command().lower() if scan.call.is_shell else ""
    if "jit" not in words or not ("allow" in words or "off" in words):
        return ""
    return users_command_in(scan.line)


def _compare_with_files(tree: Tree, hits: list[Hit]) -> None:
    """Notice an edit that the few watched paths did not show. Raises StaleIndex."""
    if not tree.checks_every_file:
        triggered = [hit for hit in hits if not hit.entry.judged]
        if any(tree.has_changed(hit.entry) for hit in triggered[:_MOST_FILES_COMPARED]):
            raise StaleIndex(tree)


def _hold_given(hits: list[Hit], session: Session) -> None:
    for hit in hits:
        if hit.entry.once and not (hit.held or hit.violation) and session.was_given(hit.entry):
            hit.hold(held.ALREADY_DELIVERED)
