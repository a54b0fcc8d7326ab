"""Registering with Codex."""

from jit_context.hosts import commands
from jit_context.hosts.codex import checks, files, shells, transcripts, trust, wire
from jit_context.hosts.common_checks import check_not_narrowed
from jit_context.hosts.common_files import USER
from jit_context.hosts.common_setup import HostCheck, Setup
from jit_context.hosts.hook_file import Json


class CodexSetup(Setup):
    files = files
    title = "Codex"
    program = "codex"
    transcripts = transcripts
    abilities = {title: wire.ABILITIES}
    caveats = (
        "Only its transcript tells that a command failed. With none, an `until` command counts.",
        "What the agent types into a shell that is already open, by `write_stdin`, reaches no hook, so no rule "
        "sees it.",
    )
    after_registering = (
        "Codex skips a hook that you have not trusted, without a word. Start `codex` here, "
        "trust the project and its hooks when it asks, then run `jit doctor` to be sure."
    )

    def events_for(self, scope: str) -> tuple[str, ...]:
        """PowerShell cannot run the project's file, to which the events after a call are otherwise added."""
        return self.events + self.result_events if scope == USER and shells.is_powershell() else self.events

    def portable_command(self, scope: str) -> str:
        """Codex runs a command once for each file that holds it, so the hook has to tell the two apart."""
        if scope != USER:
            return commands.portable("settings")
        return shells.POWERSHELL_COMMAND if shells.is_powershell() else commands.portable("user")

    def has_plugin(self, start: str) -> bool:
        return checks.has_plugin()

    def shell(self) -> list[str]:
        return shells.hook_shell()

    def shell_advice(self) -> str:
        if not shells.is_powershell():
            return ""
        return "Run `jit init --host codex --user`. The project's hooks are for a POSIX shell, and yours is PowerShell."

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"turn_id": "doctor"}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": checks.check_settings, "matchers": check_not_narrowed, "trust": trust.check_trust}
