"""Give a subagent what its task calls for, on a host where the task reaches no hook as a prompt.

The call that starts the subagent is matched as if its task were that subagent's first prompt. What comes of it, the
briefing, is added to the task. The subagent has no id yet, so what it was given is kept under the task's digest, until
one of its own events shows which task it has.

Where a task cannot be added to but has a name, it is kept until the subagent of that name starts, and matched then.
"""

from jit_context import system
from jit_context.engine import pipeline
from jit_context.judge.judge import Judge
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.event import PARTS, PROMPT, Event
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict
from jit_context.runtime import trees
from jit_context.runtime.stack import stack_for

_ANY_BRIEFS_KEY = "briefs"  # set once a subagent's task has been kept, or added to
_BRIEFING_KEY = "briefing "  # and a task's digest
_TASK_KEY = "task "  # and its name
_BRIEFED_KEY = "briefed "  # and an agent's id


class Briefing:
    def __init__(self, prompt: Event, verdict: Verdict) -> None:
        self.prompt = prompt  # the task, as the subagent's first prompt
        self.verdict = verdict


def brief(event: Event, verdict: Verdict, session: Session, starting_folder: str, judge: Judge) -> Briefing | None:
    """Leave the longer task in the verdict. A duplicate gives the same, because the host heeds only one answer."""
    if event.task_name:
        session.update({_TASK_KEY + event.task_name: event.task, _ANY_BRIEFS_KEY: "1"})
        return None
    prompt = _as_prompt(event)
    inputs = pipeline.Inputs(ParsedCall(prompt))
    stack = stack_for(prompt, inputs.call, starting_folder)
    own_session = session.draft({})
    own_session.agent = prompt.agent
    trees.load_for_event(stack.trees, prompt, session, verdict.notices)
    for tree in stack.trees:
        for id in tree.listed("vocabulary", "always"):  # these come with the subagent's own start
            own_session.give(tree.entry(id))

    answer = pipeline.run(stack.trees, prompt, own_session, judge, inputs)
    if answer.context:
        verdict.task = f"{event.task}\n\n{answer.context}"
    for notice in answer.for_user:
        verdict.notices.add(notice)
    _keep(answer.session_changes, own_session.own(""), verdict.task or event.task, session)
    return Briefing(prompt, answer)


def trace_to_task(event: Event, session: Session) -> None:
    """A subagent's start becomes a prompt, if its task has been kept for it."""
    if not (event.agent and session.get(_ANY_BRIEFS_KEY)):
        return
    if name := event.sender.read_task_name(event):
        event.text = session.get(_TASK_KEY + name)
        if event.text:
            event.kind = PROMPT
    elif not event.forgets:
        _recall_briefing(event, session)


def _recall_briefing(event: Event, session: Session) -> None:
    """So that a subagent is not given again what came with its task."""
    if session.get(_BRIEFED_KEY + event.agent):
        return
    task = event.sender.read_task(event)
    if task:
        session.set(_BRIEFED_KEY + event.agent, "1")
        kept = system.from_json(session.get(_briefing_key(task)) or "{}")
        session.update({session.own(key): value for key, value in kept.items() if not session.get(session.own(key))})


def _as_prompt(event: Event) -> Event:
    prompt = event.copy()
    prompt.kind = PROMPT
    prompt.text = event.task
    prompt.call = None
    prompt.parts = PARTS
    arguments = dict(event.call.arguments) if event.call else {}
    prompt.agent_kind = str(arguments.get("subagent_type", ""))
    prompt.agent = f"task-{system.digest(event.call_id + event.task)}"
    return prompt


def _keep(changes: dict[str, str], own_prefix: str, task: str, session: Session) -> None:
    own = {key.removeprefix(own_prefix): value for key, value in changes.items() if key.startswith(own_prefix)}
    session.update({key: value for key, value in changes.items() if not key.startswith(own_prefix)})
    if own:
        session.set(_ANY_BRIEFS_KEY, "1")
        session.set(_briefing_key(task), system.to_json(own))


def _briefing_key(task: str) -> str:
    return _BRIEFING_KEY + system.digest(task.strip())
