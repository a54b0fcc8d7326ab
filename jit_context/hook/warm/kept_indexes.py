"""An optimisation: keep each index loaded from one event to the next, for as long as Linux reports no change.

A fresh process looks at every rule's file on each call, and at every entry's on each prompt. The helper looks once,
and has inotify watch what it looked at. A change is reported before the call that makes it returns, so none is late.

A watch is not valid everywhere. These paths are still looked at each time, as a fresh process would:

- all of them, on any other system, and on a disk that another machine may change, such as a network's or a VM host's;
- a symlink and what lies under it, a file outside the tree's folder, and a file that has other hard links;
- any for which the user has no watches left.

Two changes go unseen until something else changes: a mount inside a tree, and an edit through a hard link that was
made later, to a file past an index's first 2,000.
"""

import ctypes
import os
import select
import stat
import sys

from jit_context.index import places, stamp
from jit_context.index.table import Table
from jit_context.runtime import background

_MOST_KEPT = 64
_MOST_FILES_WITH_A_WATCH = 2000  # for each index. The others have only their folder's, as watches are scarce.
_MOST_FILES_TO_WAIT_FOR = 5000
_EVERY_CHANGE = 0xFCE  # inotify's events, but for a file being opened, read or closed unchanged
_LOCAL_FILE_SYSTEMS = {
    0xEF53: "ext4",
    0x58465342: "xfs",
    0x9123683E: "btrfs",
    0x2FC12FC1: "zfs",
    0xF2F52010: "f2fs",
    0x01021994: "tmpfs",
    0x794C7630: "overlay",
}


class Watcher:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        self._events = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if sys.platform == "linux" else -1

    def can_watch(self, path: str) -> bool:
        if self._events < 0:
            return False
        facts = (ctypes.c_ulong * 32)()  # room for a `struct statfs`, which starts with the kind of file system
        return self._libc.statfs(os.fsencode(path), facts) == 0 and facts[0] in _LOCAL_FILE_SYSTEMS

    def watch(self, path: str) -> bool:
        return self.can_watch(path) and self._libc.inotify_add_watch(self._events, os.fsencode(path), _EVERY_CHANGE) > 0

    def has_seen_change(self) -> bool:
        """Since this was last asked."""
        has_seen = False
        while self._events >= 0 and select.select([self._events], [], [], 0)[0]:
            os.read(self._events, 1 << 16)
            has_seen = True
        return has_seen


class Check:
    """One look at what an index was built from. Each path is watched first and looked at second."""

    def __init__(self, folder: str, watcher: Watcher) -> None:
        self._folder = folder
        self._watcher = watcher
        self._identity = _identity_of(folder)
        self._is_watched = {"": watcher.watch(folder)}  # for each folder, by its path from the tree's
        self._files_with_a_watch = 0
        self._unwatched: dict[str, str] = {}  # each path that no watch covers, with its signature

    def observe(self, folder: str, path: str) -> str:
        is_covered = self._cover(path.removeprefix("./").removesuffix("/"))
        signature = stamp.signature_at(folder, path)
        if not is_covered:
            self._unwatched[path] = signature
        return signature

    def _cover(self, path: str) -> bool:
        """Say whether any change to the path will be reported."""
        if path in self._is_watched:
            return self._is_watched[path]
        above, _, name = path.rpartition("/")
        if name == ".." or not self._cover(above):
            return False
        whole_path = f"{self._folder}/{path}"
        try:
            status = os.lstat(whole_path)
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        if stat.S_ISDIR(status.st_mode):
            self._is_watched[path] = self._watcher.watch(whole_path)
            return self._is_watched[path]
        if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
            return False
        self._files_with_a_watch += 1
        return self._files_with_a_watch > _MOST_FILES_WITH_A_WATCH or self._watcher.watch(whole_path)

    def still_holds(self) -> bool:
        """Given that the watcher has seen no change. It would not see a folder above the tree being renamed."""
        if _identity_of(self._folder) != self._identity:
            return False
        return all(stamp.signature_at(self._folder, path) == known for path, known in self._unwatched.items())


def _identity_of(folder: str) -> tuple[int, int] | None:
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino


class KeptIndexes:
    def __init__(self) -> None:
        self._watcher = Watcher()
        self._kept: dict[tuple[str, str, bool], tuple[Table, Check]] = {}

    def open(self, root: str, dimension: str, every_file: bool) -> tuple[Table | None, bool]:
        """As `places.read_index`. Another process builds what is stale, so that no compiler swells the helper."""
        table, is_fresh = self._find(root, dimension, every_file)
        if is_fresh or (
            dimension != "tools" and not 0 < places.count_sources(root, dimension) < _MOST_FILES_TO_WAIT_FOR
        ):
            return table, is_fresh
        background.start({"rebuild": dimension, "root": root}, wait=True)
        return self._find(root, dimension, every_file)

    def _find(self, root: str, dimension: str, every_file: bool) -> tuple[Table | None, bool]:
        if self._watcher.has_seen_change() or len(self._kept) > _MOST_KEPT:
            self._kept.clear()
        key = root, dimension, every_file
        if key in self._kept and self._kept[key][1].still_holds():
            return self._kept[key][0], True
        self._kept.pop(key, None)
        folder = places.tree_folder(root)
        if not self._watcher.can_watch(folder):
            return places.read_index(root, dimension, every_file)
        check = Check(folder, self._watcher)
        table, is_fresh = places.read_index(root, dimension, every_file, check.observe)
        if table and is_fresh:
            self._kept[key] = table, check
        return table, is_fresh

    def release_pages(self) -> None:
        for table, _ in self._kept.values():
            table.release_pages()
