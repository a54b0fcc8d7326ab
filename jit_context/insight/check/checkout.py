"""A checkout's files and trees, and what git remembers of the files that are gone."""

import os
import posixpath
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath

from jit_context import git, system
from jit_context.checkout import DEPENDENCY_FOLDERS
from jit_context.runtime.nested import IN_TREE

_MOST_COMMITS = 5000  # searched for renames, which only improve a warning's advice


class Checkout:
    """Paths are from its top. Without git, it is just a folder, and has no history."""

    def __init__(self, top: str, has_git: bool) -> None:
        self.top = top
        self.has_git = has_git

    def _list(self, *arguments: str, stdin: str = "") -> list[str]:
        printed = git.ask(self.top, *arguments, stdin=stdin) if self.has_git else ""
        return [item for item in printed.split("\0") if item]

    @cached_property
    def files(self) -> list[str]:
        """Those that are committed, or could be."""
        if self.has_git:
            listed = git.run(self.top, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
            return sorted({file for file in listed if file} - set(self._list("ls-files", "-z", "--deleted")))
        found = []
        for folder, inner, names in os.walk(self.top):
            inner[:] = [name for name in inner if name != ".git"]
            found += [Path(folder, name).relative_to(self.top).as_posix() for name in names]
        return sorted(found)

    @cached_property
    def paths(self) -> set[str]:
        """The files, and every folder above one."""
        paths = set(self.files)
        for file in self.files:
            folder = system.parent(file)
            while folder and folder not in paths:
                paths.add(folder)
                folder = system.parent(folder)
        return paths

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.paths:
            for spelling in {path, posixpath.splitext(path)[0]}:
                by_name.setdefault(spelling.rpartition("/")[2], []).append(spelling)
        return by_name

    def has_ending(self, ending: str) -> bool:
        """Some path ends in these names, as `src/billing/tax.py` does in `billing/tax.py` and `billing/tax`."""
        namesakes = self._by_name.get(ending.rpartition("/")[2], [])
        return any(f"/{path}".endswith(f"/{ending}") for path in namesakes)

    def tree_prefixes(self) -> list[str]:
        """What leads to each tree's root, as in `services/api/`. A dependency's tree does not apply."""
        prefixes = {found[1] for file in self.files if ".claude/" in file and (found := IN_TREE.match(file))}
        return sorted(prefix for prefix in prefixes if DEPENDENCY_FOLDERS.isdisjoint(PurePosixPath(prefix).parts))

    @cached_property
    def _submodules(self) -> list[str]:
        staged = self._list("ls-files", "-z", "--stage") if ".gitmodules" in self.paths else []
        return [line.partition("\t")[2] for line in staged if line.startswith("160000")]

    def cannot_hold(self, paths: Iterable[str]) -> bool:
        """One of the paths is ignored or in a submodule, so a fresh clone would not have it anyway."""
        paths = list(paths)
        if any(path.startswith(f"{submodule}/") for path in paths for submodule in self._submodules):
            return True
        asked = "".join(f"./{path}\0./{path.rstrip('/')}/\0" for path in paths)
        return bool(self._list("check-ignore", "-z", "--no-index", "--stdin", stdin=asked))

    @cached_property
    def gone(self) -> dict[str, str]:
        """Each file that git saw go, the latest first, with the file that it is now, or "" if it was deleted."""
        options = ("-z", "--name-status", "--find-renames", "--diff-filter=DR")
        uncommitted = self._list("diff-index", *options, "HEAD", "--")
        committed = self._list("log", *options, "--format=", "--no-show-signature", f"-{_MOST_COMMITS}")
        fields = iter(uncommitted + committed)
        gone: dict[str, str] = {}
        for status in fields:
            old = next(fields)
            new = next(fields) if status.strip().startswith("R") else ""
            if old not in self.paths:
                # A later rename has been read already, so a chain of them is followed to its end.
                gone.setdefault(old, new if new in self.paths else gone.get(new, ""))
        return gone


def moved(old: str, new: str) -> tuple[str, str]:
    """The parts that a rename changed: `src/a` and `lib/a`, for `src/a/x.py` and `lib/a/x.py`, are `src` and `lib`."""
    before, after = old.split("/"), new.split("/")
    while len(before) > 1 and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    return "/".join(before), "/".join(after)
