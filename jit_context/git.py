"""Run git, in a way that starts no program which a repository names, and ask it about the files that we write."""

import os
import subprocess
import time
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

# What a question must not do: lock the index to refresh it, check signatures, or fetch what a partial clone lacks.
_ONLY_READS = ("--no-optional-locks", "-c", "diff.autoRefreshIndex=false", "-c", "log.showSignature=false")
_QUESTION_ENVIRONMENT = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
# To look into a submodule, git would start itself there, under that repository's own configuration.
_SKIPS_SUBMODULES = "--ignore-submodules=dirty"
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--submodule=short", _SKIPS_SUBMODULES)
_SAFE_OPTIONS = {"status": (_SKIPS_SUBMODULES,), "diff": _PLAIN_DIFF, "log": _PLAIN_DIFF, "show": _PLAIN_DIFF}


class GitError(JitError):
    """Git is missing, or failed. The text is git's own reason."""


def run(
    folder: str, *arguments: str, stdin: str = "", env: Mapping[str, str] | None = None, seconds: float = _MOST_SECONDS
) -> str:
    """Return what git prints, without the last line's end. Raises GitError."""
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_ONE_REPOSITORY}
    try:
        done = subprocess.run(
            ["git", *_RUNS_NOTHING, "-C", folder, *arguments],
            input=os.fsencode(stdin),
            capture_output=True,
            env={**inherited, **(env or {})},
            timeout=seconds,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed") from error
    except (OSError, ValueError) as error:
        raise GitError(f"git could not be started ({error})") from error
    except subprocess.TimeoutExpired as error:
        raise GitError("git took too long") from error
    if done.returncode:
        # A reason that ends in a colon goes on in the next line.
        lines = os.fsdecode(done.stderr).replace(":\n", ": ").splitlines()
        reasons = [line.partition(" ")[2] for line in lines if line.startswith(("fatal: ", "error: "))] or lines
        raise GitError(reasons[0].rstrip(".") if reasons else f"git exited with {done.returncode}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def ask(folder: str, *arguments: str, stdin: str = "", env: Mapping[str, str] | None = None) -> str:
    """Ask a question that may have no answer. Return what git prints, or "" if it fails."""
    try:
        return run(folder, *arguments, stdin=stdin, env=env)
    except GitError:
        return ""


class Questions:
    """Questions that the hook asks of checkouts which nobody has vouched for. All share one deadline.

    They run nothing that a repository configures, take none of its locks, and reach no remote.
    """

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self._answers: dict[tuple[str, ...], str] = {}

    def ask(self, folder: str, command: str, *arguments: str, stdin: str = "") -> str:
        """Return what git prints. Raises GitError."""
        options = _SAFE_OPTIONS.get(command, ())
        return self._run(folder, *self._without_filters(folder), command, *options, *arguments, stdin=stdin)

    def _without_filters(self, folder: str) -> list[str]:
        """Git runs a file's filter to tell whether it has changed, and has no one switch for all filters."""
        keys = self._run(folder, "config", "--list", "--name-only", "-z").split("\0")
        options = []
        for name in sorted({key.rpartition(".")[0] for key in keys if key.startswith("filter.")}):
            if "=" in name:  # `-c` would take the rest of the name for the value
                raise GitError("a filter's name has an equals sign")
            for setting in ("clean=", "smudge=", "process=", "required=false"):
                options += ["-c", f"{name}.{setting}"]
        return options

    def _run(self, folder: str, *arguments: str, stdin: str = "") -> str:
        question = (folder, stdin, *arguments)
        if question not in self._answers:
            seconds = self._deadline - time.monotonic()
            if seconds <= 0:
                raise GitError("git took too long")
            self._answers[question] = run(
                folder, *_ONLY_READS, *arguments, stdin=stdin, env=_QUESTION_ENVIRONMENT, seconds=seconds
            )
        return self._answers[question]


def is_tracked(path: Path) -> bool:
    return path.exists() and bool(ask(str(path.parent), "ls-files", "--error-unmatch", path.name))


def rule_that_ignores_entries(tree_folder: str) -> str:
    """Return, as `file:line:pattern`, what keeps git from adding a new entry of the manual layer, or ""."""
    new_entries = "".join(f"{dimension}/{MANUAL}/new-entry.md\0" for dimension in DIMENSIONS)
    answer = ask(tree_folder, "check-ignore", "--verbose", "-z", "--stdin", stdin=new_entries)
    fields = answer.split("\0")
    for file, line, pattern in zip(fields[0::4], fields[1::4], fields[2::4], strict=False):
        if not pattern.startswith("!"):
            return f"{file}:{line}:{pattern}"
    return ""
