"""Registering with Cursor."""

from jit_context.hosts import commands
from jit_context.hosts.common_files import USER
from jit_context.hosts.common_setup import HostCheck, Setup
from jit_context.hosts.cursor import files, wire
from jit_context.hosts.flat_hooks import FlatHooks, check_has_no_matcher
from jit_context.hosts.hook_file import HookFile, Json


class _Hooks(FlatHooks):
    def definition(self, command: str, in_background: bool) -> Json:
        return {"command": command}


class CursorSetup(Setup):
    files = files
    title = "Cursor"
    program = "cursor"
    signs = (".cursorrules",)
    abilities = {title: wire.ABILITIES}
    never_run = (title,)
    caveats = (
        "A tool that fails takes no context, so `field: output` misses it.",
        "Its CLI is reported to send no prompt and no reply under `-p`, so keywords and `replies` do nothing there.",
    )
    lost_when_borrowing = "path entries, reminders and `replies` entries may not arrive"
    # Its CLI is reported to drop the whole file for one name that it does not know.
    events = (
        "sessionStart",
        "beforeSubmitPrompt",
        "preToolUse",
        "postToolUse",
        "postToolUseFailure",
        "afterAgentResponse",
        "stop",
        "preCompact",
    )
    call_event = "preToolUse"
    result_events = ()
    after_registering = "Cursor runs a project's hooks only in a workspace that you trust."

    def open(self, path: str) -> HookFile:
        return _Hooks(path)

    def portable_command(self, scope: str) -> str:
        notice = wire.notice_reply(f"jit-context: {commands.CANNOT_RUN}")
        return commands.guarded("cursor-user" if scope == USER else "cursor", commands.print_json(notice))

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"tool_name": "Shell", "cursor_version": "", "workspace_roots": [folder]}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"matchers": check_has_no_matcher}
