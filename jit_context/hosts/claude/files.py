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


def borrowed_files(start: str) -> list[str]:
    return []


def managed_files() -> list[str]:
    """What an administrator has set: for this machine, and for the organisation, as last fetched."""
    usual = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")
    files = []
    for folder in filter(None, [usual, system.getenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH")]):
        files += [f"{folder}/managed-settings.json", *_json_files(f"{folder}/managed-settings.d")]
    return [*files, f"{user_folder()}/remote-settings.json"]


def _json_files(folder: str) -> list[str]:
    try:
        names = sorted(system.os.listdir(folder))
    except OSError:
        return []
    return [f"{folder}/{name}" for name in names if name.endswith(".json") and not name.startswith(".")]
