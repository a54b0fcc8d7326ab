"""Start a tree, and add an entry to its manual layer."""

import os
import re
from pathlib import Path

from jit_context import checkout, system, user_files
from jit_context.compiler.survey import is_readme
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS, MANUAL
from jit_context.sources import min_version, owned


def project_root(base: Path | None) -> str:
    """Return where a tree is, or belongs: in the folder given, or else at the top of the checkout."""
    start = system.absolute(str(base or "."))
    if not system.is_folder(start):
        raise JitError(f"{start} is not a folder. Give the project's folder.")
    if base:
        return start.removesuffix("/.claude/jit-context")
    top = checkout.top_of(start)
    for folder in (Path(start), *Path(start).parents):
        if folder.as_posix() == top or ((folder / ".claude/jit-context").is_dir() and folder != Path.home()):
            return folder.as_posix()
    return start


def make_tree(root: str) -> Tree:
    tree = Tree(root)
    with user_files.locked(root):
        for dimension in DIMENSIONS:
            Path(tree.folder, dimension, MANUAL).mkdir(parents=True, exist_ok=True)
        user_files.write(
            owned.ignoring_derived_files(tree)
            | owned.ignoring(Path(root, ".claude/.gitignore"), ["settings.local.json"])
        )
    return tree


def new_file(tree: Tree, dimension: str, name: str) -> str:
    file = f"{dimension}/{MANUAL}/{name.removesuffix('.md')}.md"
    if not re.fullmatch(r"\w[\w. -]{0,99}(/\w[\w. -]{0,99})*", name) or is_readme(file):
        raise JitError(f'"{name}" will not do as a name. Use letters, digits and hyphens, such as no-force-push.')
    if Path(tree.folder, file).exists():
        raise JitError(f"{file} is there already. Edit it, or choose another name.")
    return file


def add_entry(tree: Tree, file: str, text: str) -> str:
    """Write a new entry. Return a notice for the user if that raised the tree's least version, or else ""."""
    path = Path(tree.folder, file)
    with user_files.locked(tree.root):
        if os.path.lexists(path):
            raise JitError(f"{file} is there already. Edit it, or choose another name.")
        needed = min_version.needed_for(tree, {file: text})
        user_files.write(needed.files | {path: text})
    return needed.notice
