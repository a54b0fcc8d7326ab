"""Where Copilot CLI and VS Code keep their hooks."""

from jit_context import system
from jit_context.hosts import common_files
from jit_context.hosts.checkouts import checkout_top
from jit_context.hosts.common_files import LOCAL, USER

NAME = "copilot"
FOLDER = ".github/hooks"
RESULT_EVENT = "PostToolUse"
commands_in = common_files.commands_in


def user_folder() -> str:
    return system.absolute(system.getenv("COPILOT_HOME") or f"{system.home()}/.copilot")


def hook_files(root: str) -> dict[str, str]:
    """A project's hooks are read from the top of its checkout, wherever a session starts."""
    return {
        LOCAL: f"{checkout_top(root) or root}/{FOLDER}/jit-context.json",
        USER: f"{user_folder()}/hooks/jit-context.json",
    }


def loaded_files(start: str) -> list[str]:
    top = checkout_top(start) or start
    return [
        f"{user_folder()}/config.json",
        f"{user_folder()}/settings.json",
        *_json_files(f"{user_folder()}/hooks"),
        f"{top}/.github/copilot/settings.json",
        f"{top}/.github/copilot/settings.local.json",
        *_json_files(f"{top}/{FOLDER}"),
    ]


def borrowed_files(start: str) -> list[str]:
    top = checkout_top(start) or start
    return [f"{top}/.claude/settings.json", f"{top}/.claude/settings.local.json"]


def _json_files(folder: str) -> list[str]:
    try:
        names = set(system.os.listdir(folder))
    except OSError:
        names = set()
    return [f"{folder}/{name}" for name in sorted(names | {"jit-context.json"}) if name.endswith(".json")]
