"""This installation, as the commands that start its hook."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path

from jit_context import system
from jit_context.hosts import commands
from jit_context.hosts.our_hooks import MARK
from jit_context.runtime.warm_folder import off_path

PYTHON = Path(sys.executable).as_posix()
LAUNCHER = system.LAUNCHER


def direct_command(python: str = PYTHON, launcher: str = LAUNCHER) -> str:
    return commands.direct(python, launcher)


def warm_command(python: str = PYTHON, launcher: str = LAUNCHER) -> str:
    """The direct command, after a try at the host's helper."""
    ordinary = direct_command(python, launcher).removeprefix(MARK)
    return f"{MARK} via=; {_ask_helper(python, launcher)}{ordinary}"


def _ask_helper(python: str, launcher: str) -> str:
    """Under `command`, a damaged script cannot make the shell exit 2. Zsh knows `command .` only as `sh`."""
    script = shlex.quote(Path(launcher).with_name("warm").joinpath("call.sh").as_posix())
    settings = f"jit_python={shlex.quote(python)} jit_launcher={shlex.quote(launcher)}"
    return f'{settings}; [ -z "${{ZSH_VERSION-}}" ] || emulate sh; command . {script} 2>/dev/null;'


def paths_of(command: str) -> tuple[str, str] | None:
    """The interpreter and launcher of a direct or warm command, if it is exactly one that we write."""
    if paths := commands.paths_of_direct(command):
        return paths
    with suppress(ValueError, IndexError):
        python, launcher = (word.partition("=")[2] for word in shlex.split(command)[3:5])
        launcher = launcher.removesuffix(";")
        if command == warm_command(python, launcher):
            return python, launcher
    return None


def launcher_path() -> str:
    return system.user_folder("XDG_DATA_HOME", ".local/share") + "/launch"


def launcher_text(is_warm: bool) -> str:
    """What a portable command reads, after it has set `via`."""
    ordinary = commands.launch(PYTHON, LAUNCHER, ' --via="$via"') + "\n"
    return f"{_ask_helper(PYTHON, LAUNCHER)}\n{ordinary}" if is_warm else ordinary


def record_launcher() -> None:
    """Leave word of this installation for portable commands, which then need not search for it."""
    path = launcher_path()
    text = launcher_text(is_warm=not system.WINDOWS and not system.exists(off_path()))
    with suppress(OSError):
        if system.read_text(path) != text:
            system.replace(path, text.encode())
