"""Can the hook write what it has to?"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.model.finding import Finding
from jit_context.runtime import log

_TEST_BYTES = 16_384  # more than a file system keeps beside a file's name, so that a full disk shows


def check_state(tree: Tree) -> Iterator[Finding]:
    folder = system.state_folder()
    for part in (folder, f"{folder}/sessions"):
        if cause := _why_not_writable(part):
            message = f"{part} cannot be written ({cause}), so `once`, `after` and `until` do not work."
            yield Finding("error", "state", message, "Make it writable, or set XDG_STATE_HOME to a folder that is.")
            return
    yield Finding("ok", "state", f"{folder} can be written.")


def check_log(tree: Tree) -> Iterator[Finding]:
    folder = f"{tree.folder}/{log.FOLDER}"
    if cause := _why_not_writable(folder):
        message = f"{folder} cannot be written ({cause}), so nothing is logged."
        yield Finding("warning", "log", message, "Make it a folder that you can write.")


def _why_not_writable(folder: str) -> str:
    """Found by writing, since permissions say nothing of a full disk or a quota."""
    nearest = next(path for path in (Path(folder), *Path(folder).parents) if os.path.lexists(path))
    try:
        with tempfile.TemporaryFile(dir=nearest) as file:
            file.write(bytes(_TEST_BYTES))
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        return error.strerror or str(error)
    return ""
