"""Put our hooks into the hosts' settings and take them out again, keeping all else."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jit_context import git, system, user_files
from jit_context.checkout import top_of
from jit_context.hosts.hook_file import HookFile, save
from jit_context.hosts.our_hooks import MARK, TEAM, TEAM_MARK, USER
from jit_context.hosts.setup import Setup
from jit_context.install import commands, team_line


def register(root: str, setups: Sequence[Setup], scope: str, team: bool, is_warm: bool = False) -> list[str]:
    """Return the files that changed. None is written unless all can be."""
    files: dict[str, HookFile] = {}

    def opened(setup: Setup, path: str) -> HookFile:
        return files.setdefault(os.path.realpath(path), setup.open(path))  # two names may be links to one file

    with user_files.locked(system.home() if scope == USER else root), user_files.locked(root):
        for setup in setups:
            paths = setup.adapter.hook_files(root)
            definition = setup.definition(command_for(root, setup, scope, is_warm), scope)
            file = opened(setup, paths[scope])
            for event in setup.all_events:
                file.put(event, definition)
            if team and team_line.has_place(root, setup):
                team_line.put(root, setup, opened(setup, paths[TEAM]))
        changed = save(files.values())
    commands.record_launcher()
    return changed


def command_for(root: str, setup: Setup, scope: str, is_warm: bool) -> str:
    """Only a file that is one person's may name this machine's Python. A portable command is warm if the user's are."""
    path = Path(setup.adapter.hook_files(root)[scope])
    if setup.may_hold_paths and (scope == USER or not git.is_tracked(path.resolve())):
        return commands.warm_command() if is_warm else commands.direct_command()
    return setup.portable_command(scope)


def is_lost_in_subfolders(root: str, setup: Setup) -> bool:
    """Whether the hooks run in a session that starts at the root, but not in one that starts in a subfolder."""
    subfolders = (path for path in Path(root).iterdir() if path.is_dir() and not path.name.startswith("."))
    subfolder = next(subfolders, None)
    if subfolder is None or not setup.registration(root, root).exists:
        return False
    return not setup.registration(root, subfolder.as_posix()).exists


class Removal(NamedTuple):
    """What became of a file that held something of ours."""

    path: str
    is_committed: bool
    is_kept: bool


def unregister(root: str, setups: Sequence[Setup], user: bool, team: bool) -> list[Removal]:
    """Hooks that are committed are the team's, and go only with `team`. No file is written unless all can be."""
    removals = []
    files: dict[str, HookFile] = {}
    with user_files.locked(system.home() if user else root):
        for setup in setups:
            for scope, path in setup.adapter.hook_files(root).items():
                if (scope == USER) != user or not _holds_ours(user_files.text_or_empty(path)):
                    continue
                is_committed = not user and _is_committed(Path(path).resolve())
                removals.append(Removal(path, is_committed, is_kept=is_committed and not team))
                if team or not is_committed:
                    file = files.setdefault(os.path.realpath(path), setup.open(path))
                    file.remove(MARK)
                    file.remove(TEAM_MARK)
        changed = save(files.values())
    return [removal for removal in removals if removal.is_kept or removal.path in changed]


def _holds_ours(text: str) -> bool:
    return MARK in text or TEAM_MARK in text


def _is_committed(path: Path) -> bool:
    """Whether the last commit has our hooks in this file. If git cannot say, they may be the team's."""
    folder = path.parent.as_posix()
    if not top_of(folder):
        return False
    if not git.ask(folder, "rev-parse", "--git-dir"):
        return True
    return _holds_ours(git.ask(folder, "cat-file", "blob", f"HEAD:./{path.name}"))
