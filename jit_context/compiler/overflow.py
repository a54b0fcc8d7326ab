"""Warn when a tree's `always` entries are more than the start of a session can take."""

from jit_context.compiler.problems import Problem
from jit_context.compiler.settings import BACKLOG, Settings
from jit_context.index.tree import Tree
from jit_context.model.entry import CONTEXT_BYTES, Entry

_HEADING_BYTES = 40  # beside its title and its path


def warn_of_overflow(tree: Tree, entries: list[Entry], settings: Settings) -> list[Problem]:
    """One warning, on the largest. Entries for some folder or branch are left out: they seldom arrive together."""
    always = [entry for entry in entries if entry.always and not (entry.shadow or entry.within or entry.branch)]
    sizes = {entry.file: _size(tree, entry) for entry in always}
    total = sum(sizes.values())
    if total <= CONTEXT_BYTES or len(sizes) == 1:  # one long entry has a warning of its own
        return []
    message = (
        f"always: {len(sizes)} entries come to {total:,} bytes, and one event takes {CONTEXT_BYTES:,}. "
        "Those that do not fit at the start arrive with the next prompts and calls"
    )
    if settings.backlog_bytes and total > settings.backlog_bytes:
        message += f", and past {settings.backlog_bytes:,} bytes ({BACKLOG}) they are only listed"
    largest = max(sizes, key=sizes.__getitem__)
    return [Problem("warning", largest, 1, f"{message}. This is the largest. Shorten some, or give them keywords.")]


def _size(tree: Tree, entry: Entry) -> int:
    """A new tree reads the body, because the given one may remember an older text."""
    body = Tree(tree.root).body(entry) or ""
    return len(f"{entry.title or entry.name}{entry.path}{body}".encode()) + _HEADING_BYTES
