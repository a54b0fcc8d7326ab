"""Raise a tree's `JIT_MIN_VERSION` when jit writes entries that an older release would misread.

A teammate who has that older release is then told to upgrade, in each session.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from jit_context import user_files
from jit_context.compiler.releases import is_newer_than_this, needed_by, release_numbers
from jit_context.compiler.settings import FILE, LEAST_VERSION, read_settings
from jit_context.errors import JitError
from jit_context.index.tree import Tree

_VERSION_IN_LINE = re.compile(r"\d+(\.\d+)*")


class Needed(NamedTuple):
    files: dict[Path, str]  # the new `config.env`, to be written together with the entries, and before them
    notice: str  # for whoever ran the command


def needed_for(tree: Tree, entries: Mapping[str, str]) -> Needed:
    """Return what has to change for these texts, which are keyed by their files. Usually nothing does."""
    release = max(map(needed_by, entries.values()), key=release_numbers, default="")
    if not release:
        return Needed({}, "")
    settings = read_settings(tree)
    if release_numbers(settings.least_version) >= release_numbers(release):
        return Needed({}, "")
    path = Path(tree.folder, FILE)
    if not Path(tree.real_place(FILE)).is_relative_to(tree.real_root):
        raise JitError(f"{path} is a link out of the project, and needs {LEAST_VERSION}={release}. Copy the file in.")
    text = user_files.read(path, missing_ok=True).text
    if settings.least_version:
        lines = text.split("\n")
        place = settings.least_version_line - 1
        lines[place] = _VERSION_IN_LINE.sub(release, lines[place], count=1)
        text = "\n".join(lines)
    else:
        text += "\n" if text and not text.endswith("\n") else ""
        text += f"{LEAST_VERSION}={release}\n"
    notice = (
        f"These entries need jit {release}, so {FILE} now has {LEAST_VERSION}={release}. "
        "Commit it with them. Teammates on an older release will be told to upgrade."
    )
    return Needed({path: text}, notice)


def is_too_old_for(tree: Tree) -> bool:
    """Return whether the tree asks for a later release than this one."""
    return is_newer_than_this(read_settings(tree).least_version)
