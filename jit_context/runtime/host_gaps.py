"""Make up for what a host cannot do, by what the session remembers."""

from jit_context import system
from jit_context.model import limits, tools
from jit_context.model.call import ToolCall
from jit_context.model.event import MESSAGE, PROMPT, REPLY, RESULT, START, TOOL, Event
from jit_context.model.hit import DELIVERED
from jit_context.model.session import Session
from jit_context.model.verdict import DENY, SEND_BACK, Notices, Verdict
from jit_context.runtime.stack import Stack
from jit_context.shell.line import Line

_BOOKMARK_KEY = "transcript read to"
_SUBAGENTS_KEY = "subagents running"
_SENT_BACK_KEY = "sent back"  # the reason, until the user's next prompt
_MESSAGE_KEY = "last message"
_WITH_PROMPTS_KEY = "given with prompts"  # entries' ids, one a line
_RESUMED_KEY = "just resumed"
_TERMINAL_KEY = "terminal"  # the id of its last call, and its folders before and after that call


def place_call(event: Event, session: Session) -> None:
    """Start a command in the folder where the last one left the terminal, if the host keeps one and does not say."""
    if event.call and event.call.keeps_folder and session.get(_TERMINAL_KEY):
        last_id, before, after = system.from_json(session.get(_TERMINAL_KEY))
        event.starting_folder = event.starting_folder or event.cwd
        is_second_arrival = event.kind == RESULT and event.call_id == last_id
        event.cwd = before if is_second_arrival and last_id else after


def before_matching(stack: Stack, event: Event, session: Session, notices: Notices) -> bool:
    """Complete the event. Return False if there is nothing in it to match."""
    if event.kind == PROMPT and _is_echo(event, session):
        return False
    if event.starts_session and not event.abilities.takes_context_before_call:
        _check_hook_after_calls(stack, event, notices)
    if event.kind in (MESSAGE, REPLY) and not event.abilities.gives_reply and _checks_replies(stack):
        _complete_reply(event, session, notices)
    _forget_after_compaction(event, session)
    if not event.abilities.keeps_context_on_resume:
        _forget_on_resuming(event, session)
    if not event.abilities.names_subagents:
        _find_subagent(event, session)
    if event.kind == REPLY and not event.abilities.marks_second_reply and session.get(_SENT_BACK_KEY):
        event.was_sent_back = True
    event.lacks_start = event.takes_context and not session.get(session.own("started"))
    return event.kind != MESSAGE or bool(notices)


def after_deciding(event: Event, verdict: Verdict, session: Session) -> None:
    if event.takes_context and event.kind != REPLY:
        _change(session, session.own("started"), "1")
    if event.kind == PROMPT and not event.abilities.keeps_context_on_resume:
        key = session.own(_WITH_PROMPTS_KEY)
        given = [hit.entry.id for hit in verdict.hits if hit.outcome == DELIVERED and hit.entry.once]
        _change(session, key, "\n".join([*session.get(key).splitlines(), *given]))
    if verdict.decision == SEND_BACK:
        session.set(_SENT_BACK_KEY, _fingerprint(verdict.reason))
    if event.kind == START and event.agent and verdict.context:
        session.set(session.own("start"), _fingerprint(verdict.context))
    if not event.abilities.names_subagents and event.kind == TOOL and verdict.decision != DENY:
        _note_new_subagent(event, session)
    if event.kind == RESULT and event.call and event.call.keeps_folder:
        _follow_terminal(event, event.call, session)
    _carry_context(event, verdict, session)


def _check_hook_after_calls(stack: Stack, event: Event, notices: Notices) -> None:
    """The host may be running hooks that were registered for another, before they had one after each call."""
    if not event.sender.hears_results(event, stack.main.project):
        loss = "no hook runs after a call here, so path entries and reminders cannot be given."
        notices.add(f"{loss} Run `{event.sender.init_command}`.")


def _forget_after_compaction(event: Event, session: Session) -> None:
    bookmark = session.get(_BOOKMARK_KEY)
    is_compacted, read_to = event.sender.find_compaction(event, int(bookmark) if bookmark.isdecimal() else 0)
    _change(session, _BOOKMARK_KEY, str(read_to or ""))
    if is_compacted:
        session.forget()


def _follow_terminal(event: Event, call: ToolCall, session: Session) -> None:
    """Remember where a command has left its terminal. A `cd` to a folder that is not there has failed."""
    line = Line(f"{call.command}\npwd", event.cwd, call.shell)
    is_known = not line.failure and system.is_folder(line.runs[-1].cwd)
    folder = line.runs[-1].cwd if is_known else event.cwd
    _change(session, _TERMINAL_KEY, system.to_json([event.call_id, event.cwd, folder]))


