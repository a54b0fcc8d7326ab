"""Registering with Copilot CLI, and so with VS Code."""

import json

from jit_context.hosts import commands
from jit_context.hosts.common_files import USER
from jit_context.hosts.common_setup import HostCheck, Setup
from jit_context.hosts.copilot import checks, files, wire
from jit_context.hosts.flat_hooks import FlatHooks
from jit_context.hosts.hook_file import HookFile, Json

_VIAS = ("copilot-user", "copilot")


class _Hooks(FlatHooks):
    def definition(self, command: str, in_background: bool) -> Json:
        """On Windows the command goes to PowerShell, and one that it could not read would refuse every call."""
        via = next(via for via in _VIAS if f"via={via}" in command)
        message = f"jit-context: {commands.CANNOT_RUN}"
        progress = json.dumps({"type": "progress", "message": message})
        notice = f"if ($env:COPILOT_CLI) {{ '{progress}' }}; '{json.dumps({'systemMessage': message})}'"
        powershell = f"try {{ jit hook --via={via}; if ($LASTEXITCODE) {{ throw }} }} catch {{ {notice} }}; exit 0"
        return {"type": "command", "command": command, "powershell": powershell}


class CopilotSetup(Setup):
    files = files
    title = "Copilot CLI"
    program = "copilot"
    signs = (".github/copilot-instructions.md", ".github/instructions", ".github/copilot")
    abilities = {title: wire.ABILITIES, "VS Code": wire.VS_CODE_ABILITIES}
    never_run = ("VS Code",)
    caveats = (
        "Under `copilot -p` and in the cloud agent, notices are not shown and `mode: ask` refuses.",
        "VS Code promises no exit status, so an `until` command counts unless its output ends with a failing one.",
    )
    lost_when_borrowing = "nothing is given again after compaction"
    events = (*Setup.events, "PreCompact")
    result_events = ("PostToolUse", "PostToolUseFailure")
    after_registering = "Copilot CLI runs a project's hooks only in a folder that you trust."

    def open(self, path: str) -> HookFile:
        return _Hooks(path)

    def portable_command(self, scope: str) -> str:
        """Copilot runs a command once for each file that holds it, so the hook has to tell the two apart."""
        via = "copilot-user" if scope == USER else "copilot"
        return commands.guarded(via, commands.tell_user_of_copilot_too(commands.CANNOT_RUN))

    def shell(self) -> list[str]:
        return ["bash", "-c"]

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, _ = super().test_call(folder, command)
        return payload | {"timestamp": "2000-01-01T00:00:00Z"}, {"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": folder}

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": checks.check_switches, "trust": checks.check_trust}
