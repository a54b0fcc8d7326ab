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
_DAMAGED = (EOFError, ValueError, TypeError)
_usual_import = builtins.__import__
_loading: list[str] = []  # the modules whose code is running, the outermost first
_missed: dict[str, str] = {}  # each module that the bundle did not give, with its source


class Bundle:
    """Its file is the size of its head in four bytes, then the head, then groups of bytecode.

    A group is a module and those that only it imports. They share their strings, so they are read sooner together.
    """

    def __init__(self) -> None:
        self.path = f"{SITE}/jit_context/hook/__pycache__/bundle-{sys.implementation.name}-{sys.hexversion:x}"
        # An installer writes every file at once, so one of them tells of any change. In a checkout, each is checked.
        self._is_checkout = os.access(f"{SITE}/pyproject.toml", os.F_OK)
        self.installation = SITE, None if self._is_checkout else _stamp(f"{SITE}/jit_context/version.py")
        self._groups: dict[str, tuple[int, int]] = {}  # by its first module: where each starts, and its size
        self._modules: dict[str, tuple[tuple[int, int], CodeType]] = {}  # those read, with their sources' stamps
        try:
            self._file = os.open(self.path, getattr(os, "O_BINARY", 0))
            size = int.from_bytes(os.read(self._file, 4))
            installation, groups = marshal.loads(os.read(self._file, min(size, 1 << 20)))
            self._head_end = 4 + size
            if installation == self.installation:
                self._groups = groups
        except (OSError, *_DAMAGED):
            pass

    def find(self, name: str) -> "CodeType | None":
        """None if the module has changed, or is in no group that has been asked for."""
        try:
            if name in self._groups:
                start, size = self._groups[name]
                os.lseek(self._file, self._head_end + start, 0)
                self._modules |= marshal.loads(os.read(self._file, size))
            stamp, code = self._modules[name]
            return None if self._is_checkout and stamp != _stamp(code.co_filename) else code
        except (KeyError, OSError, *_DAMAGED):
            return None


def _stamp(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_mtime_ns, status.st_size


def _find_elsewhere(name: str) -> "CodeType":
    source = f"{SITE}/{name.replace('.', '/')}.py"
    if not os.access(source, os.F_OK):
        source = f"{source.removesuffix('.py')}/__init__.py"
    if "site" not in sys.modules:  # once libraries are loaded, this is no longer the common path
        _missed[name] = source
    return _usual_code(source)


def _add_missed_to_bundle() -> None:
    if os.access(_bundle.path.rpartition("/")[0], os.W_OK):
        bundler: dict[str, Any] = {"__name__": "bundler"}
        exec(_usual_code(f"{SITE}/jit_context/hook/bundler.py"), bundler)
        bundler["add_group"](_bundle.path, _bundle.installation, _missed)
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
    code = _bundle.find(name) or _find_elsewhere(name)
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = code.co_filename
    if code.co_filename.endswith("/__init__.py"):
        module.__path__ = [code.co_filename.removesuffix("/__init__.py")]
    _loading.append(name)
    try:
        exec(code, module.__dict__)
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
    if "__path__" in module.__dict__:  # a package, so what is wanted of it may be a module
        for item in fromlist:
            if item not in module.__dict__:
                _load(f"{name}.{item}")
    return module


if __name__ == "__main__":
    gc.disable()  # the process is over before it could help
    sys.path.append(SITE)
    _bundle = Bundle()
    builtins.__import__ = _import  # type: ignore[assignment]
    from jit_context.hook.main import main

    main(sys.argv[1:])
