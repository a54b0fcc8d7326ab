"""Put our hooks into a host's settings, keeping all else."""

from collections.abc import Sequence
from pathlib import Path

from jit_context.git import is_tracked
from jit_context.hosts.common_files import LOCAL, MARK, USER
from jit_context.hosts.common_setup import Setup
from jit_context.hosts.hook_file import HookFile
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree
from jit_context.install import commands, team_line, warm
from jit_context.judge.jev.consent import mode_for
from jit_context.runtime import trees
from jit_context.runtime.nested import nested_trees
from jit_context.runtime.stack import stack_at

# For each of Jev's modes, the kinds of rule that only observe.
_OBSERVED_KINDS = {"off": ("shadow",), "shadow": ("shadow", "asks", "auto"), "enforce": ("shadow", "auto")}


def register(root: str, setups: Sequence[Setup], scope: str, team: bool, be_warm: bool | None = None) -> list[str]:
    """Returns the files that changed. None is written unless all can be read.

    Without `be_warm`, each file of hooks stays as warm or cold as it was.
    """
    files: list[HookFile] = []
    is_warm: dict[Path, bool] = {}
    for setup in setups:
        paths = setup.files.hook_files(root)
        file = setup.open(paths[scope])
        is_warm[file.path] = warm.is_warm(file.path) if be_warm is None else be_warm
        command = _command(setup, scope, file.path, is_warm[file.path])
        for event in setup.events_for(scope):
            file.put(event, command)
        files.append(file)
        if team and team_line.has_place(root, setup):
            files.append(team_line.put(root, setup))
    changed = [str(file.path) for file in files if file.save()]
    warm.record(is_warm)
    commands.record_launcher()
    return changed


def _command(setup: Setup, scope: str, path: Path, is_warm: bool) -> str:
    is_private = setup.may_hold_paths and (scope == USER or not is_tracked(path))
    if not is_private:
        return setup.portable_command(scope)
    return commands.warm_command() if is_warm else commands.direct_command()


def is_lost_in_subfolders(root: str, setup: Setup) -> bool:
    """Whether the hooks run in a session that starts at the root, but not in one that starts in a subfolder."""
    subfolders = (path for path in Path(root).iterdir() if path.is_dir() and not path.name.startswith("."))
    subfolder = next(subfolders, None)
    if subfolder is None or not setup.registration(root, root).exists:
        return False
    return not setup.registration(root, subfolder.as_posix()).exists


def hooks_after_calls(tree: Tree, setup: Setup) -> dict[str, bool]:
    """The events after a call that some entry needs, each with whether it only observes."""
    served = _trees_served(tree)
    waits = any(one.table(dimension).count("waits") for one in served for dimension in ("tools", "replies"))
    observed_kinds = _OBSERVED_KINDS[mode_for(tree)]
    observes = any(one.table("tools").count(kind) for one in served for kind in observed_kinds)
    needed: dict[str, bool] = {}
    if waits or observes:
        needed |= dict.fromkeys(setup.result_events, not waits)
    if observes:
        needed |= dict.fromkeys(setup.denial_events, True)
    return needed


def _trees_served(tree: Tree) -> list[Tree]:
    """A project's hooks serve the user's own tree and the nested ones too."""
    stack = stack_at(tree.root)
    others = [other for other in [*stack.trees, *nested_trees(stack)] if other.root != tree.root]
    return [tree, *map(trees.load, others)]


def follow_entries(tree: Tree) -> list[str]:
    """Register the hooks after a call while entries need them, and no longer. Returns what to tell the user."""
    outermost = (stack_at(tree.root).project_trees or [tree])[0]
    if outermost.root != tree.root and not any(_is_registered(tree.root, setup) for setup in SETUPS.values()):
        tree = trees.load(outermost)  # a nested tree has no hooks of its own
    messages = [_follow_entries(tree, setup) for setup in SETUPS.values() if _is_registered(tree.root, setup)]
    return [message for message in messages if message]


def _is_registered(root: str, setup: Setup) -> bool:
    """By `jit init`, that is. Whoever registered the hook by hand goes on doing so."""
    found = [setup.files.commands_in(path) for path in setup.files.loaded_files(root)]
    return any(MARK in command for events in found for command in events.get(setup.call_event, []))


def _follow_entries(tree: Tree, setup: Setup) -> str:
    path = setup.files.hook_files(tree.root)[LOCAL]
    optional = setup.result_events + setup.denial_events
    needed = hooks_after_calls(tree, setup)
    if not needed and setup.files.commands_in(path).keys().isdisjoint(optional):
        return ""
    file = setup.open(path)
    is_warm = any(map(warm.is_warm, setup.files.hook_files(tree.root).values()))
    command = _command(setup, LOCAL, file.path, is_warm)
    for event in optional:
        if event in needed:
            file.put(event, command, in_background=needed[event])
        else:
            file.remove(event)
    if not file.save():
        return ""
    if not needed:
        return f"No entry needs a hook after each call, so {path} has none."
    done = f"Registered {', '.join(needed)} in {path}, for the entries that need them."
    return f"{done} {setup.after_registering}".strip()
