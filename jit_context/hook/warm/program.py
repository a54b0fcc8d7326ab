"""Is the program on disk still the one that this process loaded?"""

import os
import sys
from pathlib import Path

from jit_context import system
from jit_context.install.commands import launcher_path

_PACKAGE = Path(__file__).parents[2]
_NEVER_LOADED = ("cli", "insight", "layers")


class Program:
    def __init__(self) -> None:
        files = [file for file in _PACKAGE.rglob("*.*") if _may_be_loaded(file.relative_to(_PACKAGE))]
        self._paths = [os.fsencode(path) for path in (sys.executable, *files)]
        if system.exists(launcher_path()):  # `jit init` changes it when it is run from another installation
            self._paths.append(os.fsencode(launcher_path()))
        self._as_loaded = self._change_times()

    def has_changed(self) -> bool:
        try:
            return self._change_times() != self._as_loaded
        except OSError:
            return True

    def _change_times(self) -> list[int]:
        return [os.stat(path).st_ctime_ns for path in self._paths]


def _may_be_loaded(file: Path) -> bool:
    return file.parts[0] not in _NEVER_LOADED and "__pycache__" not in file.parts
