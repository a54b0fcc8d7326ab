"""Registering with Copilot CLI, and so with VS Code."""

import json
import shutil
from collections.abc import Iterator

from jit_context import system
from jit_context.hosts import commands
from jit_context.hosts.common_files import USER, read_leniently
from jit_context.hosts.common_setup import HostCheck, Registration, Setup
from jit_context.hosts.copilot import files, wire
from jit_context.hosts.flat_hooks import FlatHooks, check_has_no_matcher
from jit_context.hosts.hook_file import HookFile, Json
from jit_context.model.finding import Finding


def check_switches(registration: Registration) -> Iterator[Finding]:
    for path in files.loaded_files(registration.start) + files.borrowed_files(registration.start):
        # In a file of a `hooks` folder, the switch is for that file alone.
        is_anothers = system.parent(path).endswith("/hooks") and path not in registration.commands
        if read_leniently(path).get("disableAllHooks") and not is_anothers:
            yield Finding("error", "settings", f"{path} switches Copilot's hooks off.", "Remove disableAllHooks.")
    yield from check_has_no_matcher(registration)


def check_trust(registration: Registration) -> Iterator[Finding]:
    """A user's own hooks need no trust."""
    if all(system.relative(path, files.user_folder()) is not None for path in registration.commands):
        return
    if _is_trusted(registration.start):
        yield Finding("ok", "trust", "Copilot CLI trusts this folder.")
        return
    message = "Copilot CLI does not trust this folder, so it skips the project's hooks, under -p without a word."
    has_own = any(system.relative(path, files.user_folder()) is not None for path in registration.commands)
    only_vs_code = shutil.which("code") and not (shutil.which("copilot") or system.exists(files.user_folder()))
    mend = "Start `copilot` here, and trust the folder when it asks."
    yield Finding("warning" if has_own or only_vs_code else "error", "trust", message, mend)


def _is_trusted(folder: str) -> bool:
    if system.getenv("COPILOT_ALLOW_ALL") == "true":
        return True
    config = read_leniently(f"{files.user_folder()}/config.json")
    trusted = config.get("trustedFolders") or config.get("trusted_folders") or []
    return any(system.relative(system.real(folder), system.real(str(name))) is not None for name in trusted)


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
        return {"settings": check_switches, "trust": check_trust}
