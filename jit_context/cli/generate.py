from typing import Annotated

import typer

from jit_context.cli import building
from jit_context.cli.batches import print_batch
from jit_context.cli.output import Base, Json, find_tree, print_json
from jit_context.sources.generators.run import generate

_NAMES = "modules, groups, decisions, skills, or an installed generator. With none, all but skills."


def command(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help=_NAMES)] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the generated entries out again.")] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """Write entries from the project's READMEs and other documents.

    It reads READMEs, package docstrings, decision records and the glossary, and skills if you name them.
    """
    tree = find_tree(base)
    batches = generate(tree, names or [], remove)
    report = building.rebuild(tree)
    if json:
        print_json({"sources": [batch.report() for batch in batches], "rebuild": report})
    else:
        for batch in batches:
            print_batch(batch)
        building.print_problems(report, ("error",))
    raise typer.Exit(any(note["kind"] == "failed" for batch in batches for note in batch.notes))
