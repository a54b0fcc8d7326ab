"""Give a subagent what its task calls for, on a host where the task reaches no hook as a prompt.

The call that starts the subagent is matched as if its task were that subagent's first prompt. What comes of it, the
briefing, is added to the task. The subagent has no id yet, so what it was given is kept under the task's digest, until
one of its own events shows which task it has.

Where a task cannot be added to but has a name, it is kept until the subagent of that name starts, and matched then.
"""

from __future__ import annotations

import time

from jit_context import system
from jit_context.engine import pipeline
from jit_context.hints import TYPE_CHECKING
from jit_context.judge.chosen import ChosenJudge
from jit_context.model.event import PARTS, PROMPT, Event
from jit_context.model.session import BRIEFS_KEY, Session
from jit_context.model.verdict import Verdict
from jit_context.runtime import duplicates, log, trees
from jit_context.runtime.session_file import SessionFile
from jit_context.runtime.stack import stack_for

if TYPE_CHECKING:
    from jit_context.judge.semantic.models import Models


_BRIEFING_KEY = "briefing "  # and a task's digest
_TASK_KEY = "task "  # and its name
_BRIEFED_KEY = "briefed "  # and an agent's id


def brief(
    event: Event, verdict: Verdict, stored: SessionFile, starting_folder: str, via: str, models: Models | None
) -> None:
    """Leave the longer task in the verdict. A twin gives the same, because the host heeds only one of the two."""
    if event.task_name:
        stored.session.update({_TASK_KEY + event.task_name: event.task, BRIEFS_KEY: "1"})
        stored.save()
        return
    started = time.monotonic()
    prompt = _as_prompt(event)
    stack = stack_for(prompt, None, starting_folder)
    if not stack.trees:
        return
    notices: list[str] = []
    judge = ChosenJudge(stack.main, notices, models)
    session = stored.session.draft({})
    session.agent = prompt.agent

    def run() -> Verdict:
        for tree in stack.trees:
            for id in tree.listed("vocabulary", "always"):  # these come with the subagent's own start
                session.give(tree.entry(id))
        return pipeline.run(stack.trees, prompt, session, judge)

    briefing = trees.with_fresh_indexes(run, notices)
    if briefing.context:
        verdict.task = f"{event.task}\n\n{briefing.context}"
    for notice in briefing.for_user + notices:
        verdict.tell_user(notice)

    stored.lock()
    _keep(briefing.session_changes, session.own(""), verdict.task or event.task, stored.session)
    is_twin = bool(briefing.hits) and duplicates.claim(briefing, prompt, stored.session, via, prompt.agent)
    stored.save()
    if briefing.hits and not is_twin:
        verdict.for_subagent = briefing.hits
        log.write(stack.main, prompt, briefing, None, time.monotonic() - started)


def trace_to_task(event: Event, session: Session) -> None:
    """For an event of a subagent. Its start becomes a prompt, if its task has been kept for it."""
    if event.read_task_name:
        event.text = session.get(_TASK_KEY + event.read_task_name(event))
        if event.text:
            event.kind = PROMPT
    elif not event.forgets:
        _recall_briefing(event, session)


def _recall_briefing(event: Event, session: Session) -> None:
    """So that a subagent is not given again what came with its task."""
    if event.read_task is None or session.get(_BRIEFED_KEY + event.agent):
        return
    task = event.read_task(event)
    if task:
        session.set(_BRIEFED_KEY + event.agent, "1")
        kept = system.from_json(session.get(_briefing_key(task)) or "{}")
        session.update({session.own(key): value for key, value in kept.items() if not session.get(session.own(key))})


def _as_prompt(event: Event) -> Event:
    prompt = Event(PROMPT)
    vars(prompt).update(vars(event), kind=PROMPT, text=event.task, call=None, parts=PARTS)
    prompt.agent = f"task-{system.digest(event.call_id + event.task)}"
    return prompt


def _keep(changes: dict[str, str], own_prefix: str, task: str, session: Session) -> None:
    own = {key.removeprefix(own_prefix): value for key, value in changes.items() if key.startswith(own_prefix)}
    session.update({key: value for key, value in changes.items() if not key.startswith(own_prefix)})
    if own:
        session.set(BRIEFS_KEY, "1")
        session.set(_briefing_key(task), system.to_json(own))


def _briefing_key(task: str) -> str:
    return _BRIEFING_KEY + system.digest(task.strip())
