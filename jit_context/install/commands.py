"""This installation, as the commands that start its hook."""

import sys
from contextlib import suppress
from pathlib import Path

from jit_context import system
from jit_context.hosts import commands

PYTHON = Path(sys.executable).as_posix()
LAUNCHER = (Path(__file__).parents[1] / "hook/launch.py").as_posix()


def direct_command(python: str = PYTHON, launcher: str = LAUNCHER) -> str:
    return commands.direct(python, launcher)


def record_launcher() -> None:
    """Leave word of this installation for portable commands, which then need not search for it."""
    path = system.user_folder("XDG_DATA_HOME", ".local/share") + "/launch"
    text = commands.launch(PYTHON, LAUNCHER, ' --via="$via"') + "\n"
    with suppress(OSError):
        if system.read_text(path) != text:
            system.replace(path, text.encode())
