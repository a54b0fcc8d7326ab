"""An optimisation: load the modules that every event needs from one file of bytecode, the bundle. Then run the hook.

There are over a hundred of them. To search for each one, check it and open it takes longer than all the hook's work.
The bundle is valid until the program's fingerprint changes. If it is missing or damaged, the modules are imported as
usual, and `bundler.py` makes it anew once the reply is out. Whole features are always imported as usual.
"""

import gc
import marshal
import mmap
import os
import sys

from jit_context import system
from jit_context.hints import Any

_BUNDLE = f"{system.PACKAGE}/hook/__pycache__/bundle-{sys.implementation.name}-{sys.hexversion:x}"
_DAMAGED = (EOFError, ValueError, TypeError)
_ModuleSpec: Any = type(sys.__spec__)  # importing it from `importlib` would cost as much as twenty of our modules
_Modules = dict[str, Any]  # each one's code, after that of the modules which it imports


def run(arguments: list[str]) -> None:
    gc.disable()  # a hook is over before it could help, and a helper collects between calls
    _survive_damaged_bytecode()
    loaded_already = set(sys.modules)
    bundled = _read_bundle()
    _load(bundled)
    from jit_context.hook.main import main

    needed = [name for name in sys.modules if name.startswith("jit_context.") and name not in loaded_already]
    if arguments in (["--job"], ["--helper"]):
        from jit_context.hook import jobs

        jobs.main()
    elif bundled:
        main(arguments)
    else:
        main(arguments, last_chore=lambda: _write_bundle(needed))


def _read_bundle() -> _Modules:
    try:
        with open(_BUNDLE, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            program, modules = marshal.loads(data)
    except (OSError, *_DAMAGED):
        return {}
    return modules if program == system.PROGRAM else {}


def _load(bundled: _Modules) -> None:
    """Make every module, and then run each. So their `import` statements find all that they ask for in place.

    Each such statement also asks for `__path__` and `__spec__._initializing`, and is four times as slow without them.
    """
    for name, code in sorted(bundled.items()):
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = code.co_filename
        module.__path__ = [os.path.dirname(code.co_filename)] if code.co_filename.endswith("__init__.py") else []
        module.__spec__ = _ModuleSpec(name, None)
        module.__spec__._initializing = False
        package, _, own_name = name.rpartition(".")
        setattr(sys.modules[package], own_name, module)
    for name, code in bundled.items():
        exec(code, vars(sys.modules[name]))


def _write_bundle(names: list[str]) -> None:
    if os.access(os.path.dirname(_BUNDLE), os.W_OK):
        from jit_context.hook import bundler

        bundler.write(_BUNDLE, names)


def _survive_damaged_bytecode() -> None:
    """Python fails on a `.pyc` file that a full disk has cut off. Have it compile the source instead."""
    python_loader: Any = type(sys.modules[__name__].__loader__)
    usual_way = python_loader.get_code

    def get_code(loader: Any, name: str) -> Any:
        try:
            return usual_way(loader, name)
        except _DAMAGED:
            return loader.source_to_code(loader.get_data(loader.path), loader.path)

    python_loader.get_code = get_code
