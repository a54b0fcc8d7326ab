"""Read one payload, answer it, and exit 0 whatever happens."""

from __future__ import annotations

import os
import sys

from jit_context import system
from jit_context.hints import TYPE_CHECKING, Any, Callable
from jit_context.hook.live_event import LiveEvent
from jit_context.hosts import registry
from jit_context.hosts.registry import GetEnv
from jit_context.model import limits
from jit_context.model.event import PARTS, TOOL
from jit_context.model.hit import DELIVERED, SENT_BACK
from jit_context.model.verdict import ASK_USER, DENY, SEND_BACK, Verdict

if TYPE_CHECKING:
    from jit_context.judge.semantic.models import Models

Chores = list[Callable[[], None]]  # work that can wait until the reply is out

_VIA = "--via="
_ATTEMPT = "--attempt="  # names a call that was put to a helper first
_MOST_PICKS_NAMED = 8
_BYTES_OF_FIRST_FIELDS = 4000
_PAYLOAD_LOST = "the hook was killed or ran out of memory, so no rule was checked on this call."


def main(arguments: list[str], last_chore: Callable[[], None] = lambda: None) -> None:
    chores: Chores = []
    try:
        with open(1, "wb", closefd=False) as output:
            output.write(_read_and_answer(arguments, chores).encode(errors="replace"))
        # Only now that the reply is out, so that nothing which goes wrong here can cost it.
        for chore in [*chores, _start_helper, last_chore]:
            try:
                chore()
            except OSError:
                pass
    finally:
        os._exit(0)  # tidying up would take longer than the work, and a stalled request is not waited for


def _read_and_answer(arguments: list[str], chores: Chores) -> str:
    try:
        if os.isatty(0):
            return _only_say("`jit hook` reads a host's JSON from stdin. To try an entry, use `jit dry-run`.")
        data = sys.stdin.buffer.read(limits.PAYLOAD.most + 1)
        if not data and system.getenv("JIT_STDIN_IS_SPENT"):
            return _only_say(_PAYLOAD_LOST)
        return answer(data, arguments, system.getenv, chores=chores)
    except BaseException as error:
        return _only_say(_failure(error))


def _start_helper(at_once: bool = False) -> None:
    """`warm/call.sh` names the host if no helper answered."""
    if host := system.getenv("JIT_WARM_HOST"):
        from jit_context.runtime.warm_folder import start_helper

        start_helper(host, at_once)


def answer(
    data: bytes,
    arguments: list[str],
    getenv: GetEnv,
    may_raise: bool = False,
    models: Models | None = None,
    chores: Chores | None = None,
) -> str:
    """What to print for one payload.

    A helper has a failure raised, so that a fresh process can try again. It gives the same `models` each time.
    Work that can wait is added to `chores`.
    """
    unknown = [word for word in arguments if word not in PARTS and not word.startswith((_VIA, _ATTEMPT))]
    if unknown:
        return _only_say(f"`jit hook` takes prompt, path or tool, not {unknown[0]}. No rule was checked.")
    if len(data) > limits.PAYLOAD.most:
        return _answer_unread(data, getenv)
    if not data.strip():
        return ""
    try:
        payload = system.from_json(data.decode(errors="replace"))
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        return _only_say("the host's message is not a JSON object, so no rule was checked.")

    adapter = registry.adapter_for(payload, getenv)
    try:
        event = adapter.read_event(payload, getenv)
        if event is None:
            return ""
        event.parts = tuple(word for word in arguments if word in PARTS) or PARTS
        attempt = _value_of(_ATTEMPT, arguments)
        # A shell drops the line end of what it passes to a helper, and duplicates are known by their payload.
        live = LiveEvent(event, _registration(arguments, event.starts_session), attempt, models)
        verdict = live.answer(data.rstrip())
        if chores is None:
            live.write_log()
        else:
            chores.append(live.write_log)
        if event.starts_session and chores is not None:
            chores.append(lambda: _start_helper(at_once=True))
        if not live.is_duplicate and getenv("JIT_SHOW_PICKS") != "0":
            verdict.for_user[:0] = _picks(verdict)
        return adapter.write_reply(event, verdict)
    except Exception as error:
        if may_raise:
            raise
        return adapter.write_notices([_failure(error)])


def _answer_unread(data: bytes, getenv: GetEnv) -> str:
    """A payload past the limit is not read. If its first fields show that it is a call, the user is asked."""
    payload = _first_fields(data)
    adapter = registry.adapter_for(payload, getenv)
    event = adapter.read_event(payload, getenv) if payload else None
    if event is None or event.kind != TOOL:
        return adapter.write_notices([limits.PAYLOAD.notice()])
    verdict = Verdict()
    verdict.decision = ASK_USER if event.abilities.can_ask else DENY
    verdict.reason = f"[jit-context] {limits.PAYLOAD.notice()} Do this in smaller steps."
    verdict.for_user.append(limits.PAYLOAD.notice())
    return adapter.write_reply(event, verdict)


def _first_fields(data: bytes) -> dict[str, Any]:
    """The fields that end within the payload's first few thousand bytes."""
    head = data[:_BYTES_OF_FIRST_FIELDS].decode(errors="replace")
    while head := head.rpartition(",")[0]:
        try:
            fields = system.from_json(head + "}")
        except ValueError:
            continue
        return fields if isinstance(fields, dict) else {}
    return {}


def _value_of(option: str, arguments: list[str]) -> str:
    return next((word.removeprefix(option) for word in arguments if word.startswith(option)), "")


def _registration(arguments: list[str], starts_session: bool) -> str:
    """A portable command reads the recorded launcher, which this keeps up to date."""
    via = _value_of(_VIA, arguments)
    had_to_search_for_jit = not sys.flags.no_site
    may_be_an_older_record = starts_session and not system.getenv("JIT_WARM_HOST")  # which asks for no helper
    if via and (had_to_search_for_jit or may_be_an_older_record):
        from jit_context.install.commands import record_launcher

        record_launcher()
    return via or "settings"


def _picks(verdict: Verdict) -> list[str]:
    """A line that tells the user what the agent was given."""
    hits = verdict.hits + verdict.for_subagent
    given = [hit for hit in hits if hit.outcome in (DELIVERED, SENT_BACK) and not hit.shadow]
    if not given:
        return []
    names = []
    for hit in given[:_MOST_PICKS_NAMED]:
        name = hit.entry.file.rpartition("/")[2]
        names.append(name if hit.score is None else f"{name} {hit.score:.2f}")
    more = f" and {len(given) - len(names)} more" if len(given) > len(names) else ""
    verb = "sent the reply back for" if verdict.decision == SEND_BACK else "delivered"
    return [f"{verb} {', '.join(names)}{more}"]


def _failure(error: BaseException) -> str:
    return f"the hook failed, so no rule was checked ({type(error).__name__}: {str(error)[:200]}). Run `jit doctor`."


def _only_say(notice: str) -> str:
    """For when there is no payload to tell the host by."""
    return registry.adapter_for({}, system.getenv).write_notices([notice])
