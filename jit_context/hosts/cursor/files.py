"""Where Cursor keeps its hooks."""

from jit_context import system
from jit_context.hosts import common_files
from jit_context.hosts.common_files import LOCAL, USER

NAME = "cursor"
FOLDER = ".cursor"
RESULT_EVENT = "postToolUse"
commands_in = common_files.commands_in


def user_folder() -> str:
    return f"{system.home()}/.cursor"


def hook_files(root: str) -> dict[str, str]:
    return {LOCAL: f"{root}/.cursor/hooks.json", USER: f"{user_folder()}/hooks.json"}


def loaded_files(start: str) -> list[str]:
    """`start` is the folder that is open in Cursor."""
    return list(dict.fromkeys(hook_files(start).values()))


def borrowed_files(start: str) -> list[str]:
    project = f"{start}/.claude"
    return [f"{system.home()}/.claude/settings.json", f"{project}/settings.json", f"{project}/settings.local.json"]
