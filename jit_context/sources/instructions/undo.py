"""Put adopted text back into its instruction files, as it is now, with every edit that was made since."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from jit_context import user_files
from jit_context.compiler.problems import Broken, shorten
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS
from jit_context.sources import markdown
from jit_context.sources.instructions import export, first_format, index_block
from jit_context.sources.instructions.adopted import LAYER, Adopted, fingerprint, layer_texts, read_adopted
from jit_context.sources.instructions.corrections import find_corrections
from jit_context.sources.instructions.documents import Document, find_documents
from jit_context.sources.instructions.pieces import INDEX, cut
from jit_context.sources.instructions.repository import Repository


@dataclass
class Undoing:
    texts: dict[str, str] = field(default_factory=dict)  # of the instruction files that change
    removed: list[str] = field(default_factory=list)  # entries, from the tree's folder
    kept: list[str] = field(default_factory=list)  # entries of the layer that hold text with no place to go back to
    doubts: list[str] = field(default_factory=list)  # what the user should look at


def work_out(tree: Tree, repository: Repository, documents: list[Document]) -> Undoing:
    """Nothing is written."""
    try:
        undoing = Undoing(*first_format.restore(tree, repository, documents))
    except Broken as fault:
        raise JitError(f"The index in an instruction file is broken. {fault} Nothing was written.") from fault
    adopted = read_adopted(tree)
    put_back = set()
    homes = {entry: _homes(entry, documents) for entry in adopted if entry.body and entry.origin.files}
    for document in documents:
        own = [entry for entry in homes if document.file in homes[entry]]
        if not own:
            continue
        try:
            text = _restore(undoing, tree, document, own, adopted)
        except Broken as fault:
            raise JitError(f"{document.file}: {fault} Nothing was written.") from fault
        undoing.texts |= dict.fromkeys(document.files, text)
        put_back.update(own)
    undoing.removed += [
        entry.file for entry in adopted if entry in put_back or (entry.origin.source and not entry.body)
    ]
    undoing.kept = [file for file, _ in layer_texts(tree, DIMENSIONS) if file not in undoing.removed]
    return undoing


def _homes(entry: Adopted, documents: list[Document]) -> list[str]:
    """A file that has been renamed is known by its index. One that has become a link is known by its name."""
    listing = [one.file for one in documents if entry.file in export.listed_in(one.text)]
    return listing or [one.file for one in documents if {*one.files, *one.names}.intersection(entry.origin.files)]


def _restore(undoing: Undoing, tree: Tree, document: Document, entries: list[Adopted], adopted: list[Adopted]) -> str:
    file, text = document.file, undoing.texts.get(document.file, document.text)
    # Someone may have copied an entry's text back, or an undoing may have been cut short.
    came_back = {one.entry: one for one in find_corrections(cut(tree.root, file, text), entries)}
    if not any(entry.origin.had_index for entry in entries):
        text = index_block.without_index(text, export.index_for(tree, file, adopted, text))
    # The last adoption is undone first, so that each finds the file as it left it.
    for entry in sorted(entries, key=lambda entry: (-entry.origin.round, entry.origin.line)):
        if entry in came_back and came_back[entry].changes_nothing:
            continue
        text, is_guess = _put_back(entry, text, tree, file)
        opening = shorten(entry.body.partition("\n")[0])
        if entry in came_back:
            undoing.doubts.append(f'{file} now has two versions of "{opening}". Delete the one that is out of date.')
        elif is_guess:
            undoing.doubts.append(f'{file}: the text around "{opening}" has changed. See that it is in its place.')
    return text


def _put_back(entry: Adopted, text: str, tree: Tree, file: str) -> tuple[str, bool]:
    """Return the text with the entry's in it, and whether its place was a guess."""
    origin, lines = entry.origin, text.split("\n") if text else []
    pieces = [piece for piece in cut(tree.root, file, text) if piece.fixed != INDEX]
    has_heading = markdown.starts_with_heading(entry.body)
    # Place 0 is before the first piece, and the last place is after the last piece.
    starts = [*(piece.start for piece in pieces), pieces[-1].end if pieces else len(lines)]
    fingerprints = ["", *(piece.fingerprint for piece in pieces), ""]
    sections = [fingerprint(""), *(piece.section_fingerprint for piece in pieces)]

    def fit(place: int) -> tuple[bool, bool, bool, int]:
        is_in_section = has_heading or sections[place] == origin.section
        is_above, is_below = fingerprints[place] == origin.above, fingerprints[place + 1] == origin.below
        return is_in_section, is_above, is_below, -abs(starts[place] - origin.line)

    place = max(range(len(starts)), key=fit)
    _, is_above, is_below, _ = fit(place)
    if has_heading and not is_below:
        # Paragraphs that were added there since must stay under their own heading.
        while place < len(pieces) and not (pieces[place].is_heading or pieces[place].fixed):
            place += 1
    above, below = lines[: starts[place]], lines[starts[place] :]
    if is_above and is_below:
        return "\n".join([*above, entry.body + origin.gap, *below]), False
    gap_above = [""] if above and above[-1].strip() else []
    return "\n".join([*above, *gap_above, entry.body, "", *below]), not (is_above or is_below)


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
