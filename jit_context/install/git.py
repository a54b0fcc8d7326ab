"""What git says of the files that we write."""

import os
import shutil
import subprocess
from pathlib import Path

from jit_context.index.tree import DIMENSIONS
from jit_context.model.entry import MANUAL

UNIGNORE_ADVICE = "Narrow that pattern. For a whole .claude folder, write `.claude/*`, then `!.claude/jit-context/`."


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


def rule_that_ignores_entries(tree_folder: str) -> str:
    """As `file:line:pattern`, what keeps git from adding a new entry of the manual layer. "" if nothing does."""
    new_entries = "".join(f"{dimension}/{MANUAL}/new-entry.md\0" for dimension in DIMENSIONS)
    answer = ask_git(tree_folder, "check-ignore", "--verbose", "-z", "--stdin", stdin=new_entries.encode())
    fields = os.fsdecode(answer or b"").split("\0")
    for file, line, pattern in zip(fields[0::4], fields[1::4], fields[2::4], strict=False):
        if not pattern.startswith("!"):
            return f"{file}:{line}:{pattern}"
    return ""
