"""Print what `generate`, `import` and `layers` did to a layer."""

from jit_context.cli.output import plural, say
from jit_context.sources.batch import Batch
from jit_context.sources.owned import Changes

_MOST_ROUTINE_NOTES = 40


def print_changes(label: str, changes: Changes) -> None:
    counts = [f"{count} {fate}" for fate, count in changes.counts.items()]
    say(f"{label}: {', '.join(counts) or 'nothing to do'}")
    for file in changes.kept:
        say(f"  kept {file}: someone has edited it. Delete it to let it go.", "yellow")
    for notice in changes.notices:
        say(notice, "yellow")


def print_batch(batch: Batch, list_files: bool = False) -> None:
    """Every loss is shown. Only routine notes are cut short."""
    place = f"{batch.layer}, which git ignores" if batch.private else batch.layer
    print_changes(f"{batch.owner.partition(' ')[2]} ({place})", batch.changes)
    for file in batch.changes.written if list_files else []:
        say(f"  {file}")
    losses, routine = batch.losses_and_routine_notes()
    for note in losses + routine[:_MOST_ROUTINE_NOTES]:
        say(f"  {note['kind']}: {note['file']}: {note['message']}", "red" if note["kind"] == "failed" else "yellow")
    if hidden := routine[_MOST_ROUTINE_NOTES:]:
        say(f"  ... and {plural(len(hidden), 'more note')}. --json has them all.")
