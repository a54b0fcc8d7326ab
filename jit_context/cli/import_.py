from pathlib import Path
from typing import Annotated

import typer

from jit_context.cli import building
from jit_context.cli.batches import print_batch
from jit_context.cli.output import Base, Json, find_tree, print_json, say
from jit_context.sources.importers.run import import_document, import_rules

_FILE = "Split this file, such as AGENTS.md, into an entry per section."


def command(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE.md]", help=_FILE)] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be written, and write nothing.")] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """Convert the rules of Claude Code, Cursor, Copilot, Kiro, OpenHands and hookify. The originals stay."""
    tree = find_tree(base)
    if file:
        batch, resident = import_document(tree, file, dry_run)
        batches = [batch]
    else:
        batches, resident = import_rules(tree, dry_run), None
    report = None if dry_run else building.rebuild(tree)
    if json:
        sources = [batch.report() for batch in batches]
        print_json({"sources": sources, "resident": resident, "dry_run": dry_run, "rebuild": report})
        return
    for batch in batches:
        print_batch(batch, list_files=dry_run or bool(file))
    if not batches:
        say("Found no rules of other tools. To split an instruction file, name it: `jit import AGENTS.md`.")
    if resident:
        say(f"Always in context: {resident['before']:,} bytes before, {resident['after']:,} after.")
    if report:
        building.print_problems(report, ("error",))
    else:
        say("This was a dry run. Nothing was written.")
