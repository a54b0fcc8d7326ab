"""Registering with Cursor."""

from jit_context.hosts import commands
from jit_context.hosts.adapter import Json
from jit_context.hosts.cursor import ADAPTER, ASKING_ABILITIES, BEFORE_MCP, BEFORE_SHELL, notice_reply
from jit_context.hosts.hook_file import FlatHooks
from jit_context.hosts.our_hooks import USER
from jit_context.hosts.setup import Setup, powershell_or


class CursorSetup(Setup):
    adapter = ADAPTER
    title = "Cursor"
    program = "cursor"
    signs = (ADAPTER.FOLDER, ".cursorrules")
    abilities = {title: ASKING_ABILITIES}
    never_run = (title,)
    caveats = (
        "It can ask only about a command or an MCP call. On any other call `mode: ask` refuses, and points to "
        "`jit allow`.",
        "It names an MCP tool's server only before the call. So a reminder on `mcp__SERVER__TOOL` comes for that tool "
        "of any server.",
        "Its CLI is reported to send no prompt and no reply under `-p`, so keywords and `replies` do nothing there.",
    )
    lost_when_borrowing = "`mode: ask` refuses, `replies` entries may not arrive, and on Windows no rule holds"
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
    extra_events = (BEFORE_SHELL, BEFORE_MCP)
    file_shape = FlatHooks
    after_registering = "Cursor runs a project's hooks only in a workspace that you trust."

    def portable_command(self, scope: str) -> str:
        notice = notice_reply(f"jit-context: {commands.CANNOT_RUN}")
        return commands.guarded_for_both_shells("cursor-user" if scope == USER else "cursor", notice)

    def definition(self, command: str, scope: str) -> Json:
        return {"command": command}

    def shell(self) -> list[str]:
        return powershell_or("sh", "-c")

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"tool_name": "Shell", "cursor_version": "", "workspace_roots": [folder]}, variables


SETUP = CursorSetup()
