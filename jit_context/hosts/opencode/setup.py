"""Registering with OpenCode, which has no command hooks. We write a plugin that runs ours."""

import json
from collections.abc import Iterator
from pathlib import Path

from jit_context import system
from jit_context.errors import JitError
from jit_context.hosts import commands
from jit_context.hosts.common_files import MARK, USER
from jit_context.hosts.common_setup import HostCheck, Registration, Setup
from jit_context.hosts.hook_file import HookFile, Json, write_whole
from jit_context.hosts.opencode import files, wire
from jit_context.model import limits
from jit_context.model.finding import Finding

_TEMPLATE = Path(__file__).with_name("plugin.js")
_VIAS = ("opencode-user", "opencode")


def _plugin_text(command: str) -> str:
    via = next((via for via in _VIAS if f"via={via}" in command), "")
    text = _TEMPLATE.read_text("utf-8").replace("SECONDS_HERE", str(limits.PLUGIN_TIME.most))
    return text.replace("VIA_HERE", via).replace('"COMMAND_HERE"', json.dumps(command))


def _read(path: Path) -> str:
    """With the line ends that we write, whatever git has made of them."""
    return path.read_text("utf-8-sig", errors="replace") if path.exists() else ""


class _Plugin:
    """The whole file is ours, and serves every event."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        try:
            self._saved = self._text = _read(self.path)
        except OSError as error:
            raise JitError(f"{path} cannot be read ({error.strerror}). It was left as it is.") from error
        self._is_anothers = bool(self._saved.strip()) and MARK not in self._saved

    def put(self, event: str, command: str, in_background: bool = False, mark: str = MARK) -> None:
        if self._is_anothers:
            raise JitError(f"{self.path} is not a plugin that we wrote. Move it and try again. It was left as it is.")
        self._text = _plugin_text(command)

    def remove(self, event: str, mark: str = MARK) -> None:
        if MARK in self._text:
            self._text = ""

    def save(self) -> bool:
        if self._text == self._saved:
            return False
        if self._text:
            write_whole(self.path, self._text)
        else:
            self.path.unlink()
        self._saved = self._text
        return True


def _check_plugin(registration: Registration) -> Iterator[Finding]:
    for path, events in registration.commands.items():
        if _read(Path(path)) != _plugin_text(events[files.RESULT_EVENT][0]):
            message = f"{path} is not as this version writes it, and OpenCode skips a faulty plugin without a word."
            scope = " --user" if path == files.hook_files(registration.root)[USER] else ""
            yield Finding("error", "plugin", message, f"Run `jit init --host opencode{scope}`.")
    if system.getenv("OPENCODE_PURE").lower() in ("1", "true"):
        yield Finding("error", "settings", "OPENCODE_PURE is set, so OpenCode loads no plugin.", "Unset it.")


class OpenCodeSetup(Setup):
    files = files
    title = "OpenCode"
    program = "opencode"
    signs = ("opencode.json", "opencode.jsonc")
    abilities = {title: wire.ABILITIES}
    caveats = (
        "A tool's error, other than a command's failure, takes no context, so `field: output` misses it.",
        "Under `opencode run`, what the agent says before a call may be taken for its final reply.",
        "`opencode --pure` loads no plugin, so no rule holds.",
    )
    events = files.EVENTS
    call_event = "tool.execute.before"
    result_events = ()

    def open(self, path: str) -> HookFile:
        return _Plugin(path)

    def portable_command(self, scope: str) -> str:
        via = "opencode-user" if scope == USER else "opencode"
        return commands.guarded(via, commands.tell_user(commands.CANNOT_RUN))

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"host": self.name, "hook_event_name": "PreToolUse", "tool_name": "bash"}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"plugin": _check_plugin}
