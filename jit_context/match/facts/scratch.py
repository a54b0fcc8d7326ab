"""The scratch places of a line: folders that it makes itself, so that nothing in them was there before."""

from jit_context import system
from jit_context.checkout import top_of
from jit_context.model.call import WRITES
from jit_context.shell.expand import resolve
from jit_context.shell.files import CallFile
from jit_context.shell.run import ERREXIT, Run

_OTHER_SETTINGS = frozenset(["--global", "--system", "--file"])
_REACH_A_REMOTE = ("push", "send-pack")


class Scratch:
    """What a line's commands have made so far. It is told of them in order."""

    def __init__(self) -> None:
        self._folders: set[str] = set()
        self._removed: set[str] = set()
        self._brought_in: set[str] = set()  # where something from outside has been moved or linked to
        self._repositories: dict[str, dict[str, str]] = {}  # each with the places of its remotes, by name
        self._worktrees: set[str] = set()

    def add(self, run: Run, files: list[CallFile]) -> None:
        if run.inside or run.is_elsewhere or run.is_cwd_guessed or run.roles.is_rehearsal:
            return
        paths = [resolve(word, run.cwd) for word in run.operands]
        if run.tool == "git":
            self._add_git(run, paths)
        elif run.tool == "mktemp" and run.output:
            self._note_made(run.output.strip())
        elif run.tool == "mkdir":
            for path in paths:
                self._note_made(path)
        elif run.tool == "rm" and "--recursive" in run.roles.flags:
            self._removed.update(paths)
        elif run.tool == "cp" and paths:
            self._note_made(paths[-1])
        elif run.tool in ("mv", "ln", "mount") and not all(map(self.holds, paths)):
            self._brought_in.update(file.path for file in files if file.action == WRITES)

    def holds(self, path: str) -> bool:
        """The path is in a new folder, and nothing older can be reached through it."""
        is_new = any(_is_in(path, folder) for folder in self._folders)
        return is_new and not any(overlap(path, other) for other in self._brought_in)

    def holds_all_of(self, run: Run) -> bool:
        """This git command acts only on repositories that the line has made."""
        invocation = run.roles.last
        given = [*invocation.values.get("--git-dir", []), *invocation.values.get("--work-tree", [])]
        if not all(self.holds(resolve(word, run.cwd)) for word in given):
            return False
        if run.subcommand == "config" and not _OTHER_SETTINGS.isdisjoint(invocation.flags):
            return False
        folder = resolve(invocation.values.get("--git-dir", ["."])[-1], run.cwd)
        repository = self._repository_of(folder)
        is_in_older_checkout = not repository and bool(top_of(folder))
        if not self.holds(folder) or is_in_older_checkout or any(_is_in(folder, one) for one in self._worktrees):
            return False
        if run.subcommand not in _REACH_A_REMOTE:
            return True
        remote = run.operands[0] if run.operands else "origin"
        return self.holds(self._repositories.get(repository, {}).get(remote) or _place_of(remote, run))

    def _add_git(self, run: Run, paths: list[str]) -> None:
        words = run.operands
        if run.subcommand == "init":
            self._note_repository(paths[-1] if paths else run.cwd, {})
        elif run.subcommand == "clone" and words:
            origin = _place_of(words[0], run)
            # If a download fails and the line goes on, so does the `cd` after it, and the rest runs where it was.
            if origin or run.then == "&&" or ERREXIT in run.options:
                name = words[0].rstrip("/").rpartition("/")[2].removesuffix(".git")
                self._note_repository(paths[1] if len(paths) > 1 else resolve(name, run.cwd), {"origin": origin})
        elif run.subcommand in ("remote add", "remote set-url") and len(words) > 1:
            self._repositories.get(self._repository_of(run.cwd), {})[words[0]] = _place_of(words[-1], run)
        elif run.subcommand == "worktree add" and paths:
            self._note_made(paths[0])
            if not self.holds_all_of(run):  # its branches and stashes are those of an older repository
                self._worktrees.add(paths[0])

    def _note_repository(self, folder: str, remotes: dict[str, str]) -> None:
        self._note_made(folder)
        if self.holds(folder):
            self._repositories[folder] = remotes

    def _note_made(self, folder: str) -> None:
        """The folders above it that are missing are made with it."""
        if "$" not in folder and self._is_missing(folder):
            while self._is_missing(system.parent(folder)):
                folder = system.parent(folder)
            self._folders.add(folder)

    def _is_missing(self, path: str) -> bool:
        return bool(path) and (not system.exists(path) or any(_is_in(path, folder) for folder in self._removed))

    def _repository_of(self, folder: str) -> str:
        return max((top for top in self._repositories if _is_in(folder, top)), key=len, default="")


def overlap(path: str, other: str) -> bool:
    """One of the two paths is the other, or holds it."""
    return _is_in(path, other) or _is_in(other, path)


def _is_in(path: str, folder: str) -> bool:
    return system.relative(path, folder) is not None


def _place_of(remote: str, run: Run) -> str:
    """Return the folder that a remote's address names, or "" if that may be on another machine."""
    address = remote.removeprefix("file://")
    is_relative_path = ":" not in address and ("/" in address or "." in address)
    return resolve(address, run.cwd) if is_relative_path or system.is_absolute(address) else ""
