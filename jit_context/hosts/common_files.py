"""Finding our commands in a file of hooks. The hook may load this."""

from jit_context import system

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
        for event, groups in system.from_json(system.read_text(system.real(path)))["hooks"].items():
            for group in groups:
                for hook in group.get("hooks", [group]):
                    command = str(hook.get("command"))
                    if is_ours(command):
                        found.setdefault(event, []).append(command)
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}
    return found
