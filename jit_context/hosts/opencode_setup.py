"""Registering with OpenCode, which has no command hooks. We write a plugin that runs ours."""

import json
from collections.abc import Iterator
from pathlib import Path

from jit_context import system, user_files
from jit_context.errors import JitError
from jit_context.hosts import commands
from jit_context.hosts.adapter import Json
from jit_context.hosts.hook_file import HookFile
from jit_context.hosts.opencode import ADAPTER, EVENTS
from jit_context.hosts.our_hooks import MARK, USER
from jit_context.hosts.setup import HostCheck, Registration, Setup
from jit_context.model import limits
from jit_context.model.finding import Finding

_TEMPLATE = Path(__file__).with_name("opencode_plugin.js")
_VIAS = ("opencode-user", "opencode")


def _via_of(command: str) -> str:
    return next((via for via in _VIAS if f"via={via}" in command), "")


def _plugin_text(command: str) -> str:
    text = _TEMPLATE.read_text("utf-8").replace("SECONDS_HERE", str(limits.PLUGIN_TIME.most))
    return text.replace("VIA_HERE", _via_of(command)).replace('"COMMAND_HERE"', json.dumps(command))


class _Plugin:
    """The whole file is ours, and serves every event."""

    def __init__(self, path: str) -> None:
        self.source = user_files.read(path, missing_ok=True)
        self._text = self.source.text

    def put(self, event: str, definition: Json, mark: str = MARK) -> None:
        if self._text.strip() and MARK not in self._text:
            advice = "Move it and try again. It was left as it is."
            raise JitError(f"{self.source.path} is not a plugin that we wrote. {advice}")
        self._text = _plugin_text(definition["command"])

    def remove(self, mark: str = MARK) -> None:
        if mark in self._text:
            self._text = ""

    def content(self) -> bytes | None:
        if self._text == self.source.text:
            return self.source.data if self.source.exists else None
        return self.source.encoded(self._text) if self._text else None


def _check_plugin(registration: Registration) -> Iterator[Finding]:
    for path, events in registration.commands.items():
        if user_files.read(path).text != _plugin_text(events[ADAPTER.RESULT_EVENT][0]):
            message = f"{path} is not as this version writes it, and OpenCode skips a faulty plugin without a word."
            scope = " --user" if path == ADAPTER.hook_files(registration.root)[USER] else ""
            yield Finding("error", "plugin", message, f"Run `{ADAPTER.init_command}{scope}`.")
    if system.getenv("OPENCODE_PURE").lower() in ("1", "true"):
        yield Finding("error", "settings", "OPENCODE_PURE is set, so OpenCode loads no plugin.", "Unset it.")


class OpenCodeSetup(Setup):
    adapter = ADAPTER
    title = "OpenCode"
    program = "opencode"
    signs = (ADAPTER.FOLDER, "opencode.json", "opencode.jsonc")
    abilities = {title: ADAPTER.ABILITIES}
    caveats = (
        "A tool's error, other than a command's failure, reaches no hook, so `field: output` misses it, and it is "
        "not masked.",
        "Under `opencode run`, what the agent says before a call may be taken for its final reply.",
        "`opencode --pure` loads no plugin, so no rule holds.",
    )
    events = EVENTS
    call_event = "tool.execute.before"
    result_events = ()

    def open(self, path: str) -> HookFile:
        return _Plugin(path)

    def portable_command(self, scope: str) -> str:
        via = "opencode-user" if scope == USER else "opencode"
        return commands.guarded(via, commands.tell_user(commands.CANNOT_RUN))

    def words_to_run(self, command: str) -> list[str]:
        """On Windows the plugin starts `jit` itself, with no shell."""
        return ["jit", "hook", f"--via={_via_of(command)}"] if system.WINDOWS else super().words_to_run(command)

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"host": self.name, "hook_event_name": "PreToolUse", "tool_name": "bash"}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"plugin": _check_plugin}


SETUP = OpenCodeSetup()
