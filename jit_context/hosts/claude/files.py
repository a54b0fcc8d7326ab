"""Where Claude Code keeps its settings."""

import sys

from jit_context import system
from jit_context.hosts import common_files
from jit_context.hosts.checkouts import repository_top
from jit_context.hosts.common_files import LOCAL, TEAM, USER

NAME = "claude"
FOLDER = ".claude"
RESULT_EVENT = "PostToolUse"
commands_in = common_files.commands_in

_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}


def user_folder() -> str:
    return system.absolute(system.getenv("CLAUDE_CONFIG_DIR") or f"{system.home()}/.claude")


def hook_files(root: str) -> dict[str, str]:
    return {
        LOCAL: f"{root}/.claude/settings.local.json",
        TEAM: f"{root}/.claude/settings.json",
        USER: f"{user_folder()}/settings.json",
    }


def loaded_files(start: str) -> list[str]:
    """A later file overrides an earlier one. Of the folders above `start`, only the repository's top counts."""
    own = hook_files(start)
    shared_local = hook_files(repository_top(start) or start)[LOCAL]
    return list(dict.fromkeys([own[USER], own[TEAM], own[LOCAL], shared_local, *managed_files()]))


def managed_files() -> list[str]:
    """What an administrator has set for this machine."""
    folder = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")
    try:
        names = sorted(system.os.listdir(f"{folder}/managed-settings.d"))
    except OSError:
        names = []
    added = [f"{folder}/managed-settings.d/{name}" for name in names if name.endswith(".json") and name[0] != "."]
    return [f"{folder}/managed-settings.json", *added]
