"""Registering with Claude Code."""

import shutil

from jit_context.hosts import commands
from jit_context.hosts.claude import checks, files, transcripts
from jit_context.hosts.common_checks import check_not_narrowed
from jit_context.hosts.common_files import TEAM_MARK
from jit_context.hosts.common_setup import HostCheck, Setup
from jit_context.hosts.hook_file import Json
from jit_context.model.event import Abilities


def _search_settings(quoted_pattern: str) -> str:
    """A shell command that finds the pattern in any of a user's own files that Claude Code loads."""
    search = f"grep -qsE {quoted_pattern}"
    usual = '"$CLAUDE_PROJECT_DIR/.claude/settings.local.json" "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"'
    git_folder = '$(git -C "$CLAUDE_PROJECT_DIR" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)'
    return f'{search} {usual} || {search} "{git_folder}/../.claude/settings.local.json"'


class ClaudeSetup(Setup):
    files = files
    title = "Claude Code"
    program = "claude"
    transcripts = transcripts
    abilities = {title: Abilities()}
    events = (*Setup.events, "PreSkillShellCommand")
    added_events = {"PreSkillShellCommand": "the commands that a skill runs as it loads"}
    result_events = ("PostToolUse", "PostToolUseFailure")
    denial_events = ("PermissionDenied",)
    may_hold_paths = True

    def team_command(self, install_command: str = "") -> str:
        """Silent for whoever has the hooks or the plugin."""
        hooks, plugin = "jit-context-hook|jit hook", '"jit-context@.*true'
        if install_command:
            # A plugin without the program speaks for itself, but does not know the team's command.
            choose = f"ours='{hooks}'; {commands.IS_INSTALLED} && ours='{hooks}|{plugin}';"
            is_set_up = f"{choose} " + _search_settings('"$ours"')
        else:
            is_set_up = _search_settings(f"'{hooks}|{plugin}'")
        return f"{TEAM_MARK} {is_set_up} || {commands.tell_teammate(install_command)}"

    def is_in_use(self, root: str) -> bool:
        """Every project with a tree has a `.claude` folder, so that is no sign."""
        return transcripts.folders()[0].is_dir() or bool(shutil.which(self.program))

    def has_plugin(self, start: str) -> bool:
        return bool(checks.enabled_plugins(files.loaded_files(start)))

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, _ = super().test_call(folder, command)
        return payload, {"CLAUDE_PROJECT_DIR": folder}

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": checks.check_settings, "matchers": check_not_narrowed, "plugin": checks.check_plugin}
