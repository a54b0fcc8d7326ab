import shlex
from typing import Annotated

import typer

from jit_context import system
from jit_context.cli.output import Base, Json, print_json, say
from jit_context.hosts.setups import DEFAULT
from jit_context.index.tree import Tree
from jit_context.judge.jev.routing import choose, start
from jit_context.runtime import trees


def command(
    task: Annotated[str, typer.Argument(help="What the agent should do.")],
    print_: Annotated[bool, typer.Option("-p", "--print", help="Pass -p on, for an answer with no session.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the choice, and start nothing.")] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """Start a cheap agent for a task that Jev finds simple and safe.

    For any other task, and whenever Jev is not enforced or fails, it starts your usual agent.
    """
    folder = system.absolute(str(base or "."))
    route = choose(trees.nearest(folder) or Tree(folder), task, print_, DEFAULT.program)
    if json:
        print_json(route._asdict())
    elif dry_run:
        say(f"{route.agent}: {route.why}")
        say(shlex.join(route.command))
    if not dry_run:
        typer.echo(f"jit: starting the {route.agent} agent: {system.printable(route.why)}", err=True)
        start(route, folder)
