"""The project's files, as git would list them, and their text."""

import os
import re
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from pathspec import GitIgnoreSpec

from jit_context import checkout, git, system, user_files
from jit_context.compiler.problems import Broken
from jit_context.index.tree import Tree
from jit_context.model.entry import MOST_BYTES

_TREE = ".claude/jit-context/"


class Project:
    """Each path is from the root, which is itself ""."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._ignores: dict[str, GitIgnoreSpec] = {}

    @cached_property
    def files(self) -> list[str]:
        """These are the project's own, without ignored files, other people's code and the tree."""
        return [file for file in checkout.list_files(self.tree.root) if self._is_own(file)]

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """These are the names of those files, by folder."""
        names: dict[str, list[str]] = defaultdict(list)
        for file in self.files:
            folder, _, name = file.rpartition("/")
            names[folder].append(name)
        return dict(names)

    def _is_own(self, file: str) -> bool:
        path = f"{self.tree.root}/{file}"
        if file.startswith(_TREE) or not checkout.DEPENDENCY_FOLDERS.isdisjoint(file.split("/")[:-1]):
            return False
        if os.path.isdir(path) or not os.path.lexists(path):  # git lists submodules, and deleted files
            return False
        is_judged_by_git = self._ignored_by_git is not None and not os.path.islink(path)
        return is_judged_by_git or not self.is_ignored(file)

    def is_ignored(self, file: str) -> bool:
        """Return whether git ignores an existing file, or its link's target. A folder's name ends in a slash."""
        target = system.relative(system.real(file, self.tree.real_root), self.tree.real_root)
        paths = {file, target or file}
        paths |= {f"{folder}/" for path in paths for folder in PurePosixPath(path).parents[:-1]}
        return any(map(self._is_listed, paths))

    @cached_property
    def _ignored_by_git(self) -> set[str] | None:
        """Git also knows the user's own excludes, and that a tracked file is never ignored. None without a checkout."""
        listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        try:
            paths = set(git.run(self.tree.root, *listing).split("\0"))
        except git.GitError:
            return None
        return None if "./" in paths else paths  # a checkout that ignores the whole project is not the project's

    def _is_listed(self, path: str) -> bool:
        """Without a checkout, the nearest .gitignore that has something to say decides."""
        if self._ignored_by_git is not None:
            return path in self._ignored_by_git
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
            for line in user_files.text_or_empty(f"{self.tree.root}/{folder}/.gitignore").split("\n"):
                try:
                    patterns += GitIgnoreSpec.from_lines([line]).patterns
                except ValueError:
                    continue  # as git does
            self._ignores[folder] = GitIgnoreSpec(patterns)
        return self._ignores[folder]

    def read(self, file: str) -> str:
        """Return a file's text, unless a symlink leads out of the project. Raises Broken."""
        path = system.real(file, self.tree.real_root)
        if system.relative(path, self.tree.real_root) is None:
            raise Broken("It is outside the project. Make it a readable file inside the project.")
        try:
            return user_files.read(path, MOST_BYTES).text
        except user_files.Unreadable as error:
            raise Broken(error.reason) from error


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def as_glob(path: str) -> str:
    """Return a glob that matches just this text, even in a folder called `[id]` or `a,b`."""
    return "".join("\\" + char if char in "\\*?[]{},'\"#" else char for char in path)


def as_our_glob(pattern: str) -> str:
    """Turn a pattern of `.gitignore` into a glob of an entry, where braces, commas, bars and spaces mean more."""
    return re.sub(r"\\.|([{},'\"|; ])", lambda found: f"\\{found[1]}" if found[1] else found[0], pattern)
