"""What git says of the files that we write."""

import shutil
import subprocess
from pathlib import Path


def ask_git(folder: Path | str, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """What git prints. None if it says no, is not installed, or finds no repository."""
    if not shutil.which("git"):
        return None
    # A repository's own settings could name a monitor for git to run.
    command = ["git", "-c", "core.fsmonitor=", "-C", str(folder), *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True)
    return done.stdout if done.returncode == 0 else None


def is_tracked(path: Path) -> bool:
    return path.exists() and ask_git(path.parent, "ls-files", "--error-unmatch", path.name) is not None
