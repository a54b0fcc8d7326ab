"""An optimisation: import our modules from one file of bytecode, the bundle. Then run the hook.

A call loads some eighty modules. To search for each one, check it and open it takes longer than all the hook's work.
The bundle holds those that hooks have used so far, and is valid until the program's fingerprint changes. If it is
missing, damaged or cannot be written, the hook is only slower.
"""

from __future__ import annotations

import gc
import marshal
import os
import sys

from jit_context import system
from jit_context.hints import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
else:
    ModuleSpec = type(sys.__spec__)  # importing `importlib` would cost as much as twenty of our modules

_PATH = f"{system.PACKAGE}/hook/__pycache__/bundle-{sys.implementation.name}-{sys.hexversion:x}"
_SIZE_BYTES = 4
_DAMAGED = (OSError, EOFError, ValueError, TypeError)


class Bundle:
    """A finder and loader for `sys.meta_path`.

    The file is the size of its head, then the head, then each module's bytecode. The head has the program's
    fingerprint, and for each module where its bytecode starts and how long it is.
    """

    def __init__(self) -> None:
        self._places: dict[str, tuple[int, int]] = {}
        self._missed: dict[str, CodeType] = {}
        try:
            self._file = system.open_file(_PATH)
            head_size = int.from_bytes(os.read(self._file, _SIZE_BYTES))
            program, places = marshal.loads(os.read(self._file, min(head_size, 1 << 20)))
            self._head_end = _SIZE_BYTES + head_size
            if program == system.PROGRAM:
                self._places = places
        except _DAMAGED:
            pass

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith("jit_context."):
            return None
        code = self._bundled_code(name) or self._unbundled_code(name)
        if code is None:
            return None
        spec = ModuleSpec(name, self, origin=code.co_filename, loader_state=code)  # type: ignore[arg-type]
        if code.co_filename.endswith("/__init__.py"):
            spec.submodule_search_locations = [code.co_filename.removesuffix("/__init__.py")]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """None asks for an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        module.__file__ = module.__spec__.origin
        exec(module.__spec__.loader_state, module.__dict__)

    def _bytecode(self, name: str) -> bytes:
        start, size = self._places[name]
        os.lseek(self._file, self._head_end + start, os.SEEK_SET)
        return os.read(self._file, size)

    def _bundled_code(self, name: str) -> CodeType | None:
        try:
            return marshal.loads(self._bytecode(name)) if name in self._places else None
        except _DAMAGED:
            return None

    def _unbundled_code(self, name: str) -> CodeType | None:
        stem = f"{system.parent(system.PACKAGE)}/{name.replace('.', '/')}"
        for source in (f"{stem}/__init__.py", f"{stem}.py"):
            if os.path.isfile(source):
                self._missed[name] = _code_of(source)
                return self._missed[name]
        return None

    def add_missed(self) -> None:
        if not self._missed or not os.access(system.parent(_PATH), os.W_OK):
            return
        modules = {name: self._bytecode(name) for name in self._places}
        modules |= {name: marshal.dumps(code) for name, code in self._missed.items()}
        places, start = {}, 0
        for name, bytecode in modules.items():
            places[name] = start, len(bytecode)
            start += len(bytecode)
        head = marshal.dumps((system.PROGRAM, places))
        system.replace(_PATH, b"".join([len(head).to_bytes(_SIZE_BYTES), head, *modules.values()]))
        os.chmod(_PATH, 0o644)  # an installation may serve several users


def _code_of(source: str) -> CodeType:
    """Python's own loader fails on bytecode that a full disk has cut off. The source still serves."""
    from importlib.machinery import SourceFileLoader

    try:
        code = SourceFileLoader("", source).get_code("")
    except (*_DAMAGED, ImportError):
        code = None
    return code or compile(system.read(os.path.realpath(source)), source, "exec")


def run(arguments: list[str]) -> None:
    gc.disable()  # a hook is over before it could help, and a helper collects between calls
    bundle = Bundle()
    sys.meta_path.insert(0, bundle)
    if arguments in (["--job"], ["--helper"]):
        from jit_context.hook import jobs

        jobs.main()
    else:
        from jit_context.hook.main import main

        main(arguments, [bundle.add_missed])
