"""Checks for `jit doctor` that hold for each host whose hooks are in groups, as Claude Code's are."""

from collections.abc import Iterator

from jit_context.hosts.common_setup import Registration, Setup
from jit_context.hosts.hook_file import GroupedHooks, Json
from jit_context.model.finding import Finding


def check_not_narrowed(registration: Registration) -> Iterator[Finding]:
    """Someone may have edited a hook of ours, so that it sees only some calls, or cannot refuse."""
    for path in registration.commands:
        file = GroupedHooks(path)
        for event in Setup.events:
            for group, hook in file.marked(event):
                if key := _narrowing_key(group, hook):
                    message = f'In {path}, our hook for {event} has "{key}", so rules do not always hold.'
                    yield Finding("error", "hooks", message, f'Remove "{key}" from it.')


def _narrowing_key(group: Json, hook: Json) -> str:
    if group.get("matcher") not in (None, "", "*", ".*"):
        return "matcher"
    seconds = hook.get("timeout")
    if isinstance(seconds, int | float) and seconds < 1:
        return "timeout"
    return next((key for key in ("if", "async") if hook.get(key)), "")
