"""The work that git could not bring back: uncommitted changes, files that it does not track, and lone commits."""

import os

from jit_context import system
from jit_context.checkout import top_of
from jit_context.hints import Callable, Iterator
from jit_context.match.facts import own_edits
from jit_context.match.facts.inquiry import Inquiry, Unknown
from jit_context.match.facts.scratch import overlap

# Folders with these names are output wherever they are.
_FOLDERS = frozenset(
    ".angular .astro .cache .dart_tool .discovery .docusaurus .eggs .expo .gradle .hypothesis .mypy_cache .next "  # noqa: SIM905
    ".nox .nuxt .nyc_output .output .parcel-cache .pnpm-store .pytest_cache .ruff_cache .svelte-kit .terraform .tox "
    ".turbo .venv .vite DerivedData __pycache__ _build bower_components htmlcov node_modules "
    "playwright-report storybook-static test-results".split()
)
# These are output unless they lie among sources, as `src/build/` does.
_USUAL_FOLDERS = frozenset(["build", "coverage", "dist", "out", "target"])
_SOURCE_FOLDERS = frozenset(["src", "lib", "app", "pkg", "internal", "cmd", "scripts"])
# Folders with these names may hold sources too, so they are output only where git ignores them.
_IGNORED_FOLDERS = frozenset(
    "Pods _site bin cache deps gen generated lib log logs obj site temp tmp vendor".split()  # noqa: SIM905
)
_FILES = frozenset([".DS_Store", ".coverage", ".eslintcache", "00-index.tsv", "Thumbs.db", "coverage.out"])
_ENDINGS = (".a", ".class", ".dll", ".dylib", ".egg-info", ".exe", ".log", ".o", ".pyc", ".so", ".tsbuildinfo")
_MARKERS = ("CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt")  # files that a tool leaves in a folder of its own
_PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")

_UNTRACKED = "??"
_IGNORED = "!!"
_SUBMODULE_MODE = "160000"
_ORDINARY_FILE = "H 100"  # how `git ls-files -v --stage` starts its row
MOST_SHOWN = 3


def is_build_output(path: str, top: str, is_ignored: bool) -> bool:
    """Only the names below `top` count, since a project may itself lie in a folder named `build`."""
    names = (system.relative(path, top) or "").split("/")
    if not _USUAL_FOLDERS.isdisjoint(names) and (is_ignored or _SOURCE_FOLDERS.isdisjoint(names[:1])):
        return True
    if not _FOLDERS.isdisjoint(names) or (is_ignored and not _IGNORED_FOLDERS.isdisjoint(names)):
        return True
    if names[-1] in _FILES or names[-1].endswith(_ENDINGS):
        return True
    if system.is_folder(path):
        return any(system.exists(f"{path}/{marker}") for marker in _MARKERS)
    try:
        return system.read(path, 4) in _PROGRAM_STARTS
    except (OSError, ValueError):
        return False


