"""Import our own modules the short way, then run the hook.

A call loads some forty small modules. Searching, locking and describing each one takes `import` longer than all the
hook's work. We know where they are, so this reads their bytecode directly. Anything else is left to `import`.
"""

import builtins
import gc
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from importlib.machinery import SourceFileLoader
    from importlib.util import MAGIC_NUMBER
    from types import CodeType, ModuleType
    from typing import Any
else:
    os = __import__("nt" if sys.platform == "win32" else "posix")
    try:
        from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader
    except ImportError:
        from importlib.machinery import SourceFileLoader
        from importlib.util import MAGIC_NUMBER

SITE = __file__[: -len("/jit_context/hook/loader.py")]
_BYTECODE_ENDING = f".{sys.implementation.cache_tag}.pyc"
_BINARY = getattr(os, "O_BINARY", 0)
_LARGEST_BYTECODE = 120_000  # a larger file is left to the usual loader
_DAMAGED = (EOFError, ValueError, TypeError)
_usual_import = builtins.__import__


def _code(source: str, status: "os.stat_result") -> "CodeType":
    folder, _, name = source.rpartition("/")
    bytecode = f"{folder}/__pycache__/{name[: -len('.py')]}{_BYTECODE_ENDING}"
    # PEP 552: the magic number, flags, and the source's time and size, in four bytes each.
    numbers = (0, int(status.st_mtime) % 2**32, status.st_size)
    header = MAGIC_NUMBER + b"".join([number.to_bytes(4, "little") for number in numbers])
    try:
        file = os.open(bytecode, _BINARY)
        data = os.read(file, _LARGEST_BYTECODE)
        os.close(file)
        if data.startswith(header):
            code: CodeType = marshal.loads(data[len(header) :])
            return code
    except (OSError, *_DAMAGED):
        pass
    return _compile(source, bytecode)


def _compile(source: str, bytecode: str) -> "CodeType":
    """The usual loader writes the bytecode for next time, but fails on a file that a full disk has cut off."""
    try:
        code = SourceFileLoader("", source).get_code("")
        if code:
            return code
    except (*_DAMAGED, ImportError):
        try:
            os.unlink(bytecode)
        except OSError:
            pass
    with open(source, "rb") as file:
        return compile(file.read(), source, "exec")


def _load(name: str) -> "ModuleType":
    package_name, _, own_name = name.rpartition(".")
    package = package_name and (sys.modules.get(package_name) or _load(package_name))
    module = type(sys)(name)
    path = f"{SITE}/{name.replace('.', '/')}"
    try:
        module.__file__ = f"{path}.py"
        status = os.stat(module.__file__)
    except FileNotFoundError:
        module.__path__ = [path]
        module.__file__ = f"{path}/__init__.py"
        status = os.stat(module.__file__)
    sys.modules[name] = module
    try:
        exec(_code(module.__file__, status), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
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
    builtins.__import__ = _import  # type: ignore[assignment]
    from jit_context.hook.main import main

    main(sys.argv[1:])
