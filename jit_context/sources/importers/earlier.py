"""What an earlier import wrote, and how none of it gets lost.

People trim or delete an original once it is imported, and the entry is then the only copy of its text. Text counts as
spare only where the very same lines are elsewhere. Two lines that are merely alike may say opposite things.
"""

import re

from jit_context.compiler.frontmatter import read_text
from jit_context.compiler.problems import Broken
from jit_context.model.entry import split_frontmatter
from jit_context.sources import owned
from jit_context.sources.batch import Batch
from jit_context.sources.instructions.first_format import own_text

_KEYS_OF_RULES = ("tool", "match", "until")


def entries_of(batch: Batch) -> dict[str, str]:
    """Return the texts of the entries that no one has edited since, by `dimension/name.md`."""
    copies = owned.copies_of(batch.tree, batch.owner, batch.layer)
    return {copy.name: copy.text for copy in copies if copy.is_as_written}


def is_lost(entry: str, original: str) -> bool:
    """Return whether the entry's body holds a line that the original does not have."""
    return not _lines(own_text(entry)) <= _lines(original)


def is_spare(entry: str, successor: str) -> bool:
    """Return whether the entry that its original gives today holds all of this one. A rule is also its trigger."""
    return not is_lost(entry, successor) and _rule_parts(entry) <= _rule_parts(successor)


def is_trimmed(entry: str, successor: str) -> bool:
    """Return whether the original seems cut down to a stub, and not just edited.

    This guess decides only which text is in force. Whichever it picks, the old one is kept.
    """
    old, new = split_frontmatter(entry)[2], split_frontmatter(successor)[2]
    return (2 * len(new) < len(old) or bool(re.search(r"\bjit\b", new))) and is_lost(entry, successor)


def set_aside(batch: Batch, name: str, text: str, dry_run: bool) -> None:
    """Keep a copy of an entry that is about to be replaced, where git ignores it."""
    copy = owned.set_aside(batch.tree, batch.layer, name, text, dry_run)
    message = f"Its original no longer has all of its text. The entry as it was is kept in {copy}."
    batch.note("replaced", owned.in_layer(name, batch.layer), message)


def _rule_parts(entry: str) -> set[tuple[str, str]]:
    """Return each key of a rule with each of its values, however they are quoted. Other entries have none."""
    try:
        fields, _ = read_text(entry)
    except Broken:
        return {("text", entry)}
    if fields.keys().isdisjoint(_KEYS_OF_RULES):
        return set()
    values = {key: field.value if isinstance(field.value, list) else [field.value] for key, field in fields.items()}
    return {(key, str(item)) for key, items in values.items() for item in items if key not in ("title", "description")}


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}
