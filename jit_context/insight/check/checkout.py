"""A checkout's files and trees, and what git remembers of the files that are gone."""

import posixpath
import shlex
from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePosixPath

from jit_context import git, system
from jit_context.checkout import DEPENDENCY_FOLDERS, list_files
from jit_context.runtime.nested import IN_TREE

_MOST_COMMITS = 5000  # searched for renames, which only improve a warning's advice


class Checkout:
    """Paths are from its top. Without git, it is just a folder, and has no history."""

    def __init__(self, top: str) -> None:
        self.top = top

    def _list(self, *arguments: str, stdin: str = "") -> list[str]:
        """Git may be missing from a container, or refuse a checkout that belongs to another user."""
        return [item for item in git.ask(self.top, *arguments, stdin=stdin).split("\0") if item]

    @cached_property
    def files(self) -> list[str]:
        """Those that are committed, or could be."""
        deleted = set(self._list("ls-files", "-z", "--deleted"))
        return [file for file in list_files(self.top) if file not in deleted]

    def left_out(self, prefix: str) -> list[str]:
        """Return the files of the tree at `prefix` that are committed, and that this sparse checkout does not have."""
        tagged = self._list("ls-files", "-z", "-t", "--", f":(literal){prefix}.claude")
        skipped = [line.removeprefix("S ") for line in tagged if line.startswith("S ")]
        return [file for file in skipped if IN_TREE.match(file) and not system.exists(f"{self.top}/{file}")]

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


def describe_left_out(files: list[str]) -> tuple[str, str]:
    """Return what is wrong, and what to do about it."""
    folder = files[0].partition(".claude/")[0] + ".claude"
    which = files[0] if len(files) == 1 else f"{len(files)} committed files of {folder}"
    message = f"This sparse checkout leaves out {which}, so those entries are not in force."
    return message, f"Run `git sparse-checkout add {shlex.quote(folder)}` at the top of the checkout."


def moved(old: str, new: str) -> tuple[str, str]:
    """The parts that a rename changed: `src/a` and `lib/a`, for `src/a/x.py` and `lib/a/x.py`, are `src` and `lib`."""
    before, after = old.split("/"), new.split("/")
    while len(before) > 1 and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    return "/".join(before), "/".join(after)
