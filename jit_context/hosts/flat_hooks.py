"""Editing a file whose events list their hooks directly, with no groups around them."""

from collections.abc import Iterator

from jit_context.hosts.common_files import MARK, read_leniently
from jit_context.hosts.common_setup import Registration
from jit_context.hosts.hook_file import GroupedHooks
from jit_context.model.finding import Finding

_ONLY_A_VERSION = {"version": 1}


class FlatHooks(GroupedHooks):
    """`{"version": 1, "hooks": {EVENT: [HOOK]}}`."""

    def put(self, event: str, command: str, in_background: bool = False, mark: str = MARK) -> None:
        """These hosts run no hook in the background."""
        if "version" not in self.data:
            self.data = _ONLY_A_VERSION | self.data
        hooks = self.data.setdefault("hooks", {}).setdefault(event, [])
        is_ours = [mark in str(hook.get("command")) for hook in hooks]
        place = is_ours.index(True) if any(is_ours) else len(hooks)
        others = [hook for hook in hooks if mark not in str(hook.get("command"))]
        hooks[:] = [*others[:place], self.definition(command, in_background=False), *others[place:]]

    def remove(self, event: str, mark: str = MARK) -> None:
        events = self.data.get("hooks", {})
        others = [hook for hook in events.get(event, []) if mark not in str(hook.get("command"))]
        if others == events.get(event, []):
            return
        events[event] = others
        if not others:
            del events[event]
        if self.data == _ONLY_A_VERSION | {"hooks": {}}:
            self.data = {}


def check_has_no_matcher(registration: Registration) -> Iterator[Finding]:
    """Someone may have edited a hook of ours, so that it sees only some calls."""
    for path, events in registration.commands.items():
        for event in events:
            for hook in read_leniently(path)["hooks"][event]:
                if MARK in str(hook.get("command")) and hook.get("matcher") not in (None, "", "*", ".*"):
                    message = f'In {path}, our hook for {event} has "matcher", so rules do not always hold.'
                    yield Finding("error", "hooks", message, 'Remove "matcher" from it.')