def _checks_replies(stack: Stack) -> bool:
    return any(tree.table("replies").count("reply") for tree in stack.trees)


def _complete_reply(event: Event, session: Session, notices: Notices) -> None:
    if event.kind == MESSAGE:
        session.set(_MESSAGE_KEY, f"said {event.text}")
    elif event.kind == REPLY and not event.was_sent_back:
        said = session.get(_MESSAGE_KEY)
        text = said.removeprefix("said ") if said else event.sender.read_reply(event)
        event.text = text or ""
        if text is None:
            loss = "the host did not give the agent's reply, so no `replies` entry was tried on its text."
            notices.add(loss, once="no reply")


def _change(session: Session, key: str, value: str) -> None:
    """Set a key only if its value is new, so that an event with no news writes nothing."""
    if session.get(key) != value:
        session.set(key, value)


def _fingerprint(text: str) -> str:
    text = text.strip()
    return f"{len(text)} {system.fingerprint(text)}"


def _length_at_start(fingerprint: str, prompt: str) -> int:
    """Return the length of the text with this fingerprint if the prompt starts with it, and otherwise 0."""
    length = fingerprint.partition(" ")[0]
    return int(length) if length.isdecimal() and _fingerprint(prompt[: int(length)]) == fingerprint else 0


def _is_echo(event: Event, session: Session) -> bool:
    """A host may hand back a send-back's reason as a prompt, or put a subagent's first context before its task."""
    if event.agent:
        event.text = event.text[_length_at_start(session.get(session.own("start")), event.text) :]
        return False
    if _length_at_start(session.get(_SENT_BACK_KEY), event.text.lstrip()):
        return True
    _change(session, _SENT_BACK_KEY, "")
    _change(session, _MESSAGE_KEY, "")
    return False


def _forget_on_resuming(event: Event, session: Session) -> None:
    """Forget all but what came with prompts. A second registration's START must not undo what the first has given."""
    if event.resumes and not session.get(_RESUMED_KEY):
        keys = [_WITH_PROMPTS_KEY, *session.get(session.own(_WITH_PROMPTS_KEY)).splitlines()]
        kept = {key: session.get(session.own(key)) for key in keys}
        session.forget()
        session.update({session.own(key): value for key, value in kept.items()})
    _change(session, _RESUMED_KEY, "1" if event.resumes else "")


def _subagent_of(event: Event) -> str:
    """An id for the subagent that this call runs, or "" if it runs none."""
    if event.call is None or tools.AGENT not in event.call.names:
        return ""
    return f"agent-{system.fingerprint(' '.join(event.call.texts))}"


def _find_subagent(event: Event, session: Session) -> None:
    """The agent waits for a subagent, so the calls between the start of its call and the result are the subagent's."""
    running = session.get(_SUBAGENTS_KEY).split()
    own = _subagent_of(event)
    if event.kind in (PROMPT, REPLY) and not event.agent:
        running = []  # the user may have stopped one, which then has no result
    elif event.kind == RESULT and own in running:
        running.remove(own)
    _change(session, _SUBAGENTS_KEY, " ".join(running))
    is_unnamed_call = event.call is not None and not own and not event.agent
    if running and (is_unnamed_call or (event.kind == START and event.agent)):
        event.agent = session.agent = running[-1]


def _note_new_subagent(event: Event, session: Session) -> None:
    subagent = _subagent_of(event)
    running = session.get(_SUBAGENTS_KEY).split()
    if subagent and subagent not in running:
        session.set(_SUBAGENTS_KEY, " ".join([*running, subagent]))
        caller = session.agent
        session.agent = subagent
        session.forget()  # an earlier subagent may have had the same task
        session.agent = caller


def _within_limit(owed: str) -> str:
    data = owed.encode(errors="replace")
    if len(data) <= limits.CARRIED.most:
        return owed
    ending = f"\n[jit-context] Tell the user: {limits.CARRIED.notice()}"
    return data[: limits.CARRIED.most - len(ending)].decode(errors="ignore") + ending


def _carry_context(event: Event, verdict: Verdict, session: Session) -> None:
    """Notices and warnings that this event cannot take go with the next one that can. Entries are matched anew."""
    key = f"owed {event.agent}"
    owed = [session.get(key)]
    if not event.abilities.can_tell_user and verdict.decision != DENY:
        owed += [f"[jit-context] Tell the user: {system.printable(notice)}" for notice in verdict.for_user]
    if not event.takes_context:
        owed.append(verdict.context)
        verdict.context = ""
    text = _within_limit("\n".join(filter(None, owed)))
    if event.takes_context and event.kind != REPLY:
        verdict.context = "\n\n".join(filter(None, [verdict.context, text]))
        text = ""
    _change(session, key, text)
