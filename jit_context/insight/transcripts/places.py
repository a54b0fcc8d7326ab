"""Where transcripts are kept, which are this project's, and how their paths map to today's checkout."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from jit_context import system
from jit_context.errors import JitError
from jit_context.hosts.setups import TRANSCRIPT_FORMATS
from jit_context.index.checkout import project_of
from jit_context.runtime.stack import stack_at

_WORKTREES = "|".join(re.escape(one.WORKTREES) for one in TRANSCRIPT_FORMATS.values() if one.WORKTREES)


def host_folders() -> list[Path]:
    return [folder for transcript_format in TRANSCRIPT_FORMATS.values() for folder in transcript_format.folders()]


def find_files(given: Sequence[Path]) -> list[Path]:
    """The files at these paths, or else in the hosts' own folders."""
    files: list[Path] = []
    for path in given or host_folders():
        if given and not path.exists():
            raise JitError(f"{path} does not exist. Give a transcript, or a folder of them.")
        files += [*path.rglob("*.jsonl"), *path.rglob("*.jsonl.zst")] if path.is_dir() else [path]
        if path.suffix == ".jsonl":
            for transcript_format in TRANSCRIPT_FORMATS.values():
                files += transcript_format.subagent_files(path)
    return sorted({file.resolve() for file in files if file.is_file()})


class Checkouts:
    """Today's entries are tried as if each session had run in today's checkout."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._project = project_of(root)
        self.top_of = lru_cache(4096)(self._top_of)

    def _top_of(self, cwd: str) -> str:
        """The top of the project, or of its worktree, that holds a folder. "" if it is another project's."""
        folder = system.absolute(cwd)
        its_trees = stack_at(folder).project_trees
        if its_trees and project_of(its_trees[0].root) != self._project:
            return ""
        while folder and project_of(folder) != self._project:
            folder = system.parent(folder)
        return folder

    def guess_top(self, cwd: str) -> str:
        """For a transcript from elsewhere: the folder of this project's name, or else where the session started."""
        folder, name = re.split(_WORKTREES, system.absolute(cwd))[0], "/" + self.root.rpartition("/")[2]
        above, found, _ = f"{folder}/".rpartition(f"{name}/")
        return above + name if found else folder

    def move(self, payload: dict[str, Any], session_top: str) -> None:
        """Rewrite the payload's paths. A worktree's are rewritten too, because most have since been removed."""
        top = self.top_of(payload["cwd"]) or session_top
        if (top != self.root or re.search(_WORKTREES, payload["cwd"])) and top != "/":
            if system.relative(self.root, top):  # such as a session started in the home folder
                return
            old = re.compile(rf"(?<![\w.-]){re.escape(top)}(?:(?:{_WORKTREES})[\w.+-]+)?(?![\w.-])")
            payload["cwd"] = self._moved(system.absolute(payload["cwd"]), old)
            payload["tool_input"] = self._moved(payload.get("tool_input"), old)

    def _moved(self, value: Any, old: re.Pattern[str]) -> Any:
        if isinstance(value, dict):
            return {key: self._moved(item, old) for key, item in value.items()}
        return old.sub(lambda _: self.root, value) if isinstance(value, str) else value
