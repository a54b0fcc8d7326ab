"""Registering with Copilot CLI, and so with VS Code."""

import json
import shutil
from collections.abc import Iterator

from jit_context import system
from jit_context.hosts import commands
from jit_context.hosts.adapter import Json
from jit_context.hosts.copilot import ADAPTER
from jit_context.hosts.hook_file import FlatHooks
from jit_context.hosts.our_hooks import USER, read_leniently
from jit_context.hosts.setup import HostCheck, Registration, Setup, powershell_or
from jit_context.model.finding import Finding


def check_switches(registration: Registration) -> Iterator[Finding]:
    for path in ADAPTER.loaded_files(registration.start) + ADAPTER.borrowed_files(registration.start):
        # In a file of a `hooks` folder, the switch is for that file alone.
        is_anothers = system.parent(path).endswith("/hooks") and path not in registration.commands
        if read_leniently(path).get("disableAllHooks") and not is_anothers:
            yield Finding("error", "settings", f"{path} switches Copilot's hooks off.", "Remove disableAllHooks.")


def check_trust(registration: Registration) -> Iterator[Finding]:
    """A user's own hooks need no trust."""
    if all(system.relative(path, ADAPTER.user_folder()) is not None for path in registration.commands):
        return
    if _is_trusted(registration.start):
        yield Finding("ok", "trust", "Copilot CLI trusts this folder.")
        return
    message = "Copilot CLI does not trust this folder, so it skips the project's hooks, under -p without a word."
    has_own = any(system.relative(path, ADAPTER.user_folder()) is not None for path in registration.commands)
    only_vs_code = shutil.which("code") and not (shutil.which("copilot") or system.exists(ADAPTER.user_folder()))
    mend = "Start `copilot` here, and trust the folder when it asks."
    yield Finding("warning" if has_own or only_vs_code else "error", "trust", message, mend)


def _is_trusted(folder: str) -> bool:
    if system.getenv("COPILOT_ALLOW_ALL") == "true":
        return True
    config = read_leniently(f"{ADAPTER.user_folder()}/config.json")
    trusted = config.get("trustedFolders") or config.get("trusted_folders") or []
    return any(system.relative(system.real(folder), system.real(str(name))) is not None for name in trusted)


def _via(scope: str) -> str:
    """Copilot runs a command once for each file that holds it, so the hook has to tell the two apart."""
    return "copilot-user" if scope == USER else "copilot"


class CopilotSetup(Setup):
    adapter = ADAPTER
    title = "Copilot CLI"
    program = "copilot"
    signs = (ADAPTER.FOLDER, ".github/copilot-instructions.md", ".github/instructions", ".github/copilot")
    abilities = {title: ADAPTER.ABILITIES, "VS Code": ADAPTER.VS_CODE_ABILITIES}
    never_run = ("VS Code",)
    caveats = (
        "A tool's error, other than a command's failure, cannot be masked.",
        "Under `copilot -p` and in the cloud agent, notices are not shown and `mode: ask` refuses.",
        "VS Code promises no exit status, so an `until` command counts unless its output ends with a failing one.",
        "In VS Code, a `cd` of the agent's is followed from call to call, but not one that you type yourself.",
    )
    lost_when_borrowing = "nothing is given again after compaction"
    events = (*Setup.events, "PreCompact")
    result_events = ("PostToolUse", "PostToolUseFailure")
    file_shape = FlatHooks
    after_registering = "Copilot CLI runs a project's hooks only in a folder that you trust."

    def portable_command(self, scope: str) -> str:
        return commands.guarded(_via(scope), commands.tell_user_of_copilot_too(commands.CANNOT_RUN))

    def definition(self, command: str, scope: str) -> Json:
        """On Windows the command goes to PowerShell, and one that it could not read would refuse every call."""
        message = f"jit-context: {commands.CANNOT_RUN}"
        progress = json.dumps({"type": "progress", "message": message})
        notice = f"if ($env:COPILOT_CLI) {{ '{progress}' }}; '{json.dumps({'systemMessage': message})}'"
        for_windows = commands.guarded_for_powershell(_via(scope), notice)
        return super().definition(command, scope) | {ADAPTER.WINDOWS_KEY: for_windows}

    def shell(self) -> list[str]:
        return powershell_or("bash", "-c")

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, _ = super().test_call(folder, command)
        return payload | {"timestamp": "2000-01-01T00:00:00Z"}, {"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": folder}

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": check_switches, "trust": check_trust}


SETUP = CopilotSetup()
