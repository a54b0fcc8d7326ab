"""Answer one live event: find its trees, run the engine, and keep the session and the log."""

import time

from jit_context import system
from jit_context.engine import pipeline
from jit_context.hook.prepare import note_edits_to_trees, note_turn, prepare, starting_folder
from jit_context.judge.chosen import ChosenJudge
from jit_context.judge.judge import Judge
from jit_context.model.event import DENIED, TOOL, UNKNOWN
from jit_context.model.session import BRIEFS_KEY
from jit_context.model.verdict import DENY, Verdict
from jit_context.runtime import log, news, trees
from jit_context.runtime.session_file import SessionFile, sessions_folder
from jit_context.runtime.stack import stack_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.judge.semantic.models import Models
    from jit_context.match.scan import Scan
    from jit_context.model.event import Event
    from jit_context.model.session import Session
    from jit_context.runtime.stack import Stack


def handle(
    event: "Event", via: str, payload: bytes, attempt: str = "", models: "Models | None" = None
) -> tuple[Verdict, bool]:
    """The verdict, and whether this is a twin. `via` names the registration that the event came through."""
    started = time.monotonic()
    stored = SessionFile(event.session, event.agent, attempt)
    session = stored.session
    if event.agent and session.get(BRIEFS_KEY):
        from jit_context.hook.subagents import trace_to_task

        trace_to_task(event, session)
    scan = pipeline.scan_of(event)
    stack = stack_for(event, scan, starting_folder(event, session))
    note_turn(stack, event, session)
    if not stack.trees:
        return _without_trees(event, scan, stack, stored), False
    if event.kind in (DENIED, UNKNOWN):
        return _without_matching(event, stack, stored, started), False

    notices: list[str] = []
    judge = ChosenJudge(stack.main, notices, models)
    unswept = prepare(stack, event, stored, notices)
    if event.abilities.needs_stand_ins:
        from jit_context.runtime import stand_ins

        if not stand_ins.before_matching(stack, event, session, notices):
            stored.save()
            return Verdict(), False
    verdict = trees.with_fresh_indexes(lambda: pipeline.match(stack.trees, event, session, judge, scan), notices)
    verdict.to_sweep = unswept
    unread = None
    if event.call and any(hit.stops and hit.entry.once for hit in verdict.hits):
        from jit_context.runtime.unread import Unread

        stored.lock()
        unread = Unread(event, event.call, session, via)
        unread.keep_refusing(verdict)
    is_twin = False
    if verdict.hits:
        from jit_context.runtime import twins

        stored.lock()
        is_twin = twins.claim(verdict, event, session, via, system.digest(payload))
    allowance = None
    if event.call and not verdict.users_command and any(hit.stops and not hit.held for hit in verdict.hits):
        from jit_context.runtime.allowance import Allowance

        allowance = Allowance(stack, event, event.call)
        allowance.use(verdict, session, via)
    if any(hit.in_doubt for hit in verdict.hits):
        stored.save()  # a judge may be slow, and the session's other hooks should not wait for it
        pipeline.confirm(verdict, event, session, judge)

    stored.lock()
    for tree in stack.trees:
        news.of_tree(tree, event, session, judge, verdict)
    verdict.for_user += news.of_stack(stack, event, session)
    pipeline.decide(verdict, event, session)
    session.update(verdict.session_changes)
    if unread:
        unread.note_refusals(verdict)
    if allowance and not is_twin:
        allowance.note_refusal(verdict)
    if event.kind == TOOL and scan and verdict.decision != DENY:
        _announce_disarming(stack, scan, session, notices)
    note_edits_to_trees(event, session)
    for notice in notices:
        verdict.tell_user(notice)
    if event.abilities.needs_stand_ins:
        stand_ins.after_deciding(event, verdict, session)
    stored.save()

    if event.task and verdict.decision != DENY and "tool" in event.parts:
        from jit_context.hook.subagents import brief

        brief(event, verdict, stored, starting_folder(event, session), via, models)
    if stored.trouble and verdict.hits:
        unsaved = f"{sessions_folder()} cannot be written ({stored.trouble}), so `once` and `after` do not work."
        verdict.tell_user(f"{unsaved} Fix it, or set XDG_STATE_HOME.")
    if not is_twin:
        if verdict.to_observe:
            from jit_context.runtime import shadow

            shadow.start(stack.main, event, verdict)
        log.write(stack.main, event, verdict, scan, time.monotonic() - started)
    return verdict, is_twin


def _announce_disarming(stack: "Stack", scan: "Scan", session: "Session", notices: list[str]) -> None:
    from jit_context.runtime.disarming.signs import may_disarm

    if may_disarm(scan.call, scan.event.cwd):
        from jit_context.runtime.disarming.notices import announce

        announce(stack.trees, scan, session, notices)


def _without_trees(event: "Event", scan: "Scan | None", stack: "Stack", stored: SessionFile) -> Verdict:
    """No entry can fire, but the user's own commands are still refused."""
    verdict = pipeline.run([], event, stored.session, Judge(), scan)
    verdict.for_user += news.of_stack(stack, event, stored.session)
    stored.save()
    return verdict


def _without_matching(event: "Event", stack: "Stack", stored: SessionFile, started: float) -> Verdict:
    verdict = Verdict()
    if event.kind == DENIED:
        log.write(stack.main, event, verdict, None, time.monotonic() - started)
    elif stored.session.first_time(f"told event {event.name}"):
        verdict.tell_user(
            f'the host sent a tool call in an event, "{event.name[:60]}", that this version does not know. '
            "No rule is checked on such calls. Upgrade jit-context."
        )
    stored.save()
    return verdict
