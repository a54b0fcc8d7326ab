"""Find our hooks in a host's settings. The hook may load this."""

from jit_context import system
from jit_context.hints import Any

MARK = ": jit-context-hook;"  # starts each command of ours, and does nothing
TEAM_MARK = ": jit-context-team;"  # starts the committed command that tells teammates to get the hooks

# The scopes of a file of hooks.
LOCAL = "local"  # what plain `jit init` writes, in the project
TEAM = "team"  # committed, where the local one is not
USER = "user"  # for every project


def is_ours(command: str) -> bool:
    """Whether it runs our hook, be it written by us or by hand. The team's line only searches for such text."""
    return TEAM_MARK not in command and (MARK in command or "jit hook" in command)


class OurHook:
    """A hook that runs our program, or the team's line."""

    def __init__(
        self, event: str, definition: dict[str, Any], matcher: object = None, keys: tuple[str | int, ...] = ()
    ) -> None:
        self.event = event
        self.definition = definition
        self.matcher = matcher
        self.keys = keys  # those that lead to it from the top of the file
        self.command = str(definition.get("command"))
        self.is_team_line = TEAM_MARK in self.command


def hooks_in(settings: object) -> list[OurHook]:
    """An event lists either groups of hooks, or the hooks themselves."""
    events = settings.get("hooks") if isinstance(settings, dict) else None
    hooks = []
    for event, groups in events.items() if isinstance(events, dict) else ():
        for place, group in _objects_in(groups):
            keys = ("hooks", event, place)
            if "hooks" not in group:
                hooks.append(OurHook(event, group, group.get("matcher"), keys))
            for number, hook in _objects_in(group.get("hooks")):
                hooks.append(OurHook(event, hook, group.get("matcher"), (*keys, "hooks", number)))
    return [hook for hook in hooks if hook.is_team_line or is_ours(hook.command)]


def _objects_in(items: object) -> list[tuple[int, dict[str, Any]]]:
    """Return each object of a list, after its place there."""
    if not isinstance(items, list):
        return []
    return [(place, item) for place, item in enumerate(items) if isinstance(item, dict)]


def read_leniently(path: str) -> dict[str, Any]:
    """Return the object in a JSON file, which may have comments. It is empty if there is none to be had."""
    text = "" if path.endswith(".toml") else system.read_text(system.real(path))
    try:
        settings = system.from_json(text or "{}")
    except ValueError:
        settings = _read_unusual(path)
    return settings if isinstance(settings, dict) else {}


def _read_unusual(path: str) -> object:
    """Comments and other encodings than UTF-8 need modules that the hook does not otherwise load."""
    system.load_libraries()
    from jit_context import user_files
    from jit_context.hosts.json_text import without_comments

    try:
        return system.from_json(without_comments(user_files.text_or_empty(path)))
    except ValueError:
        return None
