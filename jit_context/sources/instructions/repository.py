"""What git knows of the project: its tracked files, their state, and its commits. Nothing here changes anything."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from jit_context import git, user_files
from jit_context.errors import JitError

_SYMLINK_MODE = "120000"
_ENVIRONMENT = {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}


class Commit(NamedTuple):
    id: str
    subject: str
    files: list[str]


class Repository:
    """Paths are from the project's root, which may be a subfolder of the checkout."""

    def __init__(self, root: str, with_untracked: bool = False) -> None:
        self.root = root
        self._with_untracked = with_untracked  # files that git would add count as tracked

    def _run(self, *arguments: str) -> str:
        try:
            return git.run(self.root, *arguments, env=_ENVIRONMENT)
        except git.GitError as error:
            raise JitError(f"This needs a git repository, and git failed in {self.root}: {error}.") from error

    def _ask(self, *arguments: str) -> str:
        return git.ask(self.root, *arguments, env=_ENVIRONMENT)

    @cached_property
    def _modes(self) -> dict[str, str]:
        rows = (row.partition("\t") for row in _split(self._run("ls-files", "--stage", "-z")))
        modes = {file: about.split()[0] for about, _, file in rows}
        return modes | dict.fromkeys(self.untracked_files(), "") if self._with_untracked else modes

    @property
    def files(self) -> list[str]:
        return list(self._modes)

    def untracked_files(self) -> list[str]:
        """Return the files that git neither tracks nor ignores."""
        return _split(self._run("ls-files", "--others", "--exclude-standard", "-z"))

    def tracks(self, file: str) -> bool:
        return file in self._modes

    def is_link(self, file: str) -> bool:
        """This holds also where the system has no symlinks, and git has put the target's name in a plain file."""
        return self._modes.get(file) == _SYMLINK_MODE

    @cached_property
    def has_commits(self) -> bool:
        return bool(self._ask("rev-parse", "--verify", "--quiet", "HEAD"))

    def changed(self, files: list[str]) -> list[str]:
        """Return those that differ from the last commit, even if git has been told not to look at them."""
        if not self.has_commits:
            return files
        changed = _split(self._run("diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--", *files))
        unwatched = [row[2:] for row in _split(self._run("ls-files", "-v", "-z", "--", *files)) if row[0] in "hsS"]
        for file in unwatched:
            if self._ask("hash-object", "--", file) not in ("", self._ask("rev-parse", f"HEAD:./{file}")):
                changed.append(file)
        return sorted(set(changed))

    def ignored(self, files: Iterable[str]) -> list[str]:
        return _split(git.ask(self.root, "check-ignore", "-z", "--stdin", stdin="\0".join(files)))

    def commits(self, most: int) -> list[Commit]:
        """Return the last commits, the newest first, without merges."""
        if not self.files or not self.has_commits:
            return []
        options = ["--no-merges", "--no-show-signature", "--no-renames", "--root", "--name-only", "--relative", "-z"]
        log = self._run("log", *options, f"--max-count={most}", "--format=%x00%x00%h %s", "--", ".")
        commits = []
        for record in filter(None, (record.strip("\0") for record in log.split("\0\0"))):
            head, *files = record.split("\0")
            id, _, subject = head.partition(" ")
            commits.append(Commit(id, subject, [file.removeprefix("\n") for file in files]))
        return commits

    def last_commit(self, paths: list[str], *conditions: str) -> str:
        """Return the newest that changed one of the paths and meets these conditions of `git log`, or ""."""
        return self._ask("log", "--no-show-signature", "-1", "--format=%H", *conditions, "--", *paths)

    def first_commit_since_absent(self, folders: list[str]) -> str:
        """Return the commit that brought these folders, after they had last been absent. "" if HEAD lacks them."""
        first = ""
        for commit in self._ask("log", "--no-show-signature", "--format=%H", "--", *folders).split():
            if not self._ask("ls-tree", commit, "--", *folders):
                break
            first = commit
        return first

    def was_modified(self, file: str) -> bool:
        """Say whether git has seen the file change since it was added."""
        changed_here = self._ask("diff", "--name-only", "--diff-filter=M", "HEAD", "--", file)
        return bool(changed_here or self.last_commit([file], "--diff-filter=M"))

    def lines_removed(self, since: str, folder: str) -> set[str]:
        """Return the lines that were taken out of the folder's files after that commit, also in the working tree."""
        plain = ("--no-color", "--no-ext-diff", "--no-textconv", "--unified=0")
        patches = self._ask("log", "--no-show-signature", "--format=", "--patch", *plain, f"{since}..", "--", folder)
        patches += "\n" + self._ask("diff", *plain, "HEAD", "--", folder)
        return {line[1:].removesuffix("\r") for line in patches.split("\n") if line.startswith("-")}

    def text_at(self, commit: str, file: str) -> str:
        """Return the file's text in that commit, or "" if it had none."""
        blob = f"{commit}:./{file}"
        data = os.fsencode(self._ask("cat-file", "blob", blob))
        if len(data) < int(self._ask("cat-file", "-s", blob) or 0):  # an answer comes without its last line end
            data += b"\n"
        try:
            return user_files.decode(data).text
        except user_files.Unreadable:
            return ""


def _split(listing: str) -> list[str]:
    return [row for row in listing.split("\0") if row]
