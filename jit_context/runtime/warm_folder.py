"""Start, find and stop helpers. Each has a folder, named for its host's process id and the place where that id holds.

A helper holds a lock on its folder for as long as it lives. Nothing here sends it a signal, because a process id may
have been reused, or be another container's. It ends when it finds its `status` gone.
"""

from __future__ import annotations

import os
import sys
import time

from jit_context import system
from jit_context.runtime import background

STATUS = "status"  # the helper's process id, and how many calls it has answered
FAILURE = "failure"  # in place of `status`, until the helper has started and after it has failed. It holds the cause.
BELL = "bell"  # a FIFO. A line in it makes the helper look around.

_SECONDS_TO_END = 3
_SECONDS_AFTER_A_FAILURE = 300  # before another helper is tried, unless a session starts
_SECONDS_TO_KEEP_A_STRANGERS_FOLDER = 24 * 3600
_OPEN_TO_OTHERS = 0o077


def off_path() -> str:
    """While this file exists, no helper is started. It holds the reason."""
    return system.user_folder("XDG_DATA_HOME", ".local/share") + "/no-warm"


def top_folder() -> str:
    return f"{system.state_folder()}/warm"


def folder_of(host: int) -> str:
    return f"{top_folder()}/{host}-{_this_place()}"


def _this_place() -> str:
    """A name for this boot and these namespaces. Machines and containers can share a home, and repeat process ids."""
    if not os.path.isdir("/proc/self/ns"):
        return system.digest(os.uname().nodename)
    with open("/proc/sys/kernel/random/boot_id", "rb") as file:
        boot = file.read()
    return system.digest(repr([boot, *(os.readlink(f"/proc/self/ns/{kind}") for kind in ("pid", "mnt", "net"))]))


def folders(top: str = "") -> list[str]:
    top = top or top_folder()
    return [f"{top}/{name}" for name in sorted(os.listdir(top))] if os.path.isdir(top) else []


def host_of(folder: str) -> int:
    """0 for a folder that is not ours."""
    digits = os.path.basename(folder).partition("-")[0]
    return int(digits) if digits.isascii() and digits.isdecimal() else 0


def is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except PermissionError:
        return True
    except (ProcessLookupError, OverflowError):
        return False
    return True


def require_private(folder: str) -> None:
    """Raises OSError unless it is a real folder, and the user's alone."""
    status = os.lstat(folder)
    if status.st_uid != os.geteuid():
        raise OSError(0, "It belongs to another user", folder)
    if status.st_mode & _OPEN_TO_OTHERS:  # as a symlink is
        raise OSError(0, "It is a symlink, or open to other users", folder)


