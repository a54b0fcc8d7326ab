"""Add modules to the bundle that `loader.py` reads, without the parts that only readers and type checkers need."""

import ast
import marshal
import os
from contextlib import suppress
from types import CodeType

_Module = tuple[str, int, int, CodeType]  # its source's path, its witness's time and size, and its code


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


def add_group(path: str, site: str, sources: dict[str, str], common_witness: str) -> None:
    """`sources` has each module's file. If the bundle cannot be written, the hook is only slower."""
    scratch = f"{path}.{os.getpid()}"
    try:
        modules = {name: _compile(site, source, common_witness or source) for name, source in sources.items()}
        kept = [{name: module for name, module in group.items() if name not in modules} for group in _read(path)]
        with open(scratch, "wb") as file:
            file.write(_render([group for group in kept if group] + [modules]))
        os.replace(scratch, path)
    except OSError:
        with suppress(OSError):
            os.unlink(scratch)


def _compile(site: str, source: str, witness: str) -> _Module:
    status = os.stat(witness)  # before reading, so that an edit meanwhile is seen next time
    with open(source, "rb") as file:
        syntax = _WithoutTypes().visit(ast.parse(file.read(), source))
    code = compile(syntax, source, "exec", optimize=2)  # which drops docstrings
    return source.removeprefix(site), status.st_mtime_ns, status.st_size, code


def _read(path: str) -> list[dict[str, _Module]]:
    """A bundle that is missing or damaged is begun again."""
    try:
        with open(path, "rb") as file:
            head_size = int.from_bytes(file.read(4))
            rest = file.read()
        contents, bytecode = dict(marshal.loads(rest[:head_size])), rest[head_size:]
        groups = []
        for start, end in sorted({place[3:] for place in contents.values()}):
            codes = marshal.loads(bytecode[start:end])
            groups.append({name: (*contents[name][:3], code) for name, code in codes.items()})
        return groups
    except (OSError, EOFError, ValueError, TypeError, KeyError, AttributeError):
        return []


def _render(groups: list[dict[str, _Module]]) -> bytes:
    contents = {}
    bytecode = b""
    for group in groups:
        start = len(bytecode)
        bytecode += marshal.dumps({name: code for name, (*_, code) in group.items()})
        for name, (source, modified, size, _) in group.items():
            contents[name] = source, modified, size, start, len(bytecode)
    head = marshal.dumps(contents)
    return len(head).to_bytes(4) + head + bytecode
