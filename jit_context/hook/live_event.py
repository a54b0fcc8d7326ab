"""Answer one live event: open its session, load its trees, run the engine, and keep the session and the log."""

from __future__ import annotations

import time

from jit_context import system
from jit_context.engine import pipeline
from jit_context.hints import TYPE_CHECKING
from jit_context.hook import subagents
from jit_context.index import places
from jit_context.index.tree import Tree
from jit_context.judge.chosen import ChosenJudge
from jit_context.judge.judge import Judge
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.event import DENIED, PROMPT, REPLY, TOOL, UNKNOWN, Event
from jit_context.model.hit import Hit
from jit_context.model.session import PROMPT_KEY, REPLY_KEY, Session
from jit_context.model.verdict import DENY, Notices, Verdict
from jit_context.runtime import allowance, host_gaps, log, trees
from jit_context.runtime.duplicates import Arrival
from jit_context.runtime.news import News
from jit_context.runtime.redacted_call import forget_old_refusals
from jit_context.runtime.session_file import SessionFile, sessions_folder
from jit_context.runtime.stack import stack_for
from jit_context.runtime.unread import Unread

if TYPE_CHECKING:
    from jit_context.judge.semantic.models import Models

_STARTING_FOLDER_KEY = "start"  # where the session started, or else where it first met a project with a tree


