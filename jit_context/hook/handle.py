"""Answer one live event: find its trees, run the engine, and keep the session and the log."""

import time

from jit_context import system
from jit_context.engine import pipeline
from jit_context.index import places
from jit_context.index.tree import DIMENSIONS
from jit_context.judge.chosen import ChosenJudge
from jit_context.model import tools
from jit_context.model.event import DENIED, RESULT, TOOL, UNKNOWN
from jit_context.model.verdict import DENY, Verdict
from jit_context.runtime import log, news, trees
from jit_context.runtime.session_file import SessionFile, sessions_folder
from jit_context.runtime.stack import stack_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.model.event import Event
    from jit_context.model.session import Session
    from jit_context.runtime.stack import Stack

_STARTING_ROOT_KEY = "root"


def handle(event: "Event", via: str, payload: bytes) -> tuple[Verdict, bool]:
    """The verdict, and whether this is a twin. `via` names the registration that the event came through."""
    started = time.monotonic()
    stored = SessionFile(event.session, event.agent)
    session = stored.session
    scan = pipeline.scan_of(event)
    stack = stack_for(event, scan, session.get(_STARTING_ROOT_KEY) or event.starting_folder)
    if stack is None or event.kind in (DENIED, UNKNOWN):
        return _without_matching(event, stack, stored, started), False

    notices: list[str] = []
    judge = ChosenJudge(stack.main, notices)
    _prepare(stack, event, stored, notices)
    if event.abilities.needs_stand_ins:
        from jit_context.runtime import stand_ins

        if not stand_ins.before_matching(stack, event, session, notices):
            stored.save()
            return Verdict(), False
    verdict = trees.with_fresh_indexes(lambda: pipeline.match(stack.trees, event, session, judge, scan), notices)
    is_twin = False
    if verdict.hits:
        from jit_context.runtime import twins

        stored.lock()
        is_twin = twins.claim(verdict, event, session, via, system.digest(payload))
    if any(hit.in_doubt for hit in verdict.hits):
        stored.save()  # a judge may be slow, and the session's other hooks should not wait for it
        pipeline.confirm(verdict, event, session, judge)

    stored.lock()
    for tree in stack.trees:
        news.of_tree(tree, event, session, judge, verdict)
    verdict.for_user += news.of_lost_trees(stack.trees, session)
    pipeline.decide(verdict, event, session)
    session.update(verdict.session_changes)
    if event.kind == TOOL and scan and verdict.decision != DENY and news.may_disarm(scan.call, event.cwd):
        from jit_context.runtime.disarming.notices import announce

        announce(stack.trees, scan, session, notices)
    _note_edits_to_trees(event, session)
    for notice in notices:
        verdict.tell_user(notice)
    if event.abilities.needs_stand_ins:
        stand_ins.after_deciding(event, verdict, session)
    stored.save()

    if stored.trouble and verdict.hits:
        unsaved = f"{sessions_folder()} cannot be written ({stored.trouble}), so `once` and `after` do not work."
        verdict.tell_user(f"{unsaved} Mend it, or set XDG_STATE_HOME.")
    if not is_twin:
        if verdict.to_observe:
            from jit_context.runtime import shadow

            shadow.start(stack.main, event, verdict)
        log.write(stack.main, event, verdict, scan, time.monotonic() - started)
    return verdict, is_twin


def _without_matching(event: "Event", stack: "Stack | None", stored: SessionFile, started: float) -> Verdict:
    verdict = Verdict()
    if stack is None:
        verdict.for_user = news.of_lost_trees([], stored.session)
    elif event.kind == DENIED:
        log.write(stack.main, event, verdict, None, time.monotonic() - started)
    elif stored.session.first_time(f"told event {event.name}"):
        verdict.tell_user(
            f'the host sent a tool call in an event, "{event.name[:60]}", that this version does not know. '
            "No rule is checked on such calls. Upgrade jit-context."
        )
    stored.save()
    return verdict


def _prepare(stack: "Stack", event: "Event", stored: SessionFile, notices: list[str]) -> None:
    session = stored.session
    is_new = not session.get(_STARTING_ROOT_KEY)
    if is_new:
        session.set(_STARTING_ROOT_KEY, stack.starting_root)
    if event.forgets:
        session.forget()
    if event.starts_session:
        stored.prune_others()
    recheck_key = f"recheck {event.agent}"
    may_be_edited = event.kind != RESULT and bool(session.get(recheck_key))
    if may_be_edited:
        session.set(recheck_key, "")
    for tree in stack.trees:
        if event.starts_session and system.exists(places.cache_path(tree.root, "skills")):
            from jit_context.sources.generators.skills import keep_fresh

            notices += keep_fresh(tree)
        if event.starts_session or may_be_edited:
            tree.check_every_file()
        if tree.checks_every_file or is_new:  # so that whatever is not in force is told now
            for dimension in DIMENSIONS:
                trees.refresh(tree, dimension, notices)


def _note_edits_to_trees(event: "Event", session: "Session") -> None:
    """The agent may be about to edit an entry that no call watches, so its next call checks them all."""
    call = event.call
    if event.kind != TOOL or call is None or tools.READ in call.names or call.names & tools.SEARCHING_TOOLS:
        return
    for text in (event.cwd, call.command, *(file.path for file in call.files)):
        if ".claude" in text and ("jit-context" in text or "jev-" in text or ".codebase-info" in text):
            session.set(f"recheck {event.agent}", "1")
