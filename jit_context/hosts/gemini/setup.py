"""Registering with Gemini CLI."""

from jit_context.hosts import commands
from jit_context.hosts.common_setup import HostCheck, Setup
from jit_context.hosts.gemini import checks, files, wire
from jit_context.hosts.hook_file import GroupedHooks, HookFile, Json


class _Hooks(GroupedHooks):
    def definition(self, command: str, in_background: bool) -> Json:
        """Without a name, the whole command is printed beside each notice."""
        return {"name": checks.HOOK_NAME, "type": "command", "command": command}


class GeminiSetup(Setup):
    files = files
    title = "Gemini CLI"
    program = "gemini"
    signs = ("GEMINI.md",)
    abilities = {title: wire.ABILITIES}
    caveats = (
        "The agent sees `<` and `>` in an entry as `&lt;` and `&gt;`.",
        "On resuming a `gemini -p` session, it drops the first prompt if `always` entries came with it.",
        "A tool's error, other than a command's failure, takes no context, so `field: output` misses it.",
    )
    events = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")
    call_event = "BeforeTool"
    result_events = ()
    after_registering = "Gemini CLI runs a project's hooks only in a folder that you trust, and only if started in it."

    def open(self, path: str) -> HookFile:
        return _Hooks(path)

    def portable_command(self, scope: str) -> str:
        """One text for both scopes, which Gemini CLI then runs once."""
        return commands.guarded(self.name, commands.tell_user(commands.CANNOT_RUN))

    def shell(self) -> list[str]:
        return ["bash", "-c"]

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"tool_name": "run_shell_command"}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": checks.check_switches, "matchers": checks.check_matchers, "trust": checks.check_trust}
