"""Take our hooks out of the hosts' settings, keeping all else."""

from collections.abc import Sequence
from typing import NamedTuple

from jit_context import system
from jit_context.git import is_tracked
from jit_context.hosts.common_files import MARK, TEAM, TEAM_MARK, USER
from jit_context.hosts.common_setup import Setup
from jit_context.hosts.hook_file import HookFile
from jit_context.install import commands, warm
from jit_context.install.team_line import TEAM_EVENT
from jit_context.runtime.warm_folder import switch_path


class Removal(NamedTuple):
    """What became of a file that held something of ours."""

    path: str
    is_committed: bool
    is_kept: bool


def unregister(root: str, setups: Sequence[Setup], user: bool, keep_shared: bool) -> list[Removal]:
    """No file is written unless all can be read."""
    removals = []
    emptied: list[HookFile] = []
    looked_at = []
    for setup in setups:
        for scope, path in setup.files.hook_files(root).items():
            if (scope == USER) != user:
                continue
            file = setup.open(path)
            looked_at.append(file.path)
            if keep_shared and scope != USER and (scope == TEAM or is_tracked(file.path)):
                if _holds_ours(path):
                    removals.append(Removal(path, is_tracked(file.path), is_kept=True))
                continue
            for event in setup.events + setup.result_events + setup.denial_events:
                file.remove(event)
            if setup.team_command():
                file.remove(TEAM_EVENT, TEAM_MARK)
            emptied.append(file)
    for file in emptied:
        is_committed = not user and is_tracked(file.path)
        if file.save():
            removals.append(Removal(str(file.path), is_committed, is_kept=False))
    was_warm = system.exists(switch_path())
    warm.record(dict.fromkeys(looked_at, False))
    if was_warm:
        commands.record_launcher()
    return removals


def _holds_ours(path: str) -> bool:
    text = system.read_text(system.real(path))
    return MARK in text or TEAM_MARK in text
