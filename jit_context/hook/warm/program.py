"""Is the program on disk still the one that this process started with?"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from jit_context.install.commands import launcher_path

_PACKAGE = Path(__file__).parents[2]


class Program:
    def __init__(self) -> None:
        files = [str(file) for file in _PACKAGE.rglob("*.*") if "__pycache__" not in file.parts]
        # The recorded launcher changes when `jit init` is run from another installation.
        self._change_times = {path: _change_time(path) for path in (sys.executable, launcher_path(), *files)}
        self._in_use: list[str] = []
        self._modules_loaded = 0

    def has_changed(self) -> bool:
        return self._any_has_changed(self._change_times)

    def has_changed_where_in_use(self) -> bool:
        """Quick enough for each call. A module that is yet to be loaded will be read as it is then."""
        if self._modules_loaded != len(sys.modules):
            self._modules_loaded = len(sys.modules)
            loaded = {getattr(module, "__file__", "") for module in list(sys.modules.values())}
            self._in_use = [path for path in self._change_times if path in loaded or not path.endswith((".py", ".md"))]
        return self._any_has_changed(self._in_use)

    def _any_has_changed(self, paths: Iterable[str]) -> bool:
        return any(_change_time(path) != self._change_times[path] for path in paths)


def _change_time(path: str) -> int:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0
