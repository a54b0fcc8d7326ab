"""Add modules to the bundle that `loader.py` reads, without the parts that only readers and type checkers need."""

import ast
import marshal
import os
from contextlib import suppress
from types import CodeType

_Stamp = tuple[int, int]  # a file's time and size
_Installation = tuple[str, _Stamp | None]  # its folder, and unless it is a checkout, the stamp of its `version.py`
_Module = tuple[_Stamp, CodeType]
_Group = dict[str, _Module]  # the first module is the one whose import brings in the others


class _WithoutTypes(ast.NodeTransformer):
    """A class keeps the types of its attributes, because a named tuple is made from those."""

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        if isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING":
            return node.orelse or ast.copy_location(ast.Pass(), node)
        return node


def add_group(path: str, installation: _Installation, sources: dict[str, str]) -> None:
    """`sources` has each module's file. If the bundle cannot be written, the hook is only slower.

    A module that was in another group moves to this one. So one that several others import soon has a group of its own.
    """
    scratch = f"{path}.{os.getpid()}"
    try:
        added = {name: _compile(source) for name, source in sources.items()}
        earlier = _read(path, installation)
        kept = [{name: module for name, module in group.items() if name not in added} for group in earlier]
        with open(scratch, "wb") as file:
            file.write(_render(installation, [group for group in kept if group] + [added]))
        os.replace(scratch, path)
    except OSError:
        with suppress(OSError):
            os.unlink(scratch)


def _compile(source: str) -> _Module:
    status = os.stat(source)  # before reading, so that an edit meanwhile is seen next time
    with open(source, "rb") as file:
        syntax = _WithoutTypes().visit(ast.parse(file.read(), source))
    code = compile(syntax, source, "exec", optimize=2)  # which drops docstrings
    return (status.st_mtime_ns, status.st_size), code


def _read(path: str, installation: _Installation) -> list[_Group]:
    """A bundle that is missing, damaged or of another installation is begun again."""
    try:
        with open(path, "rb") as file:
            head_size = int.from_bytes(file.read(4))
            rest = file.read()
        its_installation, places = marshal.loads(rest[:head_size])
        if its_installation != installation:
            return []
        bytecode = rest[head_size:]
        return [dict(marshal.loads(bytecode[start : start + size])) for start, size in places.values()]
    except (OSError, EOFError, ValueError, TypeError, AttributeError):
        return []


def _render(installation: _Installation, groups: list[_Group]) -> bytes:
    places = {}
    bytecode = b""
    for group in groups:
        data = marshal.dumps(group)
        places[next(iter(group))] = len(bytecode), len(data)
        bytecode += data
    head = marshal.dumps((installation, places))
    return len(head).to_bytes(4) + head + bytecode
