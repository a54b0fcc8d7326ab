"""`jit allow`: the call that was last refused in a project, and the user's permit for it to run once.

Both are kept in the user's state folder. A call is known by its fingerprint, and is shown without its secrets.
"""

import os
import time

from jit_context import system
from jit_context.checkout import project_of
from jit_context.hints import Any
from jit_context.index.places import cache_path
from jit_context.model import held
from jit_context.model.call import ToolCall
from jit_context.model.event import Event
from jit_context.model.hit import REFUSED
from jit_context.model.verdict import DENY, Verdict
from jit_context.runtime.redacted_call import redacted_call
from jit_context.runtime.stack import Stack

Refusal = dict[str, Any]

ALLOWED_MINUTES = 10


def _refusal_path(project: str) -> str:
    return cache_path(project_of(project), "last-refusal.json")


def _permits_folder() -> str:
    """It has a file for each call that is allowed, and is there only while there is one."""
    return f"{system.state_folder()}/allowed"


def _read(path: str) -> Refusal | None:
    try:
        found = system.from_json(system.read_text(path))
    except ValueError:
        return None
    return found if isinstance(found, dict) and {"call", "rules", "paths", "time"} <= found.keys() else None


def last_refusal(project: str) -> Refusal | None:
    return _read(_refusal_path(project))


def allow(refusal: Refusal) -> None:
    permit = refusal | {"until": time.time() + 60 * ALLOWED_MINUTES}
    system.replace(f"{_permits_folder()}/{system.digest(str(refusal['call']))}", system.to_json(permit).encode())


def allowed_rules(event: Event) -> list[str]:
    """The paths of the rules that the user has overridden for this very call."""
    if event.call is None or not system.exists(_permits_folder()):
        return []
    permit = _read(_permit_path(event, event.call))
    return list(permit["paths"]) if permit and time.time() < permit.get("until", 0) else []


def note_answer(stack: Stack, event: Event, call: ToolCall, verdict: Verdict) -> None:
    """Use up the permit of a call that goes through, or keep a refused call for `jit allow`. Raises OSError."""
    if verdict.decision != DENY and any(hit.held == held.ALLOWED for hit in verdict.hits):
        _use_up(_permit_path(event, call))
    refusing = [hit for hit in verdict.hits if hit.outcome == REFUSED and not hit.shadow]
    if all(hit.is_once for hit in refusing):
        return
    refusal = {
        "time": time.time(),
        "call": _fingerprint(event, call),
        "tool": call.tool,
        "shown": redacted_call(call, event.cwd),
        "cwd": event.cwd,
        "rules": [[hit.tree.prefix, hit.entry.file] for hit in refusing],
        "paths": [hit.path for hit in verdict.hits if hit in refusing or hit.held == held.ALLOWED],
    }
    # A user's terminal is in the project where the session started, or in the one where the agent is now.
    for path in {_refusal_path(top) for top in {stack.top, stack.starting_top}}:
        _overwrite(path, system.to_json(refusal).encode())


def _fingerprint(event: Event, call: ToolCall) -> str:
    arguments = sorted(call.arguments, key=lambda argument: argument[0])
    return system.fingerprint(system.to_json([call.tool, event.cwd, call.command, arguments]))


def _permit_path(event: Event, call: ToolCall) -> str:
    return f"{_permits_folder()}/{system.digest(_fingerprint(event, call))}"


def _use_up(path: str) -> None:
    """Permits that have expired go with it."""
    folder = _permits_folder()
    paths = [f"{folder}/{name}" for name in os.listdir(folder)]
    spent = [one for one in paths if one == path or (_read(one) or {}).get("until", 0) < time.time()]
    for one in spent:
        os.unlink(one)
    if spent == paths:
        os.rmdir(folder)


def _overwrite(path: str, data: bytes) -> None:
    """The file is written in place, because some file systems wait for the disk when one is renamed over another."""
    descriptor = system.create_file(path, os.O_WRONLY)
    try:
        os.write(descriptor, data)
        os.ftruncate(descriptor, len(data))
    finally:
        os.close(descriptor)
