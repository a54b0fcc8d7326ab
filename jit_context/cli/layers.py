from typing import Annotated

import typer

from jit_context import system
from jit_context.cli import building
from jit_context.cli.output import Base, Json, find_tree, print_json, print_table, say
from jit_context.index.tree import Tree
from jit_context.judge.jev.consent import mode_for
from jit_context.sources import shipped

command = typer.Typer()


@command.callback(invoke_without_command=True)
def show(context: typer.Context, base: Base = None, json: Json = False) -> None:
    """List, add and remove ready-made layers."""
    context.obj = base
    if context.invoked_subcommand:
        return
    layers = shipped.catalogue(Tree.find(system.absolute(str(base or "."))))
    if json:
        print_json({"layers": layers})
    else:
        rows = ([layer["name"], layer["entries"], "yes" * layer["added"], layer["about"]] for layer in layers)
        print_table(("Layer", "Entries", "Added", "What it does"), rows)
        say("Add one with `jit layers add NAME`.")


@command.command()
def add(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...")],
    shadow: Annotated[bool, typer.Option("--shadow", help="Only log what the rules would do.")] = False,
    base: Base = None,
) -> None:
    """Copy a layer in, as ordinary entries. Those that you have edited are kept."""
    tree = find_tree(base or context.obj)
    for name in names:
        building.print_changes(name, shipped.add(tree, name, shadow))
    building.print_problems(building.rebuild(tree), ("error",))
    asking = [id for dimension in ("tools", "replies") for id in tree.listed(dimension, "asks")]
    if mode_for(tree) == "off" and any(f"/50-{name}/" in id for name in names for id in asking):
        say(
            "Some of these rules need Jev, which is off. They are not in force until you run `jit jev enforce`.",
            "yellow",
        )


@command.command()
def remove(
    context: typer.Context, names: Annotated[list[str], typer.Argument(metavar="NAME...")], base: Base = None
) -> None:
    """Take a layer out again. Entries that you have edited stay, and stay in force."""
    tree = find_tree(base or context.obj)
    for name in names:
        building.print_changes(name, shipped.remove(tree, name))
    building.print_problems(building.rebuild(tree), ("error",))
