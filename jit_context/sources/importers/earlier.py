"""What an earlier import wrote, and how none of it gets lost.

People trim or delete an original once it is imported, and the entry is then the only copy of its text. Text counts as
spare only where the very same lines are elsewhere. Two lines that are merely alike may say opposite things.
"""

import re
from pathlib import Path

from jit_context import system, user_files
from jit_context.model.entry import project_path, split_frontmatter
from jit_context.runtime.folders import own_folder
from jit_context.sources import owned
from jit_context.sources.batch import Batch
from jit_context.sources.instructions.drafts import body_of

_CONTINUED = re.compile(r"#+ .* \(continued\)")
_REPLACED = ".discovery/replaced"


def entries_of(batch: Batch) -> dict[str, str]:
    """Return the texts of the entries that no one has edited since, by `dimension/name.md`."""
    copies = owned.copies_of(batch.tree, batch.owner, batch.layer)
    return {copy.file.replace(f"/{batch.layer}/", "/", 1): copy.text for copy in copies if copy.is_as_written}


def is_lost(entry: str, original: str) -> bool:
    """Return whether the entry's body holds a line that the original does not have."""
    held = {line for line in _lines(body_of(entry)) if not _CONTINUED.fullmatch(line)}
    return not held <= _lines(original)


def is_spare(entry: str, successor: str) -> bool:
    """Return whether the entry that its original gives today holds all of this one. A rule is also its trigger."""
    if entry.startswith("---\n") and re.search(r"^(tool|match|until):", entry.partition("\n---\n")[0], re.M):
        return _lines(entry) <= _lines(successor)
    return not is_lost(entry, successor)


def is_trimmed(entry: str, successor: str) -> bool:
    """Return whether the original seems cut down to a stub, and not just edited.

    This guess decides only which text is in force. Whichever it picks, the old one is kept.
    """
    old, new = split_frontmatter(entry)[2], split_frontmatter(successor)[2]
    return (2 * len(new) < len(old) or bool(re.search(r"\bjit\b", new))) and is_lost(entry, successor)


def set_aside(batch: Batch, name: str, text: str, dry_run: bool) -> None:
    """Keep a copy of an entry that is about to be replaced, where git ignores it."""
    copy = f"{_REPLACED}/{batch.layer}/{Path(name).stem}-{system.digest(text)[-8:]}.txt"
    if not dry_run:
        own_folder(batch.tree, system.parent(copy))
        user_files.write({Path(batch.tree.folder, copy): text})
    message = f"Its original no longer has all of its text. The entry as it was is kept in {project_path(copy)}."
    batch.note("replaced", owned.in_layer(name, batch.layer), message)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}
