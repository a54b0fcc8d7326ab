"""Write several files so that a full disk leaves all of them as they were."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from jit_context.errors import JitError


def write_together(files: Mapping[Path, bytes]) -> None:
    """Each is first written under a hidden name beside its place. Only then do they all take their places."""
    drafts: dict[Path, Path] = {}
    new_folders: list[Path] = []
    try:
        for number, (path, data) in enumerate(files.items()):
            try:
                new_folders += reversed([folder for folder in path.parents if not folder.exists()])
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path] = path.with_name(f".{os.getpid()}-{number}.tmp")
                with drafts[path].open("xb") as draft:
                    draft.write(data)
            except OSError as error:
                raise JitError(f"{path} cannot be written: {error.strerror}. Nothing was changed.") from error
        for path in files:
            drafts.pop(path).replace(path)
    except BaseException:
        for draft_path in drafts.values():
            with suppress(OSError):
                draft_path.unlink()
        for folder in reversed(new_folders):
            with suppress(OSError):
                folder.rmdir()
        raise
