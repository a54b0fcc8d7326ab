"""Change several files together, so that no failure or kill leaves one of them empty or half written.

Each new text is first written in full to a hidden draft beside its file, so a full disk changes nothing. Then the
drafts take their places in the order given, and last the deletions are made. A failure at that stage is undone. A kill
cannot be, so callers list a text's new home before its old one.
"""

import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from jit_context.errors import JitError
from jit_context.user_files.reading import TextFile, decode

_DRAFT_SUFFIX = ".jit-draft"


@dataclass
class _Change:
    path: Path
    old: bytes | None  # None if there is no file
    new: bytes
    draft: Path


def write(files: Mapping[Path, str | bytes | None], as_read: Iterable[TextFile] = ()) -> None:
    """Give each file its text, or its exact bytes, or delete it for None. Raises JitError.

    A text is saved with the encoding and line ends that the file has. Modes, owners, symlinks and hard links are kept.
    Nothing is written if one of the files in `as_read` has changed since it was read.
    """
    changes: list[_Change] = []
    placed: list[_Change] = []
    new_folders: list[Path] = []
    path = Path()
    try:
        for file in as_read:
            path = file.path
            if _bytes_of(path) != (file.data if file.exists else None):
                raise JitError(f"{path} changed while jit was working. Nothing was written. Run the command again.")
        for folder in {Path(os.path.realpath(path)).parent for path in files}:
            _remove_old_drafts(folder)
        for path, content in files.items():
            if content is not None and (change := _plan(path, content, len(changes))):
                changes.append(change)
                new_folders += reversed([folder for folder in change.path.parents if not folder.exists()])
                _write_draft(change)
        for change in changes:
            path = change.path
            placed.append(change)
            _put_in_place(change)
    except BaseException as error:
        _undo(changes, placed, new_folders)
        if isinstance(error, OSError):
            raise JitError(f"{path} cannot be written: {error.strerror}. Nothing was changed.") from error
        raise
    for path, content in files.items():
        if content is None:
            _delete(path)


def _bytes_of(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file():
        raise JitError(f"{path} cannot be written: it is not a regular file. Nothing was changed.")
    return path.read_bytes()


def _plan(path: Path, content: str | bytes, number: int) -> _Change | None:
    """Return None if the file holds that content already."""
    old = _bytes_of(path)
    new = content if isinstance(content, bytes) else decode(old or b"", path).encoded(content)
    if new == old:
        return None
    if old is not None and not os.access(path, os.W_OK):
        raise JitError(f"{path} cannot be written: it is read-only. Nothing was changed.")
    target = Path(os.path.realpath(path))
    return _Change(target, old, new, target.with_name(f".{os.getpid()}-{number}{_DRAFT_SUFFIX}"))


def _remove_old_drafts(folder: Path) -> None:
    """A killed command leaves its drafts behind."""
    for draft in folder.glob(f".*{_DRAFT_SUFFIX}"):
        draft.unlink(missing_ok=True)


def _write_draft(change: _Change) -> None:
    change.path.parent.mkdir(parents=True, exist_ok=True)
    is_new = change.old is None
    # The draft of a private file must not be readable by others, even for a moment.
    with open(change.draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o666 if is_new else 0o600)) as draft:
        draft.write(change.new)
        if not is_new:
            draft.flush()
            os.fsync(draft.fileno())  # or a power cut could leave an empty file in the old one's place
    if not is_new:
        if sys.platform != "win32":
            status = change.path.stat()
            with suppress(PermissionError):  # only root may give a file away
                os.chown(change.draft, status.st_uid, status.st_gid)
        shutil.copymode(change.path, change.draft)


def _put_in_place(change: _Change) -> None:
    if change.old is not None and change.path.stat().st_nlink > 1:
        _overwrite(change.path, change.new)
        change.draft.unlink()
    else:
        os.replace(change.draft, change.path)


def _overwrite(path: Path, data: bytes) -> None:
    """A rename would part the file from its other hard links, so it is written where it is, in one call.

    Blank lines cover the rest of a longer old text until the file is cut to length.
    """
    with open(path, "r+b") as file:
        file.write(data.ljust(path.stat().st_size, b"\n"))
        file.truncate(len(data))


def _undo(changes: list[_Change], placed: list[_Change], new_folders: list[Path]) -> None:
    for change in changes:
        with suppress(OSError):
            change.draft.unlink()
    for change in reversed(placed):
        with suppress(OSError):
            if change.old is None:
                change.path.unlink()
            elif change.path.read_bytes() != change.old:
                _overwrite(change.path, change.old)
    for folder in reversed(new_folders):
        with suppress(OSError):
            folder.rmdir()


def _delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise JitError(f"{path} cannot be deleted: {error.strerror}. Fix that, and run the command again.") from error
