"""The engine. The hook, `dry-run`, `replay` and the Python API all call `run`, and nothing else changes a verdict.

It changes neither the session nor the disk. What is to be remembered is left in the verdict.
"""

from jit_context.engine import deferring, masking, outcomes, stack, tampering
from jit_context.hints import Callable
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.match import remember
from jit_context.match.context import Context
from jit_context.match.facts import own_edits
from jit_context.match.parsed_call import ParsedCall
from jit_context.model import held
from jit_context.model.entry import MASK, is_named
from jit_context.model.event import PROMPT, RESULT, START, TOOL, Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import DENY, Notices, Verdict


class Inputs:
    """What the engine cannot learn from the event, the session or the trees. The defaults say that there is nothing."""

    def __init__(self, call: ParsedCall | None = None, notices: Notices | None = None) -> None:
        self.call = call  # if the caller has parsed it already
        self.notices = Notices() if notices is None else notices
        self.allowed: list[str] = []  # the paths of the rules that the user has overridden for this very call
        self.is_unread: Callable[[Hit], bool] = lambda _: False  # it was given, but the agent cannot have read it yet
        self.answered_parts: list[str] = []  # of this event's work, by another registration of the hook
        self.assumes_facts = False  # `only_if` is taken as met, without asking the disk
        self.assumes_branch = False  # the branch that is checked out is taken to fit every entry


def run(trees: list[Tree], event: Event, session: Session, judge: Judge, inputs: Inputs | None = None) -> Verdict:
    """The trees have been loaded, and go from the farthest to the nearest."""
    inputs = inputs or Inputs()
    call = inputs.call = inputs.call or ParsedCall(event)
    verdict = match(trees, event, session, judge, inputs)
    draft = session.draft(verdict.session_changes)
    if event.kind == RESULT:
        masking.mask_output(verdict, event, call)

    in_doubt = [hit for hit in verdict.hits if hit.in_doubt]
    if in_doubt:
        judge.confirm(in_doubt, event, draft, verdict)
        # While the judge was at work, a parallel hook may have given a reminder.
        _hold_given([hit for hit in verdict.hits if not hit.stops], session, inputs)

    if event.kind == PROMPT and trees and not event.agent and "prompt" in event.parts:
        remember.offer_entry(event.text, verdict.notices)
    outcomes.decide(verdict, event, draft)
    if event.kind == TOOL:
        tampering.refuse_users_command(call, verdict)
        if verdict.decision != DENY and "tool" in event.parts:
            tampering.warn(trees, event, call, verdict.notices)
    if event.kind in (TOOL, RESULT) and any(tree.table("tools").meta.get("own_edits") for tree in trees):
        _note_own_edits(event, call, verdict, draft)
    verdict.for_user = verdict.notices.take(draft)
    return verdict


def match(trees: list[Tree], event: Event, session: Session, judge: Judge, inputs: Inputs | None = None) -> Verdict:
    """The first stage alone: every hit, of which those that are ruled out before a judge is asked are held."""
    inputs = inputs or Inputs()
    call = inputs.call or ParsedCall(event)
    verdict = Verdict(inputs.notices)
    draft = session.draft(verdict.session_changes)
    hits_by_tree = {}
    for tree in trees:
        context = Context(tree, event, call, draft, judge, verdict)
        context.assumes_facts = inputs.assumes_facts
        context.assumes_branch = inputs.assumes_branch
        hits_by_tree[tree] = deferring.match(context) + masking.written_back(context)
        _hold_switched_off(tree, hits_by_tree[tree])
        verdict.hits += hits_by_tree[tree]
    stack.hold_replaced(hits_by_tree)
    for hit in verdict.hits:
        if hit.stops or hit.action == MASK:
            continue  # these are repeated, because a host that gets two answers may heed only one
        if _part_of(hit, event) in inputs.answered_parts:
            hit.hold(held.ANSWERED)
        elif hit.files and event.files_come_again:
            hit.hold(held.COMES_AGAIN)
    _hold_given(verdict.hits, session, inputs)
    for hit in verdict.hits:
        if hit.stops and not hit.pauses and hit.path in inputs.allowed:
            hit.hold(held.ALLOWED)
    return verdict


def _note_own_edits(event: Event, call: ParsedCall, verdict: Verdict, session: Session) -> None:
    """`only_if: loses-work` lets the agent take back its own edits, so the session follows them."""
    if event.kind == TOOL and verdict.decision != DENY:
        own_edits.note_before(call.files, session, call.line.runs)
    elif event.kind == RESULT and (call.is_shell or not event.failed):
        own_edits.note_after(call.files, session)


def _hold_switched_off(tree: Tree, hits: list[Hit]) -> None:
    for hit in hits:
        if any(is_named(hit.path, name) for name in tree.switched_off):
            hit.hold(held.SWITCHED_OFF)


def _hold_given(hits: list[Hit], session: Session, inputs: Inputs) -> None:
    for hit in hits:
        if hit.is_once and not hit.held and session.was_given(hit.entry) and not (hit.stops and inputs.is_unread(hit)):
            hit.hold(held.ALREADY_DELIVERED)


def _part_of(hit: Hit, event: Event) -> str:
    """Which of `jit hook prompt`, `path` and `tool` would find this hit."""
    if hit.entry.dimension in ("tools", "replies"):
        return "tool"
    return "prompt" if event.kind in (START, PROMPT) and not hit.files else "path"
