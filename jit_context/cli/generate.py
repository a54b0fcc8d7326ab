"""`jit generate`: write entries from what the project holds."""

from typing import Annotated

import typer

from jit_context import user_files
from jit_context.cli import building
from jit_context.cli.building import print_batch
from jit_context.cli.output import Base, Json, find_tree, print_json, say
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
    Exits 1 if a generator fails, or if there was nothing to write entries from.
    """
    tree = find_tree(base)
    with user_files.locked(tree.root):
        batches = generate(tree, names or [], remove)
        report = building.rebuild(tree)
    found_nothing = not (remove or any(batch.texts or batch.changes.counts for batch in batches))
    has_failed = any(note["kind"] == "failed" for batch in batches for note in batch.notes)
    if json:
        print_json({"sources": [batch.report() for batch in batches], "rebuild": report})
    else:
        for batch in batches:
            print_batch(batch)
        building.print_problems(report, ("error",))
        if found_nothing and not has_failed:
            say("Found nothing to write entries from. `jit new` writes one by hand.")
    raise typer.Exit(1 if found_nothing or has_failed else 0)
