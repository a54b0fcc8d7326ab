"""Where the user's Jev settings are, and the modes that they may name."""

import os

from jit_context import system

MODES = ("off", "shadow", "enforce")  # from the least that Jev may do to the most


def config_path() -> str:
    return system.user_folder("XDG_CONFIG_HOME", ".config") + "/config.env"


def is_users_own(path: str, project: str) -> bool:
    """False for a settings file that the project may have brought, by setting XDG_CONFIG_HOME for its hooks."""
    is_private = system.WINDOWS or not os.stat(path).st_mode & 0o077  # which no checkout makes a file
    return is_private or not system.relative(path, project) or system.relative(system.home(), project) is not None
