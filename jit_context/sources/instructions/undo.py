"""Put adopted text back into its instruction files, as it is now, with every edit that was made since."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from jit_context import user_files
from jit_context.compiler.problems import Broken
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS
from jit_context.sources import markdown
from jit_context.sources.instructions import export, first_format, index_block
from jit_context.sources.instructions.adopted import LAYER, Adopted, layer_texts, read_adopted
from jit_context.sources.instructions.corrections import find_corrections
from jit_context.sources.instructions.documents import Document, find_documents
from jit_context.sources.instructions.pieces import INDEX, cut
from jit_context.sources.instructions.repository import Repository

_MOST_BLANK_LINES = 100


@dataclass
class Undoing:
    texts: dict[str, str] = field(default_factory=dict)  # of the instruction files that change
    removed: list[str] = field(default_factory=list)  # entries, from the tree's folder
    kept: list[str] = field(default_factory=list)  # entries of the layer that hold text with no place to go back to


def work_out(tree: Tree, repository: Repository, documents: list[Document]) -> Undoing:
    """Nothing is written."""
    try:
        undoing = Undoing(*first_format.restore(tree, repository, documents))
    except Broken as fault:
        raise JitError(f"The index in an instruction file is broken. {fault} Nothing was written.") from fault
    adopted = read_adopted(tree)
    put_back = set()
    for document in documents:
        # The file that the text left may since have become a link to this one.
        own = [entry for entry in adopted if entry.body and {*document.files, *document.names} & {*entry.origin.files}]
        if not own:
            continue
        try:
            text = _restore(tree, document.file, undoing.texts.get(document.file, document.text), own, adopted)
        except Broken as fault:
            raise JitError(f"{document.file}: {fault} Nothing was written.") from fault
        undoing.texts |= dict.fromkeys(document.files, text)
        put_back.update(own)
    undoing.removed += [
        entry.file for entry in adopted if entry in put_back or (entry.origin.source and not entry.body)
    ]
    undoing.kept = [file for file, _ in layer_texts(tree, DIMENSIONS) if file not in undoing.removed]
    return undoing


def _restore(tree: Tree, file: str, text: str, entries: list[Adopted], adopted: list[Adopted]) -> str:
    # Someone may have copied an entry's text back, or an undoing may have been cut short.
    back_already = [one.entry for one in find_corrections(cut(tree.root, file, text), entries) if one.changes_nothing]
    if not any(entry.origin.had_index for entry in entries):
        text = index_block.without_index(text, export.index_for(tree, file, adopted, text))
    # The last adoption is undone first, so that each finds the file as it left it.
    for entry in sorted(entries, key=lambda entry: (-entry.origin.round, entry.origin.line)):
        if entry not in back_already:
            text = _put_back(entry, text, tree, file)
    return text


def _put_back(entry: Adopted, text: str, tree: Tree, file: str) -> str:
    origin, lines = entry.origin, text.split("\n") if text else []
    pieces = [piece for piece in cut(tree.root, file, text) if piece.fixed != INDEX]
    # Place 0 is before the first piece, and the last place is after the last piece.
    starts = [*(piece.start for piece in pieces), pieces[-1].end if pieces else len(lines)]
    fingerprints = ["", *(piece.fingerprint for piece in pieces), ""]

    def fit(place: int) -> tuple[bool, bool, int]:
        is_above, is_below = fingerprints[place] == origin.above, fingerprints[place + 1] == origin.below
        return is_above, is_below, -abs(starts[place] - origin.line)

    place = max(range(len(starts)), key=fit)
    is_exact = all(fit(place)[:2])
    if markdown.starts_with_heading(entry.body) and not fit(place)[1]:
        # Paragraphs that were added there since must stay under their own heading.
        while place < len(pieces) and not (pieces[place].is_heading or pieces[place].fixed):
            place += 1
    above, below = lines[: starts[place]], lines[starts[place] :]
    if is_exact:
        return "\n".join([*above, entry.body, *[""] * min(origin.gap, _MOST_BLANK_LINES), *below])
    return "\n".join([*above, *([""] if above and above[-1].strip() else []), entry.body, "", *below])


def undo(tree: Tree, dry_run: bool) -> Undoing:
    repository = Repository(tree.root, with_untracked=True)
    with user_files.locked(tree.root):
        documents = find_documents(repository)[0]
        undoing = work_out(tree, repository, documents)
        if not (undoing.removed or undoing.kept):
            raise JitError(f"Nothing has been adopted in {tree.root}, so there is nothing to undo.")
        if not dry_run:
            # The text is back in its files before any entry is deleted.
            texts = {Path(tree.root, file): text for file, text in undoing.texts.items()}
            user_files.write({**texts, **{Path(tree.folder, file): None for file in undoing.removed}})
            _remove_empty_folders(tree)
            export.refresh(tree)
    return undoing


def _remove_empty_folders(tree: Tree) -> None:
    for dimension in DIMENSIONS:
        for folder, _, _ in os.walk(Path(tree.folder, dimension, LAYER), topdown=False):
            with suppress(OSError):  # it is not empty
                os.rmdir(folder)
