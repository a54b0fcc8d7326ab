"""`jit import`: convert other tools' rules, or make entries of a guide."""

from pathlib import Path
from typing import Annotated, Any

import typer

from jit_context import user_files
from jit_context.cli import building
from jit_context.cli.building import print_batch
from jit_context.cli.output import Base, Json, find_tree, print_json, say
from jit_context.sources.batch import Batch
from jit_context.sources.importers.run import import_documents, import_rules, remove_imports

_FILES = "Make entries of these guides. They point at each section with `source`, and the guide stays where it is."
_REMOVE = "Take the entries of these files out again. With no file, those of every import."
_FORCE = "Also drop text that is now only in an entry, because its original was trimmed or deleted."


def command(
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE.md]...", help=_FILES)] = None,
    remove: Annotated[bool, typer.Option("--remove", help=_REMOVE)] = False,
    force: Annotated[bool, typer.Option("--force", help=_FORCE)] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be written, and write nothing.")] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """Convert other tools' rules, or make entries of a guide.

    It reads the rules of Claude Code, Cursor, Copilot, Kiro, OpenHands, Cline, Windsurf and hookify, Claude Code's
    `permissions.deny` and `ask`, and ignore files such as `.cursorignore`. The originals stay.
    Exits 1 if it could read nothing.
    """
    tree = find_tree(base)
    resident = None
    with user_files.locked(tree.root):
        if remove:
            batches = remove_imports(tree, files or [], dry_run, force)
        elif files:
            batches, resident = import_documents(tree, files, dry_run, force)
        else:
            batches = import_rules(tree, dry_run, force)
        report = None if dry_run else building.rebuild(tree)
    if json:
        sources = [batch.report() for batch in batches]
        print_json({"sources": sources, "resident": resident, "dry_run": dry_run, "rebuild": report})
    else:
        _print(batches, resident, report, remove, list_files=dry_run or bool(files))
    raise typer.Exit(0 if remove or any(map(_has_read_something, batches)) else 1)


def _has_read_something(batch: Batch) -> bool:
    """An entry that only stays from an earlier import was not read now."""
    staying = sum(note["kind"] == "no original" for note in batch.notes)
    left_out = any(note["kind"] == "left out" for note in batch.notes)
    if left_out:
        return len(batch.texts) > staying
    return bool(batch.texts or batch.notes or batch.changes.counts)


def _print(
    batches: list[Batch], resident: dict[str, int] | None, report: dict[str, Any] | None, remove: bool, list_files: bool
) -> None:
    for batch in batches:
        print_batch(batch, list_files)
    if remove and not batches:
        say("Nothing has been imported, so there is nothing to remove.")
    elif not batches:
        say("Found no rules of other tools. Try `jit adopt` for instruction files, or `jit import GUIDE.md`.")
    if resident and resident["after"] != resident["before"]:
        say(f"Always in context: {resident['before']:,} bytes before, {resident['after']:,} after.")
    if report:
        building.print_problems(report, ("error",))
    else:
        say("This was a dry run. Nothing was written.")
