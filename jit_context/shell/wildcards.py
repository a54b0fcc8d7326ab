"""The files on disk that a pattern or a folder stands for."""

import os

from jit_context import system
from jit_context.checkout import top_of
from jit_context.model import limits

# A pattern does not look into these: they are large, and hold nothing of the project's own.
_NOT_ENTERED = frozenset(
    ".git node_modules .venv venv __pycache__ .tox .cache .mypy_cache .pytest_cache .ruff_cache .terraform".split()  # noqa: SIM905
)
_BUILD_OUTPUT = frozenset(["build", "dist", "target", "out", "coverage", ".next", ".nuxt", ".turbo", ".gradle", "obj"])
_OFTEN_LARGE = _NOT_ENTERED | _BUILD_OUTPUT
_GIT_SECONDS = 2


class Disk:
    """Lists folders for one call, within the limits. Outside the checkout, it goes one level deep."""

    def __init__(self, cwd: str) -> None:
        top = top_of(cwd)
        self.top = top or cwd
        self._has_git = bool(top)
        self.notices: list[str] = []
        self._folders: dict[str, list[tuple[str, bool]]] = {}
        self._names_left = limits.NAMES_LISTED.most
        self._files_left = limits.FILES_FOLLOWED.most

    def fitting(self, pattern: str, with_hidden: bool, left_out: list[str]) -> list[str]:
        """Return the paths that fit an absolute pattern."""
        drive, *parts = pattern.split("/")
        paths = [drive]
        for part in parts:
            if part == "**":
                paths = list(dict.fromkeys(inner for path in paths for inner in self._tree(path, with_hidden)))
            elif is_pattern(part):
                sees_hidden = with_hidden or part.startswith(".")
                paths = [f"{path}/{name}" for path in paths for name in self._names(path, part, sees_hidden)]
            else:
                paths = [f"{path}/{part}" for path in paths]
        if not is_pattern(parts[-1]):
            paths = [path for path in paths if system.exists(path)]
        paths = [path for path in paths if not self._is_left_out(path, left_out)]
        return self._within_limit(self.without_ignored(paths) if len(paths) > self._files_left else paths, pattern)

    def contents(self, folders: list[str], only_changed: bool = False) -> list[str]:
        """Return every file and folder in these, however deep.

        Of a folder that usually holds dependencies or build output, or that is too large, only the files that git does
        not ignore count. `only_changed` says that the command leaves a file alone which is as git has it.
        """
        names_left, notices = self._names_left, list(self.notices)
        large = [folder for folder in folders if folder.rpartition("/")[2] in _OFTEN_LARGE]
        paths = []
        for folder in [inner for top in folders if top not in large for inner in self._tree(top, True, _BUILD_OUTPUT)]:
            for name, is_folder in self._list(folder):
                paths.append(f"{folder}/{name}")
                if is_folder and name in _OFTEN_LARGE:
                    large.append(f"{folder}/{name}")
        if (len(paths) > self._files_left or self._names_left < 0) and all(map(self._is_in_checkout, folders)):
            self._names_left, self.notices[:] = names_left, notices
            paths, large = [], folders
        return self._within_limit(paths + self._not_ignored(large, only_changed), folders[0])

    def without_ignored(self, paths: list[str]) -> list[str]:
        """Leave out the files that git ignores. This is for when there are too many to look at all."""
        if not any(map(self._is_in_checkout, paths)):
            return paths
        kept = set(self._not_ignored([self.top], only_changed=False))
        return [path for path in paths if path in kept or not self._is_in_checkout(path)]

    def _is_in_checkout(self, path: str) -> bool:
        return self._has_git and system.relative(path, self.top) is not None

    def _not_ignored(self, folders: list[str], only_changed: bool) -> list[str]:
        """Dependencies that are neither tracked nor ignored are left out too: they have only just been installed."""
        folders = [folder for folder in folders if self._is_in_checkout(folder) and not folder.endswith("/.git")]
        if not folders:
            return []
        from jit_context import git  # which loads `subprocess`, and few lines need it

        kinds = ["--modified"] if only_changed else ["--cached", "--others", "--exclude-standard"]
        dependencies = [f"--exclude={name}/" for name in sorted(_NOT_ENTERED)]
        places = [f":(literal){system.relative(folder, self.top) or '.'}" for folder in folders]
        try:
            listed = git.Questions(_GIT_SECONDS).ask(self.top, "ls-files", "-z", *kinds, *dependencies, "--", *places)
        except git.GitError as error:
            self.notices.append(f"{folders[0]}: Rules on files do not see what is in it, because git failed: {error}")
            return []
        return [f"{self.top}/{name.rstrip('/')}" for name in listed.split("\0")[:-1]]

    def _names(self, folder: str, pattern: str, sees_hidden: bool) -> list[str]:
        return [name for name, _ in self._list(folder) if (sees_hidden or name[0] != ".") and fits(pattern, name)]

    def _tree(self, top: str, with_hidden: bool, skipped: frozenset[str] = frozenset()) -> list[str]:
        """Return a folder and those below it."""
        folders = [top]
        if system.relative(top, self.top) is None:
            return folders
        for folder in folders:  # which grows as it is read
            for name, is_folder in self._list(folder):
                if is_folder and name not in _NOT_ENTERED and name not in skipped and (with_hidden or name[0] != "."):
                    folders.append(f"{folder}/{name}")
        return folders

    def _list(self, folder: str) -> list[tuple[str, bool]]:
        if self._names_left < 0:
            return []
        if folder not in self._folders:
            try:
                with os.scandir(folder or "/") as items:
                    self._folders[folder] = sorted((item.name, item.is_dir(follow_symlinks=False)) for item in items)
            except (OSError, ValueError):
                self._folders[folder] = []
        self._names_left -= len(self._folders[folder])
        if self._names_left < 0:
            self.notices.append(limits.NAMES_LISTED.notice(folder))
        return self._folders[folder]

    def _within_limit(self, paths: list[str], given: str) -> list[str]:
        kept = paths[: self._files_left]
        if len(kept) < len(paths) and not self.notices:
            self.notices.append(limits.FILES_FOLLOWED.notice(given))
        self._files_left -= len(kept)
        return kept

    def _is_left_out(self, path: str, patterns: list[str]) -> bool:
        inside = f"/{system.relative(path, self.top) or path}/"
        return any(fits(f"*/{pattern.removeprefix('./').removesuffix('/*')}/*", inside) for pattern in patterns)


