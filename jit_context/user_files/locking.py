"""Keep two runs of jit from changing one project's files at once."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jit_context import system
from jit_context.errors import JitError

if sys.platform != "win32":
    import fcntl

_MOST_SECONDS = 60
_held: set[Path] = set()


@contextmanager
def locked(folder: Path | str, most_seconds: float = _MOST_SECONDS) -> Iterator[None]:
    """Hold the lock on a project's root, or on a user's folder, from the first read to the last write.

    It may be taken again inside itself. It ends with the process, so a killed command leaves no lock behind.
    """
    place = Path(folder).resolve()
    place = next(one for one in (place, *place.parents) if one.is_dir())
    if place in _held:
        yield
        return
    descriptor = _open(place)
    try:
        deadline = time.monotonic() + most_seconds
        while not _take(descriptor):
            if time.monotonic() >= deadline:
                raise JitError(f"Another jit command is changing {place}. Let it finish, and try again.")
            time.sleep(0.02)
        _held.add(place)
        yield
    finally:
        _held.discard(place)
        _release(descriptor)


def _open(folder: Path) -> int:
    """The folder itself is locked, which needs no file of ours. Windows can lock only a file."""
    if sys.platform == "win32":
        return system.create_file(f"{system.state_folder()}/locks/{system.digest(str(folder).lower())}", os.O_RDWR)
    return os.open(folder, os.O_RDONLY)


def _take(descriptor: int) -> bool:
    """Return False while another process holds the lock."""
    try:
        if sys.platform == "win32":
            system.lock(descriptor, wait=False)
        else:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # Some network disks have no locks. There, `write` still refuses a file that changed after it was read.
    return True


def _release(descriptor: int) -> None:
    """Closing is not enough, since a child that was forked meanwhile has the descriptor too."""
    if sys.platform != "win32":
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)
    os.close(descriptor)
