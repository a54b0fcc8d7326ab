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
from jit_context.sources.markdown import Block, Section, plain

MANIFESTS = {"package.json", "composer.json", "pyproject.toml", "cargo.toml"}


def _docstring(source: str) -> str:
    """Only the first tokens are read, so the rest may be for a newer Python than ours."""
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


_FROM_A_TEMPLATE = re.compile(
    r"\b(this (template|starter|boilerplate) (should|provides|will|helps|is|gives|contains|uses)"
    r"|(project|app|application|library|package|site|website|repository) (was |is |has been )?"
    r"(bootstrapped|scaffolded|generated|created|initiali[sz]ed) (with|using|by|from)"
    r"|this is a (blank|starter|sample|new flutter) project|(starter|template) (repository|project|kit)"
    r"|everything you need to build a \w+ (project|library)|this website is built (using|with)"
    r"|this readme would normally document|todo: (give a short introduction|delete this))\b",
    re.I,
)
_OPENING_BLOCKS = 3
_ASIDES = re.compile(
    r"\W*((table of )?contents|licen[cs]e|install(ation|ing)?( .*)?|contribut\w+|authors?|changelog|feedback"
    r"|.*\b(quick[ -]?start|get(ting)? started)\b.*|(basic |example )?usage|how to (use|install).*|examples?|tutorial"
    r"|prerequisites|(python |additional )?(setup|resources)|learn more|next steps|(getting )?help|community)\W*",
    re.I,
)
_INSTALLS_IT = re.compile(
    r"\b(pip3?|pipx|npm|pnpm|yarn|uv|poetry|cargo|gem|go|brew|composer) (install|add|i|get|require) "
    r"(-[UgD] |--(upgrade|save\S*) )*[\"']?[@\w]"
)


def is_from_template(sections: list[Section]) -> bool:
    """Return whether a project generator wrote the text, and no one has described the folder since."""
    blocks = [block for section in sections for block in section.blocks if not _is_decoration(block)]
    return any(_FROM_A_TEMPLATE.search(plain(block.node)) for block in blocks[:_OPENING_BLOCKS])


def telling_blocks(section: Section, folder: str) -> list[Block]:
    """A guide for users is left out with its subsections. So is all that follows a command to install the package."""
    name = folder.rpartition("/")[2].lower()
    if any(_ASIDES.fullmatch(heading) and heading.lower() != name for heading in section.trail):
        return []
    blocks: list[Block] = []
    for block in section.blocks:
        if block.node.type in ("fence", "code_block") and _INSTALLS_IT.search(block.text):
            return blocks[:-1] if blocks and blocks[-1].text.endswith(":") else blocks
        if not _is_decoration(block):
            blocks.append(block)
    return blocks


def _is_decoration(block: Block) -> bool:
    """Rules, HTML, badges, a table of contents and reStructuredText's directives say nothing of the code."""
    if block.node.type in ("fence", "code_block"):
        return False
    linked = sum(len(plain(node)) for node in block.node.walk() if node.type == "link")
    return linked >= 0.8 * len(plain(block.node)) or block.text.startswith(".. ")
