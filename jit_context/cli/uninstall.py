"""`jit uninstall`."""

from pathlib import Path
from typing import Annotated

import typer

from jit_context.checkout import project_of
from jit_context.cli.init import Host
from jit_context.cli.output import Base, say
from jit_context.errors import JitError
from jit_context.hosts.our_hooks import USER
from jit_context.hosts.setup import Setup
from jit_context.hosts.setups import SETUPS
from jit_context.index.places import cache_path
from jit_context.install.registration import Removal, unregister
from jit_context.runtime import warm_folder
from jit_context.runtime.redacted_call import forget_old_refusals
from jit_context.sources.manual import project_root


def command(
    base: Base = None,
    host: Annotated[list[Host] | None, typer.Option(help="Only from this coding agent. It may be repeated.")] = None,
    user: Annotated[bool, typer.Option("--user", help="Remove the hooks that `jit init --user` added.")] = False,
    team: Annotated[bool, typer.Option("--team", help="Also remove the hooks that your team has committed.")] = False,
    mine: Annotated[bool, typer.Option("--mine", help="Remove only your own hooks. This is the default.")] = False,
) -> None:
    """Remove your hooks. Entries, other hooks and the hooks that your team has committed stay."""
    if team and (mine or user):
        raise JitError(f"--team cannot go with {'--mine' if mine else '--user'}. Give one of them.")
    root = project_root(base)
    setups = [SETUPS[name] for name in dict.fromkeys(host or SETUPS)]
    removals = unregister(root, setups, user, team)
    _forget_refused_calls(root, user)
    for removal in removals:
        _report(removal)
    if any(removal.is_kept for removal in removals):
        say("`jit uninstall --team` removes those hooks too, for everyone once you commit it.")
    if stopped := warm_folder.stop_all():
        say("Stopped the warm helper." if stopped == 1 else f"Stopped {stopped} warm helpers.")
    say("The entries are untouched." if removals else "There were no hooks of ours to remove.")
    for setup in setups:
        _say_what_still_runs(root, setup)


def _forget_refused_calls(root: str, in_every_project: bool) -> None:
    """`jit allow` keeps each project's last refused call."""
    forget_old_refusals()
    own = Path(cache_path(project_of(root), "last-refusal.json"))
    for path in own.parents[1].glob(f"*/{own.name}") if in_every_project else [own]:
        path.unlink(missing_ok=True)


def _report(removal: Removal) -> None:
    if removal.is_kept:
        say(f"Left {removal.path}, which your team has committed.")
        return
    done = f"Removed our hooks from {removal.path}"
    if not Path(removal.path).exists():
        done = f"Deleted {removal.path}, which held only our hooks"
    if removal.is_committed:
        say(f"{done}. It is a committed file.", "yellow")
    else:
        say(f"{done}.")


def _say_what_still_runs(root: str, setup: Setup) -> None:
    left = setup.registration(root, root)
    for path in left.commands:
        if path == setup.adapter.hook_files(root)[USER]:
            say(f"{setup.title} still has hooks for all your projects. `jit uninstall --user` removes them.", "yellow")
        else:
            say(f"{setup.title} still runs the hooks in {path}.", "yellow")
    if left.has_plugin:
        say(f"{setup.title} still runs the jit-context plugin. Remove it there.", "yellow")