class HelperFolder:
    """An open folder. If it is deleted and made anew, this stays the old one, and cannot harm the new."""

    def __init__(self, path: str, descriptor: int | None = None) -> None:
        """Raises OSError."""
        self.path = path
        self.host = host_of(path)
        if descriptor is None:
            require_private(os.path.dirname(path))
            require_private(path)
            descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        self.descriptor = descriptor
        self._status = -1  # the open `status`, which only the helper has
        self._answered = 0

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

    def status(self) -> tuple[int, int] | None:
        """The helper's process id, and how many calls it has answered. None unless one is running."""
        words = system.read_text(f"{self.path}/{STATUS}").split()
        return (int(words[0]), int(words[1])) if len(words) == 2 and not self.take() else None

    def failure(self) -> str:
        """Why the last helper gave up, or "" if it did not."""
        if not self.has(FAILURE) or not self.take():
            return ""
        return system.read_text(f"{self.path}/{FAILURE}") or "it could not say why, so the disk may be full"

    def has_failed_lately(self) -> bool:
        return self.has(FAILURE) and _age(f"{self.path}/{FAILURE}") < _SECONDS_AFTER_A_FAILURE

    def show_whereabouts(self) -> None:
        """By these links, `call.sh` sees that the helper is alive, and shares its namespaces."""
        if os.path.isdir("/proc/self/ns"):
            process = os.path.realpath("/proc/self")
            os.symlink(process, "process", dir_fd=self.descriptor)
            os.symlink(f"{process}/fd/{self.descriptor}", "held", dir_fd=self.descriptor)

    def announce_start(self) -> None:
        self._status = self.open(FAILURE, os.O_WRONLY)
        self._write_status()
        os.rename(FAILURE, STATUS, src_dir_fd=self.descriptor, dst_dir_fd=self.descriptor)

    def count_answer(self) -> None:
        self._answered += 1
        self._write_status()

    def _write_status(self) -> None:
        os.pwrite(self._status, f"{os.getpid()} {self._answered}\n".encode(), 0)

    def give_up(self, cause: str) -> None:
        """A rename needs no room, so even on a full disk this leaves `failure` behind."""
        if self.has(STATUS):
            os.rename(STATUS, FAILURE, src_dir_fd=self.descriptor, dst_dir_fd=self.descriptor)
        self.empty(but=FAILURE)
        self.write(FAILURE, cause.encode(errors="replace"))

    def open(self, name: str, flags: int) -> int:
        return os.open(name, flags | os.O_NOFOLLOW, 0o600, dir_fd=self.descriptor)

    def write(self, name: str, data: bytes) -> None:
        descriptor = self.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        try:
            while data:
                data = data[os.write(descriptor, data) :]
        finally:
            os.close(descriptor)

    def make_fifo(self, name: str) -> int:
        """It is open both ways, so that it does not end when a shell closes it. It replaces an older one at once."""
        os.mkfifo(f"{self.path}/new", 0o600)
        descriptor = self.open("new", os.O_RDWR)
        os.rename("new", name, src_dir_fd=self.descriptor, dst_dir_fd=self.descriptor)
        return descriptor

    def has(self, name: str) -> bool:
        return os.access(name, os.F_OK, dir_fd=self.descriptor)

    def remove(self, name: str) -> None:
        try:
            os.unlink(name, dir_fd=self.descriptor)
        except FileNotFoundError:
            pass

    def empty(self, but: str = "") -> None:
        for name in os.listdir(self.descriptor):
            if name != but:
                self.remove(name)

    def delete(self) -> None:
        self.empty()
        os.rmdir(self.path)


def _age(path: str) -> float:
    return abs(time.time() - os.lstat(path).st_mtime)


def start_helper(host: str, at_once: bool = False) -> None:
    """`host` is the process id of the hook's parent. Whatever goes wrong, calls are still answered.

    Unless `at_once`, a helper is worth starting only when the same parent has called before.
    """
    if not host.isdecimal() or not int(host) or os.path.exists(off_path()):
        return
    try:
        path = folder_of(int(host))
        if not os.path.lexists(path):
            _clear_up()
            system.make_folder(path)
            if not at_once:
                return
        with HelperFolder(path) as folder:
            if folder.take() and (at_once or not folder.has_failed_lately()):
                folder.empty()
                folder.write(FAILURE, b"")
                # The helper inherits the lock with the descriptor, so no second one can start in the meantime.
                background.start({"serve": path, "descriptor": folder.descriptor}, keep_open=folder.descriptor)
    except OSError:
        pass


def _clear_up() -> None:
    """Delete the folders whose host has ended. Of a host in another place, only the folder's age can tell."""
    for path in folders():
        host = host_of(path)
        is_over = not is_alive(host) if path == folder_of(host) else _age(path) > _SECONDS_TO_KEEP_A_STRANGERS_FOLDER
        if is_over:
            _delete_unless_taken(path)


def stop_all(top: str = "") -> int:
    """Returns how many were running. A host whose hooks are still warm starts another."""
    if sys.platform == "win32":
        return 0
    running = sum(_dismiss(path) for path in folders(top))
    deadline = time.monotonic() + _SECONDS_TO_END  # one that takes longer ends after the event that it is working on
    for path in folders(top):
        while not _delete_unless_taken(path) and time.monotonic() < deadline:
            time.sleep(0.005)
            _dismiss(path)  # it may only now have started
    return running


def _dismiss(path: str) -> bool:
    """Says whether a helper was running."""
    is_running = False
    try:
        with HelperFolder(path) as folder:
            is_running = not folder.take()
            folder.remove(STATUS)
            with open(folder.open(BELL, os.O_WRONLY | os.O_NONBLOCK), "wb") as bell:
                bell.write(b"\n")
    except OSError:
        pass
    return is_running


def _delete_unless_taken(path: str) -> bool:
    """False if a helper has the folder."""
    try:
        with HelperFolder(path) as folder:
            if not folder.take():
                return False
            folder.delete()
    except OSError:
        pass
    return True
