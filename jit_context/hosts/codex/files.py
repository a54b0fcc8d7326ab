"""Where Codex keeps its settings."""

from jit_context import system
from jit_context.checkout import main_checkout
from jit_context.hosts import common_files
from jit_context.hosts.checkouts import checkout_top
from jit_context.hosts.common_files import LOCAL, USER

NAME = "codex"
FOLDER = ".codex"
RESULT_EVENT = "PostToolUse"
commands_in = common_files.commands_in

REQUIREMENTS = "/etc/codex/requirements.toml"  # what an administrator has set


def user_folder() -> str:
    return system.absolute(system.getenv("CODEX_HOME") or f"{system.home()}/.codex")


def hook_files(root: str) -> dict[str, str]:
    return {LOCAL: f"{_in_main_checkout(root)}/.codex/hooks.json", USER: f"{user_folder()}/hooks.json"}


def loaded_files(start: str) -> list[str]:
    """The machine's, the user's, then those of each folder from the top of the checkout down to `start`."""
    top = checkout_top(start) or start
    folders = [start]
    while folders[0] != top:
        folders.insert(0, system.parent(folders[0]))
    files = [REQUIREMENTS, "/etc/codex/config.toml", f"{user_folder()}/config.toml", f"{user_folder()}/hooks.json"]
    for folder in folders:
        files += [f"{folder}/.codex/config.toml", hook_files(folder)[LOCAL]]
    return list(dict.fromkeys([*files, "/etc/codex/managed_config.toml"]))


def borrowed_files(start: str) -> list[str]:
    return []


def _in_main_checkout(folder: str) -> str:
    """A linked worktree uses the hooks of the checkout that it was made from."""
    top = checkout_top(folder)
    main = top and main_checkout(top)
    return main + folder[len(top) :] if main else folder
