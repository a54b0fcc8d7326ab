"""Where a folder describes itself: its README, its package's documentation, or its manifest."""

import ast
import inspect
import io
import json
import re
import tokenize
import tomllib
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from jit_context.compiler.problems import Broken

MANIFESTS = {"package.json", "composer.json", "pyproject.toml", "cargo.toml"}


def _docstring(source: str) -> str:
    """From the first tokens alone, so the rest may be for a newer Python than ours."""
    try:
        tokens = tokenize.generate_tokens(io.StringIO(source).readline)
        first = next(token for token in tokens if token.type not in (tokenize.COMMENT, tokenize.NL))
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(first.string) if first.type == tokenize.STRING else ""
    except (tokenize.TokenError, SyntaxError, ValueError) as error:
        raise Broken("Its docstring is not valid Python. Fix it.") from error
    return inspect.cleandoc(value) if isinstance(value, str) else ""


def _go_comment(source: str) -> str:
    found = re.search(r"^// Package .*(?:\n//.*)*|(?<=/\*\n)Package (?s:.*?)(?=\*/)", source, re.M)
    return re.sub(r"^// ?", "", found[0], flags=re.M) if found else ""


def _rust_comment(source: str) -> str:
    return "\n".join(re.findall(r"^//! ?(.*)", source, re.M))


def _description(parse: Callable[[str], Any], source: str) -> str:
    try:
        manifest = parse(source)
    except (ValueError, RecursionError) as error:
        raise Broken(f"It cannot be parsed ({error}). Fix it.") from error
    tables = [manifest]
    for key in ("project", "package", "tool", "poetry"):
        tables += [table.get(key) for table in tables if isinstance(table, dict)]
    found = [table.get("description") for table in tables if isinstance(table, dict)]
    return next((text for text in found if isinstance(text, str)), "")


# By lower-case file name, the fullest first. Each gives Markdown, or text that passes for it.
READERS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(["readme.md", "readme.markdown", "readme.rst", "readme.txt", "readme"], str),
    "__init__.py": _docstring,
    "doc.go": _go_comment,
    "mod.rs": _rust_comment,
    **dict.fromkeys(["package.json", "composer.json"], partial(_description, json.loads)),
    **dict.fromkeys(["pyproject.toml", "cargo.toml"], partial(_description, tomllib.loads)),
}
