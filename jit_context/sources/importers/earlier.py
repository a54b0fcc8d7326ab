"""What an earlier import wrote, and whether importing again would lose any of it.

People trim or delete an original once it is imported, and the entry is then the only copy of its text.
"""

import re
from difflib import get_close_matches
from pathlib import Path

from jit_context.sources import owned
from jit_context.sources.batch import Batch
from jit_context.sources.instructions.drafts import body_of

_CONTINUED = re.compile(r"#+ .* \(continued\)")
_LIKENESS = 0.7  # a line this like a new one has been reworded, not lost


def entries_of(batch: Batch) -> dict[str, str]:
    """The entries that no one has edited since, by `dimension/name.md`, without their stamps."""
    texts = {}
    for file, as_written in owned.files_of(batch.tree, batch.owner, batch.layer):
        if as_written:
            text = Path(batch.tree.folder, file).read_text("utf-8-sig")
            texts[file.replace(f"/{batch.layer}/", "/", 1)] = re.sub(r"\A---\n#.*\n", "---\n", text)
    return texts


def is_lost(entry: str, original: str) -> bool:
    """Whether the entry holds a line that the original no longer has, even reworded."""
    present = {line.strip() for line in original.split("\n")}
    held = {line.strip() for line in body_of(entry).split("\n") if line.strip() and not _CONTINUED.fullmatch(line)}
    new_lines = list(present - held)
    return any(not get_close_matches(line, new_lines, 1, _LIKENESS) for line in held - present)
