"""Where the user's Jev settings are, and the modes that they may name."""

from jit_context import system

MODES = ("off", "shadow", "enforce")  # from the least that Jev may do to the most


def config_path() -> str:
    return system.user_folder("XDG_CONFIG_HOME", ".config") + "/config.env"
