"""The project's files, as git would list them, and their text."""

import os
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from pathspec import GitIgnoreSpec

from jit_context import system
from jit_context.compiler.frontmatter import decode
from jit_context.compiler.problems import Broken
from jit_context.index.tree import Tree

_NOT_ITS_OWN = {".git", "node_modules", "bower_components", "site-packages", "vendor", "_vendor", "third_party"}


class Project:
    """Paths are from the root, which is ""."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._ignores: dict[str, GitIgnoreSpec] = {}

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """Each folder's file names, without ignored files, other people's code and other checkouts."""
        found = {}
        for place, inner, names in os.walk(self.tree.root):
            folder = system.relative(system.absolute(place), self.tree.root) or ""
            found[folder] = sorted(name for name in names if not self._is_listed(join(folder, name)))
            inner[:] = sorted(name for name in inner if self._is_own(join(folder, name)))
        return found

    @property
    def files(self) -> list[str]:
        return [join(folder, name) for folder, names in self.folders.items() for name in names]

    def _is_own(self, folder: str) -> bool:
        foreign = folder.rpartition("/")[2] in _NOT_ITS_OWN or folder == ".claude/jit-context"
        return not (foreign or self.has(f"{folder}/.git") or self._is_listed(folder + "/"))

    def has(self, path: str) -> bool:
        return system.exists(f"{self.tree.root}/{path}")

    def is_ignored(self, file: str) -> bool:
        return any(map(self._is_listed, [file, *(f"{folder}/" for folder in PurePosixPath(file).parents[:-1])]))

    def _is_listed(self, path: str) -> bool:
        """The nearest .gitignore that has something to say decides."""
        folder = path.rstrip("/")
        while folder:
            folder = system.parent(folder)
            listed = self._ignores_in(folder).check_file(path[len(folder) :].lstrip("/")).include
            if listed is not None:
                return listed
        return False

    def _ignores_in(self, folder: str) -> GitIgnoreSpec:
        if folder not in self._ignores:
            patterns: list[Any] = []
            for file in [f"{folder}/.gitignore"] if folder else [".git/info/exclude", ".gitignore"]:
                for line in system.read_text(f"{self.tree.root}/{file}").lstrip("\ufeff").splitlines():
                    try:
                        patterns += GitIgnoreSpec.from_lines([line]).patterns
                    except ValueError:
                        continue  # as git does
            self._ignores[folder] = GitIgnoreSpec(patterns)
        return self._ignores[folder]

    def read(self, file: str) -> str:
        """Raises Broken."""
        try:
            text = decode(self.tree.read(f"{self.tree.root}/{file}"))
        except OSError as error:
            raise Broken(f"{error.strerror}. Make it a readable file inside the project.") from error
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def as_glob(path: str) -> str:
    """Matches just this text, even in a folder called `[id]` or `a,b`."""
    return "".join("\\" + char if char in "\\*?[]{},'\"#" else char for char in path)
