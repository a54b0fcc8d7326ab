"""The committed hook that tells a teammate without jit how to get it. It holds a copy of the team's install command."""

from jit_context.compiler.settings import read_settings
from jit_context.errors import JitError
from jit_context.hosts.commands import tell_teammate
from jit_context.hosts.common_files import TEAM, TEAM_MARK, USER
from jit_context.hosts.common_setup import Setup
from jit_context.hosts.hook_file import GroupedHooks, HookFile
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree

TEAM_EVENT = "SessionStart"


def _install_command(root: str) -> str:
    return read_settings(Tree(root)).install_command


def has_place(root: str, setup: Setup) -> bool:
    paths = setup.files.hook_files(root)
    return bool(setup.team_command()) and paths[TEAM] != paths[USER]


def put(root: str, setup: Setup) -> HookFile:
    """The team's file, with the line in it and not yet saved."""
    file = setup.open(setup.files.hook_files(root)[TEAM])
    file.put(TEAM_EVENT, setup.team_command(_install_command(root)), mark=TEAM_MARK)
    return file


def outdated(root: str) -> dict[str, Setup]:
    """The files whose line does not show the install command of `config.env`."""
    setups = {setup.files.hook_files(root)[TEAM]: setup for setup in SETUPS.values() if has_place(root, setup)}
    notice = tell_teammate(_install_command(root))
    return {path: setup for path, setup in setups.items() if any(not line.endswith(notice) for line in _lines_in(path))}


def _lines_in(path: str) -> list[str]:
    try:
        return [str(hook["command"]) for _, hook in GroupedHooks(path).marked(TEAM_EVENT, TEAM_MARK)]
    except JitError:
        return []  # `jit doctor` reports a file that cannot be read


def follow_settings(root: str) -> list[str]:
    """Bring each line up to date. Returns what to tell the user."""
    changed = [path for path, setup in outdated(root).items() if put(root, setup).save()]
    return [f"Updated the install command that {path} shows to teammates. Commit it." for path in changed]
