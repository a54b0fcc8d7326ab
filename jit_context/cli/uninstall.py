from typing import Annotated

import typer

from jit_context.cli.init import Host
from jit_context.cli.output import Base, say
from jit_context.hosts.common_files import USER
from jit_context.hosts.setups import SETUPS
from jit_context.install.registration import unregister
from jit_context.sources.manual import project_root


def command(
    base: Base = None,
    host: Annotated[list[Host] | None, typer.Option(help="Only from this coding agent. It may be repeated.")] = None,
    user: Annotated[bool, typer.Option("--user", help="Remove the hooks that `jit init --user` added.")] = False,
) -> None:
    """Remove our hooks. Entries and other people's hooks stay."""
    root = project_root(base)
    setups = [SETUPS[name] for name in dict.fromkeys(host or SETUPS)]
    changed = unregister(root, setups, user)
    for path in changed:
        say(f"Removed our hooks from {path}")
    say("The entries are untouched." if changed else "There were no hooks of ours to remove.")
    if not user and any(setup.files.commands_in(setup.files.hook_files(root)[USER]) for setup in setups):
        say("The hooks for all your projects still run here. `jit uninstall --user` removes them.", "yellow")
