"""Run git, in a way that starts no program which a repository names, and ask it about the files that we write."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from jit_context.errors import JitError
from jit_context.model import limits
from jit_context.model.entry import DIMENSIONS, MANUAL

UNIGNORE_ADVICE = "Narrow that pattern. For a whole .claude folder, write `.claude/*`, then `!.claude/jit-context/`."
_MOST_SECONDS = limits.GIT_TIME.most
_RUNS_NOTHING = ("-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
# Git sets these for its hooks. They would send every command to that hook's repository, whatever the folder.
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class GitError(JitError):
    """Git is missing, or failed. The text is git's own reason."""


def run(folder: str, *arguments: str, stdin: str = "", env: Mapping[str, str] | None = None) -> str:
    """What git prints, without the last line's end. Raises GitError."""
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_ONE_REPOSITORY}
    try:
        done = subprocess.run(
            ["git", *_RUNS_NOTHING, "-C", folder, *arguments],
            input=os.fsencode(stdin),
            capture_output=True,
            env={**inherited, **(env or {})},
            timeout=_MOST_SECONDS,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed") from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git took more than {_MOST_SECONDS} seconds") from error
    if done.returncode:
        # A reason that ends in a colon goes on in the next line.
        lines = os.fsdecode(done.stderr).replace(":\n", ": ").splitlines()
        reasons = [line.partition(" ")[2] for line in lines if line.startswith(("fatal: ", "error: "))] or lines
        raise GitError(reasons[0].rstrip(".") if reasons else f"git exited with {done.returncode}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def ask(folder: str, *arguments: str, stdin: str = "", env: Mapping[str, str] | None = None) -> str:
    """For a question that may have no answer: what git prints, or "" if it fails."""
    try:
        return run(folder, *arguments, stdin=stdin, env=env)
    except GitError:
        return ""


def is_tracked(path: Path) -> bool:
    return path.exists() and bool(ask(str(path.parent), "ls-files", "--error-unmatch", path.name))


def rule_that_ignores_entries(tree_folder: str) -> str:
    """As `file:line:pattern`, what keeps git from adding a new entry of the manual layer. "" if nothing does."""
    new_entries = "".join(f"{dimension}/{MANUAL}/new-entry.md\0" for dimension in DIMENSIONS)
    answer = ask(tree_folder, "check-ignore", "--verbose", "-z", "--stdin", stdin=new_entries)
    fields = answer.split("\0")
    for file, line, pattern in zip(fields[0::4], fields[1::4], fields[2::4], strict=False):
        if not pattern.startswith("!"):
            return f"{file}:{line}:{pattern}"
    return ""
