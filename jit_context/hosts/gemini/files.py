"""Where Gemini CLI keeps its settings."""

import sys

from jit_context import system
from jit_context.hosts import common_files
from jit_context.hosts.common_files import LOCAL, USER

NAME = "gemini"
FOLDER = ".gemini"
RESULT_EVENT = "AfterTool"
commands_in = common_files.commands_in

_SYSTEM_FOLDERS = {"darwin": "/Library/Application Support/GeminiCli", "win32": "C:/ProgramData/gemini-cli"}


def user_folder() -> str:
    return system.absolute(".gemini", system.absolute(system.getenv("GEMINI_CLI_HOME") or system.home()))


def hook_files(root: str) -> dict[str, str]:
    return {LOCAL: f"{root}/.gemini/settings.json", USER: f"{user_folder()}/settings.json"}


def loaded_files(start: str) -> list[str]:
    """A later file overrides an earlier one. No folder above `start` counts."""
    own = hook_files(start)
    managed = f"{_SYSTEM_FOLDERS.get(sys.platform, '/etc/gemini-cli')}/settings.json"
    return list(dict.fromkeys([own[USER], own[LOCAL], system.getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or managed]))


def borrowed_files(start: str) -> list[str]:
    return []