def searched_files(pattern: str, cwd: str, notices: list[str], are_read: bool) -> list[str]:
    """Return what a tool's glob is about. With no folder in it, a glob fits at any depth.

    A broad search is about no one file, unless the tool reads all that fit. It then passes over what git ignores.
    """
    folder, _, name = pattern.rpartition("/")
    head, _, rest = name.partition("{")
    choices, closed, tail = rest.partition("}")
    disk = Disk(cwd)
    paths = []
    for one in [head + choice + tail for choice in choices.split(",")] if closed else [name]:
        deep = f"{folder}/{one}" if "**" in folder else f"{folder}/**/{one}"
        paths += [f"{folder}/{one}", without_stars(deep)]
        if not is_broad_search(deep):
            paths += disk.fitting(deep, True, [])
        elif are_read:
            paths += disk.without_ignored(disk.fitting(f"{folder}/{one}", True, []))
    notices += disk.notices
    return [path for path in dict.fromkeys(paths) if path and path != pattern]


def is_broad_search(pattern: str) -> bool:
    """A search of `**/*.json` is a search of a folder, which is about no one file in it."""
    name = pattern.rpartition("/")[2]
    return "**" in pattern and (not name.strip("*") or (name.startswith("*.") and name[2:].isalnum()))


def folder_of_everything(pattern: str) -> str:
    """Return the folder if the pattern stands for all that is in it, as `src/*` does; otherwise ""."""
    folder = pattern
    while folder and not folder.rpartition("/")[2].strip("*"):
        folder = system.parent(folder)
    if folder == pattern:
        return ""
    return folder if "/" in folder else folder + "/"


def without_stars(pattern: str) -> str:
    """Return `.env` for `.env*`, which is about that file even on another machine; otherwise ""."""
    folder, _, name = pattern.rpartition("/")
    plain = name.strip("*")
    return f"{folder}/{plain}" if name.endswith("*") and plain.strip(".") and not is_pattern(plain) else ""


def is_pattern(text: str) -> bool:
    return "*" in text or "?" in text or ("[" in text and "]" in text)


def fits(pattern: str, name: str) -> bool:
    """Match with `*`, `?` and `[a-z]`. After a mismatch, the last star takes one more character."""
    if "?" not in pattern and "[" not in pattern and pattern.count("*") == 1:
        head, _, tail = pattern.partition("*")
        return len(name) >= len(head) + len(tail) and name.startswith(head) and name.endswith(tail)
    at = place = 0  # in the pattern, and in the name
    after_star, taken_by_star = -1, 0
    while place < len(name):
        if pattern[at : at + 1] == "*":
            at += 1
            after_star, taken_by_star = at, place
        elif length := _length_that_fits(pattern, at, name[place]):
            at += length
            place += 1
        elif after_star >= 0:
            taken_by_star += 1
            at, place = after_star, taken_by_star
        else:
            return False
    return not pattern[at:].strip("*")


def _length_that_fits(pattern: str, at: int, char: str) -> int:
    """Return the length of the pattern's next item, if that fits the character; otherwise 0."""
    end = pattern.find("]", at + 2) if pattern[at : at + 1] == "[" else -1
    if end < 0:
        return 1 if pattern[at : at + 1] in ("?", char) else 0
    members = pattern[at + 1 : end]
    is_negated = members[0] in "!^"
    members = members[1:] if is_negated else members
    ranges = [(members[dash - 1], members[dash + 1]) for dash in range(1, len(members) - 1) if members[dash] == "-"]
    is_member = char in members or any(low <= char <= high for low, high in ranges)
    return end + 1 - at if is_member != is_negated else 0
