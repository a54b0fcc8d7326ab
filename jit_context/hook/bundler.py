"""Write the bundle that `loader.py` reads, without the parts that only readers and type checkers need."""

import __future__

import ast
import marshal
import os
import sys
from types import CodeType

from jit_context import system


class _WithoutTypes(ast.NodeTransformer):
    """A class keeps the types of its attributes, because a named tuple is made from those."""

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.ImportFrom | None:
        """`_compile` gives this import's effect, which spares the hook from loading `__future__`."""
        return None if node.module == "__future__" else node

    def visit_arg(self, node: ast.arg) -> ast.arg:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)


def write(path: str, names: list[str]) -> None:
    """`names` are loaded modules, in the order of `sys.modules`, which has each after those that it imports."""
    modules = {name: _compile(str(sys.modules[name].__file__)) for name in names}
    if system.fingerprint_program() == system.PROGRAM:  # or else an upgrade is under way
        system.replace(path, marshal.dumps((system.PROGRAM, modules)))
        os.chmod(path, 0o644)  # an installation may serve several users


def _compile(source: str) -> CodeType:
    with open(source, "rb") as file:
        syntax = _WithoutTypes().visit(ast.parse(file.read(), source))
    flags = __future__.annotations.compiler_flag
    code: CodeType = compile(syntax, source, "exec", flags, optimize=2)  # which drops docstrings
    return _with_short_names(code)


def _with_short_names(code: CodeType) -> CodeType:
    """A function's qualified name is one more string to load, and only a debugger shows it."""
    constants = tuple(_with_short_names(one) if isinstance(one, CodeType) else one for one in code.co_consts)
    return code.replace(co_qualname=code.co_name, co_consts=constants)
