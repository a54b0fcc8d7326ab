"""The committed hook that tells a teammate without jit how to get it. It holds a copy of the team's install command."""

from jit_context import user_files
from jit_context.compiler.settings import read_settings
from jit_context.hosts.commands import tell_teammate
from jit_context.hosts.hook_file import HookFile, save
from jit_context.hosts.our_hooks import TEAM, TEAM_MARK, USER, hooks_in, read_leniently
from jit_context.hosts.setup import Setup
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree

_EVENT = "SessionStart"


def _install_command(root: str) -> str:
    return read_settings(Tree(root)).install_command


def has_place(root: str, setup: Setup) -> bool:
    paths = setup.adapter.hook_files(root)
    return bool(setup.team_command()) and paths[TEAM] != paths[USER]


def put(root: str, setup: Setup, file: HookFile) -> None:
    """Put the line into the team's file, which is then yet to be saved."""
    file.put(_EVENT, setup.definition(setup.team_command(_install_command(root)), TEAM), TEAM_MARK)


def outdated(root: str) -> dict[str, Setup]:
    """The files whose line does not show the install command of `config.env`."""
    setups = {setup.adapter.hook_files(root)[TEAM]: setup for setup in SETUPS.values() if has_place(root, setup)}
    notice = tell_teammate(_install_command(root))
    return {path: setup for path, setup in setups.items() if any(not line.endswith(notice) for line in _lines_in(path))}


def _lines_in(path: str) -> list[str]:
    return [hook.command for hook in hooks_in(read_leniently(path)) if hook.is_team_line]


def follow_settings(root: str) -> list[str]:
    """Bring each line up to date. Return what to tell the user."""
    changed = []
    for path, setup in outdated(root).items():
        with user_files.locked(root):
            file = setup.open(path)
            put(root, setup, file)
            changed += save([file])
    return [f"Updated the install command that {path} shows to teammates. Commit it." for path in changed]
