"""Where OpenCode keeps its plugins."""

from jit_context import system
from jit_context.hosts.checkouts import checkout_top
from jit_context.hosts.common_files import LOCAL, MARK, USER

NAME = "opencode"
FOLDER = ".opencode"
RESULT_EVENT = "tool.execute.after"
EVENTS = ("chat.message", "tool.execute.before", RESULT_EVENT)

_PLUGIN = "plugins/jit-context.js"
_COMMAND_LINE = "\nconst COMMAND = "


def user_folder() -> str:
    return system.absolute(system.getenv("XDG_CONFIG_HOME") or f"{system.home()}/.config") + "/opencode"


def hook_files(root: str) -> dict[str, str]:
    return {LOCAL: f"{root}/{FOLDER}/{_PLUGIN}", USER: f"{user_folder()}/{_PLUGIN}"}


def loaded_files(start: str) -> list[str]:
    """The user's, then that of each folder from `start` up to the top of the checkout."""
    top = checkout_top(start)
    files = [hook_files(start)[USER]]
    folder = start
    while folder:
        files.append(hook_files(folder)[LOCAL])
        folder = "" if folder == top else system.parent(folder)
    return files


def borrowed_files(start: str) -> list[str]:
    return []


def commands_in(path: str) -> dict[str, list[str]]:
    """Our plugin runs one command for every event."""
    quoted = system.read_text(system.real(path)).partition(_COMMAND_LINE)[2].partition("\n")[0]
    try:
        command = str(system.from_json(quoted))
    except ValueError:
        return {}
    return {event: [command] for event in EVENTS} if MARK in command else {}
