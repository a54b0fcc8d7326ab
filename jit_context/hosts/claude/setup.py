"""Registering with Claude Code."""

import re

from jit_context import system
from jit_context.hosts import commands
from jit_context.hosts.claude import checks, files, transcripts
from jit_context.hosts.common_files import TEAM_MARK
from jit_context.hosts.common_setup import HostCheck, Setup
from jit_context.hosts.hook_file import Json


def _team_command() -> str:
    """Silent for whoever has the hooks or the plugin."""
    paths = '"$CLAUDE_PROJECT_DIR/.claude/settings.local.json" "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"'
    missing = "this project's rules are not in force for you. Install jit-context (with pipx or uv), then run jit init."
    search = f"grep -qsE 'jit-context-hook|jit hook|\"jit-context@.*true' {paths}"
    return f"{TEAM_MARK} {search} || {commands.tell_user(missing)}"


class ClaudeSetup(Setup):
    files = files
    title = "Claude Code"
    program = "claude"
    transcripts = transcripts
    result_events = ("PostToolUse", "PostToolUseFailure")
    denial_events = ("PermissionDenied",)
    may_hold_paths = True
    team_command = _team_command()

    def has_plugin(self, start: str) -> bool:
        texts = [system.read_text(system.real(path)) for path in files.loaded_files(start)]
        return any(re.search(r'"jit-context@[^"]*"\s*:\s*true', text) for text in texts)

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, _ = super().test_call(folder, command)
        return payload, {"CLAUDE_PROJECT_DIR": folder}

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": checks.check_switches}