class Unsaved:
    """Its methods describe each piece of such work as they find it, so a caller can stop at the first few."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._git = inquiry.git

    def changes(self, top: str, is_wanted: Callable[[str], bool], with_staged: bool) -> Iterator[str]:
        """Find the uncommitted changes to tracked files. A deletion is none, because it can be done again."""
        listed = self._status(top, "--untracked-files=no")
        # Git does not look at a file that it was told to assume unchanged, but it does overwrite it.
        listed += [(" M", name) for tag, _, name in self._index(top) if tag.islower() or tag == "S"]
        for state, name in listed:
            path = f"{top}/{name}"
            if is_wanted(path) and self._has_work(top, name, state, with_staged):
                yield f"uncommitted changes to {self.shown(path)}"

    def all_in(self, path: str) -> Iterator[str]:
        """Find all that would go with this file or folder. Its path has no symlinks."""
        top = top_of(path)
        if not top:
            yield from self._on_disk(path, system.parent(path), "in no repository", is_ignored=False)
            return
        in_git_folder = system.relative(path, f"{top}/.git")
        if path == top or in_git_folder in ("", "objects", "refs", "refs/heads"):
            yield from self._history(top)
        if in_git_folder:
            yield f"{self.shown(path)} (part of the repository)"
            return

        def is_inside(other: str) -> bool:
            return system.relative(other, path) is not None

        yield from self.changes(top, is_inside, with_staged=path == top)
        yield from self.untracked_in(path, top)
        for submodule in filter(is_inside, self.submodules(top)):
            yield from self.all_in(submodule)

    def untracked_in(self, path: str, top: str) -> Iterator[str]:
        for state, name in self._status(top, "--untracked-files=normal", "--ignored=matching"):
            listed = f"{top}/{name.rstrip('/')}"
            if state in (_UNTRACKED, _IGNORED) and overlap(listed, path):
                deeper = max(listed, path, key=len)
                is_ignored = state == _IGNORED
                yield from self._on_disk(deeper, top, "ignored by git" if is_ignored else "untracked", is_ignored)

    def commits(self, top: str, tips: list[str], kept: list[str], why: str = "on no other branch") -> Iterator[str]:
        """Find the commits that lead to `tips`, and to none of the revisions that are kept."""
        revisions = "".join([*(f"{tip}\n" for tip in tips), *(f"^{one}\n" for one in kept)])
        count = f"--max-count={MOST_SHOWN + 1}"
        listed = self._git(top, "rev-list", "--oneline", count, "--stdin", stdin=revisions) if tips else ""
        for line in listed.splitlines():
            yield f"commit {line[:70]} ({why})"

    def references(self, top: str) -> dict[str, str]:
        """Return what each reference points at. A stash is left out, and so is a name for another reference."""
        listed = self._git(top, "for-each-ref", "--format=%(objectname) %(refname) %(symref)")
        rows = [line.split() for line in listed.splitlines()]
        return {row[1]: row[0] for row in rows if len(row) == 2 and row[1] != "refs/stash"}

    def stashes(self, top: str) -> list[str]:
        """Return their commits, the newest first."""
        return self._git(top, "rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--").split()

    def only_in_stash(self, top: str, stash: str) -> Iterator[str]:
        """Find what a stash holds that is neither in the files nor committed, as it would be after `stash apply`."""
        base, *other_parents = self._git(top, "rev-parse", f"{stash}^@").split()
        differing = self._names(top, "diff", "--name-only", "-z", "--no-renames", "--diff-filter=d", base, stash)
        untracked = [
            (parent, name)
            for parent in other_parents[1:]
            for name in self._names(top, "ls-tree", "-r", "--name-only", "-z", parent)
        ]
        for commit, name in [*((stash, name) for name in differing), *untracked]:
            path = f"{top}/{name}"
            stashed = self._digest_in(top, commit, name)
            is_kept = stashed in (own_edits.digest_of_file(path), self._digest_in(top, "HEAD", name))
            if not (is_kept or self._is_own(path, self._digest_in(top, base, name), stashed)):
                yield f"stashed changes to {self.shown(path)}"

    def submodules(self, top: str) -> list[str]:
        """Return the folders of those that are checked out."""
        folders = [f"{top}/{name}" for _, mode, name in self._index(top) if mode == _SUBMODULE_MODE]
        return [folder for folder in folders if system.exists(f"{folder}/.git")]

    def shown(self, path: str) -> str:
        return system.printable(system.relative(path, system.real(self._inquiry.cwd)) or path)

    def _has_work(self, top: str, name: str, state: str, with_staged: bool) -> bool:
        """`state` is git's two letters: how the index differs from HEAD, and how the file differs from the index."""
        path = f"{top}/{name}"
        if "U" in state or state == "AA":  # a conflict, which someone may have half resolved
            return True
        if system.is_folder(path):  # a submodule that is at another commit
            return False
        has_staged = with_staged and state[0] not in " D"
        has_unstaged = state[1] not in " D" and system.exists(path)
        if not (has_staged or has_unstaged):
            return False
        committed = self._digest_in(top, "HEAD", name)
        staged = committed if state[0] == " " else self._digest_in(top, ":0", name)
        if has_staged and not self._is_own(path, committed, staged):
            return True
        current = own_edits.digest_of_file(path)
        return has_unstaged and not (self._is_own(path, staged, current) or self._is_own(path, committed, current))

    def _on_disk(self, path: str, top: str, kind: str, is_ignored: bool) -> Iterator[str]:
        """Walk a file or a folder that git has no copy of."""
        waiting = [path]
        while waiting:
            self._inquiry.check_time_left()
            path = waiting.pop()
            if os.path.islink(path) or not system.exists(path) or is_build_output(path, top, is_ignored):
                continue
            if system.exists(f"{path}/.git"):
                yield from self.all_in(path)
            elif system.is_folder(path):
                waiting += [f"{path}/{name}" for name in sorted(self._list(path), reverse=True)]
            elif not self._is_own_new_file(path):
                yield f"{self.shown(path)} ({kind})"

    def _list(self, folder: str) -> list[str]:
        try:
            return os.listdir(folder)
        except OSError as error:
            raise Unknown(f"{self.shown(folder)} cannot be read") from error

    def _history(self, top: str) -> Iterator[str]:
        """Find what only this clone has. A linked worktree has just its HEAD, as its branches are kept elsewhere."""
        references = self.references(top)
        tips = self._git(top, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--").split()
        is_worktree = "/worktrees/" in system.read_text(f"{top}/.git", 4096)
        if is_worktree:
            yield from self.commits(top, tips, list(references.values()))
            return
        if self.stashes(top):
            yield f"the stashes of {self.shown(top)}"
        tips += [commit for name, commit in references.items() if name.startswith("refs/heads/")]
        pushed = [commit for name, commit in references.items() if name.startswith("refs/remotes/")]
        yield from self.commits(top, tips, pushed, why="not pushed")

    def _is_own(self, path: str, start: str, end: str) -> bool:
        return own_edits.leads_to(path, start, end, self._inquiry.session)

    def _is_own_new_file(self, path: str) -> bool:
        was_edited = own_edits.was_edited(path, self._inquiry.session)
        return was_edited and self._is_own(path, own_edits.MISSING, own_edits.digest_of_file(path))

    def _digest_in(self, top: str, revision: str, name: str) -> str:
        if "\n" in name:
            raise Unknown("a file's name has a line end in it")
        heading, _, text = self._git(top, "cat-file", "--batch", stdin=f"{revision}:{name}\n").partition("\n")
        return own_edits.MISSING if heading.endswith(" missing") else own_edits.digest_of(os.fsencode(text))

    def _status(self, top: str, *options: str) -> list[tuple[str, str]]:
        rows = self._names(top, "status", "--porcelain", "-z", "--no-renames", *options)
        return [(row[:2], row[3:]) for row in rows]

    def _index(self, top: str) -> list[tuple[str, str, str]]:
        """Return the tag, mode and name of each tracked file that is not an ordinary one."""
        remembered = self._inquiry.remembered
        if ("index", top) not in remembered:
            rows = self._names(top, "ls-files", "-v", "--stage", "-z")
            remembered["index", top] = [row for row in rows if not row.startswith(_ORDINARY_FILE)]
        return [(row[0], row[2:8], row.partition("\t")[2]) for row in remembered["index", top]]

    def _names(self, top: str, *arguments: str) -> list[str]:
        return self._git(top, *arguments).split("\0")[:-1]
