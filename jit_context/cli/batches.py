"""Printing what `generate` and `import` have drafted."""

from jit_context.cli import building
from jit_context.cli.output import plural, say
from jit_context.sources.batch import Batch

_MOST_NOTES = 40


def print_batch(batch: Batch, list_files: bool = False) -> None:
    building.print_changes(f"{batch.owner.partition(' ')[2]} ({batch.layer})", batch.changes)
    for file in batch.changes.written if list_files else []:
        say(f"  {file}")
    for note in batch.notes[:_MOST_NOTES]:
        say(f"  {note['kind']}: {note['file']}: {note['message']}", "red" if note["kind"] == "failed" else "yellow")
    if len(batch.notes) > _MOST_NOTES:
        say(f"  ... and {plural(len(batch.notes) - _MOST_NOTES, 'more note')}. --json has them all.")
