"""Finding our commands in a file of hooks. The hook may load this."""

from jit_context import system
from jit_context.hints import Any, Protocol

MARK = ": jit-context-hook;"  # starts each command of ours, and does nothing
TEAM_MARK = ": jit-context-team;"  # starts the committed command that tells teammates to get the hooks

# The scopes of a file of hooks.
LOCAL = "local"  # what plain `jit init` writes, in the project
TEAM = "team"  # committed, where the local one is not
USER = "user"  # for every project


def is_ours(command: str) -> bool:
    """Whether it runs our hook, be it written by us or by hand. The team's line only searches for such text."""
    return TEAM_MARK not in command and (MARK in command or "jit hook" in command)


def commands_in(path: str) -> dict[str, list[str]]:
    """By event, the commands that run our hook.

    An event lists either groups of hooks, or the hooks themselves.
    """
    found: dict[str, list[str]] = {}
    try:
        for event, groups in read_leniently(path)["hooks"].items():
            for group in groups:
                for hook in group.get("hooks", [group]):
                    command = str(hook.get("command"))
                    if is_ours(command):
                        found.setdefault(event, []).append(command)
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}
    return found


def read_leniently(path: str) -> dict[str, Any]:
    """The object in a JSON file that may have comments. It is empty if there is none to be had."""
    text = system.read_text(system.real(path))
    for clean in (str, _without_comments):
        try:
            settings = system.from_json(clean(text))
        except ValueError:
            continue
        return settings if isinstance(settings, dict) else {}
    return {}


def _without_comments(text: str) -> str:
    kept = []
    at = 0
    is_in_string = False
    while at < len(text):
        if not is_in_string and text.startswith(("//", "/*"), at):
            closer = "\n" if text[at + 1] == "/" else "*/"
            end = text.find(closer, at + 2)
            at = len(text) if end < 0 else end + len(closer)
            continue
        length = 2 if text[at] == "\\" else 1
        if text[at] == '"':
            is_in_string = not is_in_string
        kept.append(text[at : at + length])
        at += length
    return "".join(kept)


class Files(Protocol):
    """Where a host keeps its settings. Each `files.py` is a module that fits this."""

    NAME: str
    FOLDER: str  # of its settings in a project, such as ".claude"
    RESULT_EVENT: str  # its name for the event after a call

    def user_folder(self) -> str:
        """Of its settings for every project."""

    def hook_files(self, root: str) -> dict[str, str]:
        """By scope, the files that `jit init` writes for this project."""

    def loaded_files(self, start: str) -> list[str]:
        """Every file that can hold its hooks or switch them off, for a session that starts in this folder."""

    def borrowed_files(self, start: str) -> list[str]:
        """The files of other hosts whose hooks it runs too."""

    def commands_in(self, path: str) -> dict[str, list[str]]:
        """By event, the commands in one such file that run our hook."""
