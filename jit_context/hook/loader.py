"""Import our own modules the short way, then run the hook.

A call loads some thirty small modules. Searching, locking and describing each one takes `import` longer than all the
hook's work. We know where they are, so this reads their bytecode directly. Anything else is left to `import`.
"""

import builtins
import gc
import marshal
import sys
from _frozen_importlib_external import MAGIC_NUMBER, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from types import CodeType, ModuleType
    from typing import Any
else:
    os = sys.modules["nt" if sys.platform == "win32" else "posix"]

SITE = __file__[: -len("/jit_context/hook/loader.py")]
_COMPILED = f".{sys.implementation.cache_tag}.pyc"
_BINARY = getattr(os, "O_BINARY", 0)
_usual_import = builtins.__import__


def _code(folder: str, stem: str) -> "CodeType":
    source = os.stat(f"{folder}/{stem}.py")
    header = MAGIC_NUMBER + ((int(source.st_mtime) % 2**32) << 32 | source.st_size << 64).to_bytes(12, "little")
    try:
        file = os.open(f"{folder}/__pycache__/{stem}{_COMPILED}", _BINARY)
        data = os.read(file, 1 << 16)
        os.close(file)
        if data[:16] == header:
            return marshal.loads(data[16:])  # type: ignore[no-any-return]
    except (OSError, EOFError, ValueError):
        pass
    return SourceFileLoader(stem, f"{folder}/{stem}.py").get_code(stem)  # type: ignore[return-value]


def _load(name: str) -> "ModuleType":
    package, _, stem = name.rpartition(".")
    parent = package and (sys.modules.get(package) or _load(package))
    module = sys.modules[name] = type(sys)(name)
    folder = f"{SITE}/{package.replace('.', '/')}"
    is_package = os.access(f"{folder}/{stem}/__init__.py", 0)
    if is_package:
        module.__path__ = [f"{folder}/{stem}"]
    try:
        if not is_package or not package:  # a subpackage's own file holds only its docstring
            folder, file = (folder, stem) if package else (f"{SITE}/{stem}", "__init__")
            module.__file__ = f"{folder}/{file}.py"
            exec(_code(folder, file), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    if parent:
        setattr(parent, stem, module)
    return module


def _import(name: str, outer: "Any" = None, inner: "Any" = None, fromlist: "Any" = (), level: int = 0) -> "ModuleType":
    if level or not fromlist or not name.startswith("jit_context") or "site" in sys.modules:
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
