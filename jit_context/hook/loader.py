"""Import our own modules the short way, then run the hook.

A call loads some sixty small modules. Searching for each one, opening it and describing it takes `import` longer than
all the hook's work. So their bytecode is kept in one file, the bundle, which `bundler.py` adds to as modules are first
used or change. Anything that is not ours is left to `import`.
"""

import builtins
import gc
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from types import CodeType, ModuleType
    from typing import Any
else:
    os = __import__("nt" if sys.platform == "win32" else "posix")

SITE = __file__[: -len("/jit_context/hook/loader.py")]
# In a checkout, any file may be edited. An installer writes them all at once, so there one file stands witness for all.
_COMMON_WITNESS = "" if os.access(f"{SITE}/pyproject.toml", os.F_OK) else f"{SITE}/jit_context/version.py"
_DAMAGED = (EOFError, ValueError, TypeError)
_usual_import = builtins.__import__
_loading: list[str] = []  # the modules whose code is running, the outermost first
_missed: dict[str, str] = {}  # each module that was not in the bundle, with its source


class Bundle:
    """Its file is the size of its contents in four bytes, then the contents, then groups of bytecode.

    Modules that one import brought in are one group. They share their strings, so they are read sooner.
    """

    def __init__(self) -> None:
        self.path = f"{SITE}/jit_context/hook/__pycache__/bundle-{sys.implementation.name}-{sys.hexversion:x}"
        # For each module: its source's path, its witness's time and size, and where its group starts and ends.
        self._contents: dict[str, tuple[str, int, int, int, int]] = {}
        self._codes: dict[int, dict[str, CodeType]] = {}  # the groups that have been read, by their start
        self._statuses: dict[str, os.stat_result] = {}
        try:
            self._file = os.open(self.path, getattr(os, "O_BINARY", 0))
            size = int.from_bytes(os.read(self._file, 4))
            self._contents = dict(marshal.loads(os.read(self._file, min(size, 1 << 20))))
            self._start = 4 + size
        except (OSError, *_DAMAGED):
            pass

    def find(self, name: str) -> "tuple[str, CodeType] | None":
        """The module's source and its code, unless the source has changed."""
        try:
            source, modified, size, start, end = self._contents[name]
            witness = _COMMON_WITNESS or SITE + source
            if witness not in self._statuses:
                self._statuses[witness] = os.stat(witness)
            status = self._statuses[witness]
            if status.st_mtime_ns != modified or status.st_size != size:
                return None
            if start not in self._codes:
                os.lseek(self._file, self._start + start, 0)
                self._codes[start] = marshal.loads(os.read(self._file, end - start))
            return SITE + source, self._codes[start][name]
        except (KeyError, OSError, *_DAMAGED):
            return None


def _find_elsewhere(name: str) -> "tuple[str, CodeType]":
    source = f"{SITE}/{name.replace('.', '/')}.py"
    if not os.access(source, os.F_OK):
        source = f"{source.removesuffix('.py')}/__init__.py"
    if "site" not in sys.modules:  # once libraries are loaded, this is no longer the common path
        _missed[name] = source
    return source, _usual_code(source)


def _add_missed_to_bundle() -> None:
    if os.access(_bundle.path.rpartition("/")[0], os.W_OK):
        bundler: dict[str, Any] = {"__name__": "bundler"}
        exec(_usual_code(f"{SITE}/jit_context/hook/bundler.py"), bundler)
        bundler["add_group"](_bundle.path, SITE, _missed, _COMMON_WITNESS)
    _missed.clear()


def _usual_code(source: str) -> "CodeType":
    """Python's own loader fails on bytecode that a full disk has cut off. The source still serves."""
    try:
        from _frozen_importlib_external import SourceFileLoader
    except ImportError:
        from importlib.machinery import SourceFileLoader
    try:
        code = SourceFileLoader("", source).get_code("")
    except (*_DAMAGED, ImportError):
        code = None
    if code:
        return code
    with open(source, "rb") as file:
        return compile(file.read(), source, "exec")


def _load(name: str) -> "ModuleType":
    package_name, _, own_name = name.rpartition(".")
    package = package_name and (sys.modules.get(package_name) or _load(package_name))
    source, code = _bundle.find(name) or _find_elsewhere(name)
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = source
    if source.endswith("/__init__.py"):
        module.__path__ = [source.removesuffix("/__init__.py")]
    _loading.append(name)
    try:
        exec(code, vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    finally:
        _loading.pop()
    if _missed and not _loading:
        _add_missed_to_bundle()
    if package:
        setattr(package, own_name, module)
    return module


def _import(name: str, outer: "Any" = None, inner: "Any" = None, fromlist: "Any" = (), level: int = 0) -> "ModuleType":
    if level or not fromlist or not name.startswith("jit_context"):
        return _usual_import(name, outer, inner, fromlist, level)
    module = sys.modules.get(name) or _load(name)
    for item in fromlist:
        if not hasattr(module, item):
            _load(f"{name}.{item}")
    return module


if __name__ == "__main__":
    gc.disable()  # the process is over before it could help
    sys.path.append(SITE)
    _bundle = Bundle()
    builtins.__import__ = _import  # type: ignore[assignment]
    from jit_context.hook.main import main

    main(sys.argv[1:])
