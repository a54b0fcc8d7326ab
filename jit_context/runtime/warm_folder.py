"""The folders of the helpers that `jit init --warm` keeps running: one for each host, named by its process id.

A helper holds a lock on its folder for as long as it lives. Nothing here sends it a signal, because a process id may
have been reused, or be another container's. It ends when it finds its files gone.
"""

from __future__ import annotations

import time

from jit_context import system
from jit_context.system import os

REQUEST = "request"
SIGNAL = "signal"
BUSY = "busy"
STATUS = "status"
_SECONDS_TO_END = 3
_OPEN_TO_OTHERS = 0o077


def switch_path() -> str:
    """The file that exists while the user wants helpers. `install/warm.py` keeps it."""
    return system.user_folder("XDG_DATA_HOME", ".local/share") + "/warm"


def top_folder() -> str:
    return f"{system.state_folder()}/warm"


def folder_of(host: int) -> str:
    return f"{top_folder()}/{host}"


def hosts() -> list[int]:
    """Those that have a folder."""
    names = os.listdir(top_folder()) if system.is_folder(top_folder()) else []
    return sorted(int(name) for name in names if name.isascii() and name.isdecimal())


def is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except PermissionError:
        return True
    except (ProcessLookupError, OverflowError):
        return False
    return True


def status_line(helper: int, answered: int) -> bytes:
    return f"{helper} {answered}\n".encode()


def require_private(folder: str) -> None:
    """Raises OSError unless it is a real folder, and the user's alone."""
    status = os.lstat(folder)
    if status.st_uid != os.geteuid():
        raise OSError(0, "It belongs to another user", folder)
    if status.st_mode & _OPEN_TO_OTHERS:  # as a symlink is
        raise OSError(0, "It is a symlink, or open to other users", folder)


class HelperFolder:
    """An open folder. If it is deleted and made anew, this stays the old one, and cannot harm the new."""

    def __init__(self, host: int, descriptor: int | None = None) -> None:
        """Raises OSError."""
        self.host = host
        self.path = folder_of(host)
        if descriptor is None:
            require_private(top_folder())
            require_private(self.path)
            descriptor = os.open(self.path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        self.descriptor = descriptor

    def __enter__(self) -> HelperFolder:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)

    def take(self) -> bool:
        """Lock it until it is closed. False if a helper has it."""
        import fcntl  # which Windows lacks

        try:
            fcntl.flock(self.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def prepare(self) -> None:
        """Make a new helper's files. `busy` comes first, so that no call gets in before the helper is ready."""
        self.empty()
        for name in (BUSY, STATUS):
            os.close(self.open(name, os.O_WRONLY | os.O_CREAT))
        for name in (REQUEST, SIGNAL):
            os.mkfifo(name, 0o600, dir_fd=self.descriptor)

    def status(self) -> tuple[int, int] | None:
        """The helper's process id, and how many calls it has answered. None unless one is running."""
        words = system.read_text(f"{self.path}/{STATUS}").split()
        return (int(words[0]), int(words[1])) if len(words) == 2 and not self.take() else None

    def open(self, name: str, flags: int) -> int:
        return os.open(name, flags | os.O_NOFOLLOW, 0o600, dir_fd=self.descriptor)

    def has(self, name: str) -> bool:
        return os.access(name, os.F_OK, dir_fd=self.descriptor)

    def remove(self, name: str) -> None:
        try:
            os.unlink(name, dir_fd=self.descriptor)
        except FileNotFoundError:
            pass

    def empty(self) -> None:
        """`busy` goes last, so that no second call gets in beside one that is under way."""
        for name in (REQUEST, SIGNAL):
            self.remove(name)
        for name in os.listdir(self.descriptor):
            self.remove(name)

    def delete(self) -> None:
        self.empty()
        os.rmdir(self.path)


def clear_up() -> None:
    """Delete the folders whose host has ended, and which no helper has."""
    for host in hosts():
        if not is_alive(host):
            _delete_unless_taken(host)


def stop_all() -> int:
    """Returns how many were running. A host whose hooks are still warm starts another."""
    running = sum(_dismiss(host) for host in hosts())
    deadline = time.monotonic() + _SECONDS_TO_END  # one that takes longer ends after the event that it is working on
    for host in hosts():
        while not _delete_unless_taken(host) and time.monotonic() < deadline:
            time.sleep(0.02)
    return running


def _dismiss(host: int) -> bool:
    """Whether a helper was running."""
    try:
        with HelperFolder(host) as folder:
            is_running = not folder.take()
            folder.remove(STATUS)
            return is_running
    except OSError:
        return False


def _delete_unless_taken(host: int) -> bool:
    """False if a helper has the folder."""
    try:
        with HelperFolder(host) as folder:
            if not folder.take():
                return False
            folder.delete()
    except OSError:
        pass
    return True
