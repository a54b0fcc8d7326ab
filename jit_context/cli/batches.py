"""Printing what `generate` and `import` have drafted."""

from jit_context.cli import building
from jit_context.cli.output import plural, say
from jit_context.sources.batch import Batch

_MOST_ROUTINE_NOTES = 40


def print_batch(batch: Batch, list_files: bool = False) -> None:
    """Every loss is shown. Only routine notes are cut short."""
    building.print_changes(f"{batch.owner.partition(' ')[2]} ({batch.layer})", batch.changes)
    for file in batch.changes.written if list_files else []:
        say(f"  {file}")
    losses, routine = batch.losses_and_routine_notes()
    for note in losses + routine[:_MOST_ROUTINE_NOTES]:
        say(f"  {note['kind']}: {note['file']}: {note['message']}", "red" if note["kind"] == "failed" else "yellow")
    if hidden := routine[_MOST_ROUTINE_NOTES:]:
        say(f"  ... and {plural(len(hidden), 'more note')}. --json has them all.")
