"""`jit jev`: switch Jev on or off, store its key, and try it."""

import getpass
import sys
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated

import typer

from jit_context import system
from jit_context.checkout import project_of
from jit_context.cli.output import Base, Json, locate_tree, print_json, say
from jit_context.index.tree import Tree
from jit_context.judge.jev.client import try_connection
from jit_context.judge.jev.config import Config
from jit_context.judge.jev.consent import mode_for
from jit_context.judge.jev.place import config_path
from jit_context.runtime import trees

command = typer.Typer(help="Let Jev, a hosted yes/no model, confirm doubtful matches.", no_args_is_help=True)

_WHAT_LEAVES = """When a hit is in doubt, this will leave the machine for {url}:
  - the prompt or the edited path; for a rule with `confirm`, the command, the text being written or the reply
  - the entry's question, criteria, description or title (of a map document with none, its first 300 characters)
Secrets that are recognised are redacted first. `jit dry-run --show-request` prints a request exactly."""


class Backend(StrEnum):
    typesafe = "typesafe"
    vercel = "vercel"
    openrouter = "openrouter"


class OnError(StrEnum):
    pass_ = "pass"
    ask = "ask"
    refuse = "refuse"


def _switch_to(mode: str) -> Callable[..., None]:
    def switch(
        backend: Annotated[Backend | None, typer.Option(help="Who serves Jev.")] = None,
        url: Annotated[str | None, typer.Option(help="Another base URL. Plain http only to loopback.")] = None,
        model: Annotated[str | None, typer.Option(help="Another model id.", metavar="ID")] = None,
        on_error: Annotated[OnError | None, typer.Option(help="What a refusing rule does when Jev fails.")] = None,
        everywhere: Annotated[bool, typer.Option("--everywhere", help="For all projects, not just this one.")] = False,
        base: Base = None,
    ) -> None:
        tree = trees.nearest(str(base or ".")) if everywhere else locate_tree(base)
        project = project_of(tree.root) if tree and not everywhere else None
        with Config.editing() as config:
            config.set_mode(mode, project, {"backend": backend, "url": url, "model": model, "on_error": on_error})
        say(f"Jev is set to {mode} for {project or 'every project'}, in {config_path()}.", bold=True)
        connection = config.connection()
        for line in (
            ["Nothing leaves the machine."] if mode == "off" else _WHAT_LEAVES.format(url=connection.url).split("\n")
        ):
            say(line)
        if mode != "off" and not connection.key:
            say(f"There is no key for {connection.url}. If it needs one, run `jit jev key`.", "yellow")
        if tree and mode_for(tree) != mode:
            say(f"JIT_JEV_MODE in your environment lowers it to {mode_for(tree)}.", "yellow")

    return switch


command.command("off", help="Send nothing. It holds at once.")(_switch_to("off"))
command.command("shadow", help="Ask in the background and log the answers, changing nothing.")(_switch_to("shadow"))
command.command("enforce", help="Act on Jev's answers.")(_switch_to("enforce"))


@command.command()
def key() -> None:
    """Store a key, read from a prompt or from stdin."""
    typed = getpass.getpass("Jev key: ") if sys.stdin.isatty() else sys.stdin.read(4096)
    with Config.editing() as config:
        config.set_key(typed.strip("\ufeff \r\n"))
    say(f"The key is in {config_path()}, for you alone to read. `jit jev status` tries it.")


@command.command()
def status(base: Base = None, json: Json = False) -> None:
    """Show the settings and, unless Jev is off, make one test call. Exits 1 if that fails."""
    connection = Config.read().connection()
    mode = mode_for(trees.nearest(str(base or ".")) or Tree(system.absolute(".")))
    ok, test = (True, "none, because Jev is off") if mode == "off" else try_connection(connection)
    found = {
        "mode": mode,
        "backend": connection.backend,
        "url": connection.url,
        "model": connection.model,
        "key": f"from {connection.key_source}" if connection.key else "none for this URL",
        "on_error": connection.on_error,
        "config": config_path(),
        "test": test,
        "ok": ok,
    }
    if json:
        print_json(found)
    else:
        for name, value in found.items():
            if name != "ok":
                say(f"{name.replace('_', ' '):10}{value}")
    raise typer.Exit(not found["ok"])
