from typing import Annotated

import typer

from jit_context.cli.init import Host
from jit_context.cli.output import Base, say
from jit_context.hosts.registered import commands_in, settings_files
from jit_context.install.registration import HOSTS, unregister
from jit_context.sources.manual import project_root


def command(
    base: Base = None,
    host: Annotated[Host | None, typer.Option(help="Only from this coding agent.")] = None,
    user: Annotated[bool, typer.Option("--user", help="Remove the hooks that `jit init --user` added.")] = False,
) -> None:
    """Remove our hooks. Entries and other people's hooks stay."""
    root, hosts = project_root(base), (host,) if host else HOSTS
    changed = unregister(root, hosts, user)
    for path in changed:
        say(f"Removed our hooks from {path}")
    say("The entries are untouched." if changed else "There were no hooks of ours to remove.")
    if not user and any(commands_in(settings_files(root, one)["user"]) for one in hosts):
        say("The hooks for all your projects still run here. `jit uninstall --user` removes them.", "yellow")