class LiveEvent:
    def __init__(self, event: Event, via: str, attempt: str = "", models: Models | None = None) -> None:
        """`via` names the registration that the event came through. `attempt` and `models` are the helper's."""
        self.is_duplicate = False  # another registration has answered this event already
        self._started = time.monotonic()
        self._event = event
        self._via = via
        self._models = models
        self._notices = Notices()
        self._to_log: list[tuple[Event, Verdict]] = []
        self._stored = SessionFile(event.session, event.agent, attempt)
        self._session = self._stored.session
        subagents.trace_to_task(event, self._session)
        host_gaps.place_call(event, self._session)
        self._call = ParsedCall(event)
        self._starting_folder = self._session.get(_STARTING_FOLDER_KEY) or event.starting_folder
        self._stack = stack_for(event, self._call, self._starting_folder)

    def answer(self, payload: bytes) -> Verdict:
        try:
            self._note_turn()
            if self._stack.trees and self._event.kind in (DENIED, UNKNOWN):
                verdict = self._without_matching()
            elif self._stack.trees:
                verdict = self._with_trees(payload)
            else:
                verdict = self._without_trees()
            verdict.for_user += self._notices.take(self._session)
        finally:
            self._stored.save()
        if self._stored.trouble and verdict.hits:
            unsaved = f"{sessions_folder()} cannot be written ({self._stored.trouble})"
            verdict.for_user.append(f"{unsaved}, so `once` and `after` do not work. Fix it, or set XDG_STATE_HOME.")
        return verdict

    def write_log(self) -> None:
        """This can wait until the reply is out."""
        for event, verdict in self._to_log:
            call = self._call if event.call and event.kind != DENIED else None
            log.write(self._stack.main, event, verdict, call, time.monotonic() - self._started)

    def _note_turn(self) -> None:
        """A session that has never met a tree is not stored."""
        event, session, stack = self._event, self._session, self._stack
        key = {PROMPT: PROMPT_KEY, REPLY: REPLY_KEY}.get(event.kind)
        if key and not event.agent and (stack.trees or session.get(_STARTING_FOLDER_KEY)):
            session.set(key, str(time.time_ns()))
        if stack.project_trees and not session.get(_STARTING_FOLDER_KEY):
            self._starting_folder = stack.starting_folder or event.cwd
            session.set(_STARTING_FOLDER_KEY, self._starting_folder)

    def _with_trees(self, payload: bytes) -> Verdict:
        event, session, stack = self._event, self._session, self._stack
        if event.starts_session:
            self._start_session()
        trees.load_for_event(stack.trees, event, session, self._notices)

        self._stored.lock()
        arrival = Arrival(payload, event, self._via, session)
        self.is_duplicate = arrival.is_duplicate
        if event.forgets and not arrival.answered_parts:
            session.forget()
        has_gaps = event.abilities.has_gaps
        if has_gaps and not host_gaps.before_matching(stack, event, session, self._notices):
            return Verdict()
        judge = _LiveJudge(stack.main, self._notices, self._models, self._stored)
        News(event, session, judge, self._notices).tell_of(stack)

        verdict = self._run_engine(arrival, judge)
        if event.task and verdict.decision != DENY and "tool" in event.parts:
            briefing = subagents.brief(event, verdict, session, self._starting_folder, judge)
            if briefing and briefing.verdict.hits and not self.is_duplicate:
                verdict.for_subagent = briefing.verdict.hits
                self._to_log.append((briefing.prompt, briefing.verdict))
        verdict.for_user += self._notices.take(session)
        if has_gaps:
            host_gaps.after_deciding(event, verdict, session)
        self._stored.save()

        if not self.is_duplicate:
            self._start_background_work(verdict, judge)
            self._to_log.append((event, verdict))
        return verdict

    def _start_session(self) -> None:
        self._stored.prune_others()
        forget_old_refusals()
        for tree in self._stack.trees:
            if system.exists(places.cache_path(tree.root, "skills")):
                from jit_context.sources.generators.skills import keep_fresh

                for notice in keep_fresh(tree):
                    self._notices.add(notice)

    def _run_engine(self, arrival: Arrival, judge: ChosenJudge) -> Verdict:
        """Gather the engine's inputs, and remember what came of them."""
        event, session = self._event, self._session
        unread = Unread(event, self._call, session)
        is_second = "tool" in arrival.answered_parts
        inputs = pipeline.Inputs(self._call, self._notices)
        inputs.answered_parts = arrival.answered_parts
        inputs.is_unread = (lambda hit: hit.path in arrival.stopped_by) if is_second else unread.includes
        if event.kind == TOOL:
            inputs.allowed = arrival.allowed or allowance.allowed_rules(event)

        verdict = pipeline.run(self._stack.trees, event, session, judge, inputs)

        session.update(verdict.session_changes)
        arrival.note_answer(verdict)
        if event.call and not is_second:
            unread.note_answer(verdict)
            try:
                allowance.note_answer(self._stack, event, event.call, verdict)
            except OSError as error:
                self._notices.add(f"`jit allow` cannot work, because its state cannot be written: {error.strerror}.")
        if is_second:
            verdict.for_user.clear()  # the first answer has told the user
        return verdict

    def _start_background_work(self, verdict: Verdict, judge: ChosenJudge) -> None:
        if verdict.to_observe:
            from jit_context.runtime import shadow

            shadow.start(self._stack.main, self._event, verdict)
        if judge.unembedded:
            from jit_context.runtime import embedding

            for tree in self._stack.trees:
                if tree.root in judge.unembedded:
                    embedding.start_in_background(tree)

    def _without_trees(self) -> Verdict:
        """No entry can fire, but the user's own commands are still refused, and a tree may have been lost."""
        event, session, judge = self._event, self._session, Judge()
        News(event, session, judge, self._notices).tell_of(self._stack)
        verdict = pipeline.run([], event, session, judge, pipeline.Inputs(self._call, self._notices))
        session.update(verdict.session_changes)
        return verdict

    def _without_matching(self) -> Verdict:
        event, verdict = self._event, Verdict()
        if event.kind == DENIED:
            self._to_log.append((event, verdict))
        else:
            self._notices.add(
                f'the host sent a tool call in an event, "{event.name[:60]}", that this version does not know. '
                "No rule is checked on such calls. Upgrade jit-context.",
                once=f"event {event.name}",
            )
        return verdict


class _LiveJudge(ChosenJudge):
    """Jev may be slow, so the session's other hooks are let in while it is asked."""

    def __init__(self, tree: Tree, notices: Notices, models: Models | None, stored: SessionFile) -> None:
        super().__init__(tree, notices, models)
        self._stored = stored

    def confirm(self, hits: list[Hit], event: Event, session: Session, verdict: Verdict) -> None:
        if self.jev_mode() == "enforce":
            self._stored.save()
        super().confirm(hits, event, session, verdict)
        self._stored.lock()
