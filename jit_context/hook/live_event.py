"""Answer one live event: find its trees, run the engine, and keep the session and the log."""

from __future__ import annotations

import time

from jit_context import system
from jit_context.engine import pipeline
from jit_context.hints import TYPE_CHECKING
from jit_context.hook.prepare import note_edits_to_trees, note_turn, prepare, starting_folder
from jit_context.hook.subagents import brief, trace_to_task
from jit_context.judge.chosen import ChosenJudge
from jit_context.judge.judge import Judge
from jit_context.match.scan import Scan
from jit_context.model.event import DENIED, TOOL, UNKNOWN, Event
from jit_context.model.session import BRIEFS_KEY
from jit_context.model.verdict import DENY, Verdict
from jit_context.runtime import duplicates, host_gaps, log, news, trees
from jit_context.runtime.allowance import Allowance
from jit_context.runtime.disarming.notices import announce
from jit_context.runtime.disarming.signs import may_disarm
from jit_context.runtime.session_file import SessionFile, sessions_folder
from jit_context.runtime.stack import stack_for
from jit_context.runtime.unread import Unread

if TYPE_CHECKING:
    from jit_context.judge.semantic.models import Models


class LiveEvent:
    def __init__(self, event: Event, via: str, attempt: str = "", models: Models | None = None) -> None:
        """`via` names the registration that the event came through. `attempt` and `models` are a warm helper's."""
        self.is_twin = False  # another registration has answered this event already
        self._started = time.monotonic()
        self._event = event
        self._via = via
        self._models = models
        self._notices: list[str] = []  # for the user
        self._unread: Unread | None = None
        self._allowance: Allowance | None = None
        self._stored = SessionFile(event.session, event.agent, attempt)
        self._session = self._stored.session
        if event.agent and self._session.get(BRIEFS_KEY):
            trace_to_task(event, self._session)
        self._scan = pipeline.scan_of(event)
        self._stack = stack_for(event, self._scan, starting_folder(event, self._session))

    def answer(self, payload: bytes) -> Verdict:
        note_turn(self._stack, self._event, self._session)
        if not self._stack.trees:
            verdict = self._without_trees()
        elif self._event.kind in (DENIED, UNKNOWN):
            verdict = self._without_matching()
        else:
            verdict = self._with_trees(payload)
        self._stored.save()
        return verdict

    def _with_trees(self, payload: bytes) -> Verdict:
        event, session, stack = self._event, self._session, self._stack
        judge = ChosenJudge(stack.main, self._notices, self._models)
        unswept = prepare(stack, event, self._stored, self._notices)
        if event.abilities.needs_stand_ins and not host_gaps.before_matching(stack, event, session, self._notices):
            return Verdict()

        verdict = trees.with_fresh_indexes(
            lambda: pipeline.match(stack.trees, event, session, judge, self._scan), self._notices
        )
        verdict.to_sweep = unswept
        if verdict.hits:
            self._stored.lock()
            self._weigh_earlier_answers(verdict, payload)
        if any(hit.in_doubt for hit in verdict.hits):
            self._stored.save()  # a judge may be slow, and the session's other hooks should not wait for it
            pipeline.confirm(verdict, event, session, judge)

        self._stored.lock()
        self._decide(verdict, judge)
        if event.abilities.needs_stand_ins:
            host_gaps.after_deciding(event, verdict, session)
        self._stored.save()
        self._follow_up(verdict)
        return verdict

    def _weigh_earlier_answers(self, verdict: Verdict, payload: bytes) -> None:
        """A refusal that the agent has not yet read, a twin's answer, and what the user has allowed."""
        event, session = self._event, self._session
        if event.call and any(hit.stops and hit.entry.once for hit in verdict.hits):
            self._unread = Unread(event, event.call, session, self._via)
            self._unread.keep_refusing(verdict)
        self.is_twin = duplicates.claim(verdict, event, session, self._via, system.digest(payload))
        if event.call and not verdict.users_command and any(hit.stops and not hit.held for hit in verdict.hits):
            self._allowance = Allowance(self._stack, event, event.call)
            self._allowance.use(verdict, session, self._via)

    def _decide(self, verdict: Verdict, judge: Judge) -> None:
        """With the notices that are due, and all that the session is to remember."""
        event, session = self._event, self._session
        for tree in self._stack.trees:
            news.of_tree(tree, event, session, judge, verdict)
        verdict.for_user += news.of_stack(self._stack, event, session)
        pipeline.decide(verdict, event, session)
        session.update(verdict.session_changes)
        if self._unread:
            self._unread.note_refusals(verdict)
        if self._allowance and not self.is_twin:
            self._allowance.note_refusal(verdict)
        if event.kind == TOOL and self._scan and verdict.decision != DENY:
            self._announce_disarming(self._scan)
        note_edits_to_trees(event, session)
        for notice in self._notices:
            verdict.tell_user(notice)

    def _announce_disarming(self, scan: Scan) -> None:
        if may_disarm(scan.call, self._event.cwd):
            announce(self._stack.trees, scan, self._session, self._notices)

    def _follow_up(self, verdict: Verdict) -> None:
        """Once the session is saved: brief a subagent that the call starts, ask in shadow, and log."""
        event, stored = self._event, self._stored
        if event.task and verdict.decision != DENY and "tool" in event.parts:
            brief(event, verdict, stored, starting_folder(event, self._session), self._via, self._models)
        if stored.trouble and verdict.hits:
            unsaved = f"{sessions_folder()} cannot be written ({stored.trouble}), so `once` and `after` do not work."
            verdict.tell_user(f"{unsaved} Fix it, or set XDG_STATE_HOME.")
        if self.is_twin:
            return
        if verdict.to_observe:
            from jit_context.runtime import shadow

            shadow.start(self._stack.main, event, verdict)
        log.write(self._stack.main, event, verdict, self._scan, time.monotonic() - self._started)

    def _without_trees(self) -> Verdict:
        """No entry can fire, but the user's own commands are still refused."""
        verdict = pipeline.run([], self._event, self._session, Judge(), self._scan)
        verdict.for_user += news.of_stack(self._stack, self._event, self._session)
        return verdict

    def _without_matching(self) -> Verdict:
        event, verdict = self._event, Verdict()
        if event.kind == DENIED:
            log.write(self._stack.main, event, verdict, None, time.monotonic() - self._started)
        elif self._session.first_time(f"told event {event.name}"):
            verdict.tell_user(
                f'the host sent a tool call in an event, "{event.name[:60]}", that this version does not know. '
                "No rule is checked on such calls. Upgrade jit-context."
            )
        return verdict
