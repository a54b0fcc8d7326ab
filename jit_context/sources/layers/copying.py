"""Copy a layer into a tree, or take it out. Edits are kept, and an entry that the team deleted stays deleted.

An entry counts as deleted when the record lists it and the tree lacks it. So the record never lists an entry before
it is written, nor while jit is removing it, and a command that is killed half-way turns no rule into a deleted one.
The caller holds the project's lock.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from jit_context import system, user_files
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.sources import min_version, owned
from jit_context.sources.layers import contents, record, shipped
from jit_context.sources.layers.contents import Contents
from jit_context.sources.layers.record import FOLDER, READY_MADE, Layer
from jit_context.sources.layers.refusals import Refusals, compare, rules_of

_FORMERLY = re.compile(r"^# formerly:(.*)", re.M)


@dataclass
class Outcome:
    """Each file is named from the tree's folder."""

    layer: Layer
    previous: Layer | None
    changes: owned.Changes
    refusals: Refusals
    new: list[str]  # of those written, the ones that were not there
    deleted: list[str]  # the source has them, and the team deleted them
    left_out: dict[str, str]
    held_back: dict[str, list[str]]  # an edited entry, and its successors, which would have overruled the edit
    overlaps: dict[str, list[str]]  # an edited entry, and the new ones that were renamed or split from it


def copy_in(tree: Tree, layer: Layer, source: Contents, restore: bool = False) -> Outcome:
    layers = record.read(tree)
    previous = layers.get(layer.name)
    if previous and layer.kind == READY_MADE and min_version.is_too_old_for(tree):
        raise JitError(
            f"This project needs a later jit, and this one would put older rules in {layer.name}. Upgrade it."
        )
    present = {name for name in source.texts if not owned.is_vacant(layer.path_in(tree, name))}
    deleted, held_back = _teams_choices(tree, previous, source, present) if previous and not restore else (set(), {})
    texts = {name: text for name, text in source.texts.items() if name not in deleted and name not in held_back}
    if layer.shadow:
        texts = {name: contents.in_shadow(text) for name, text in texts.items()}
    # A deleted entry stays on record even while the source lacks it, in case it comes back.
    # An edited one stays while its successors wait, so that the next update holds them back too.
    layer = replace(layer, entries=sorted(texts.keys() | deleted | _formers_of(held_back)))
    records = record.files_for(tree, layers | {layer.name: layer})
    before = rules_of(tree, layer.folder)
    notices = _keep_last_copies(tree, previous, texts) if previous else []
    with nullcontext() if previous and not restore else _recorded_as_empty(tree, layers, layer):
        changes = owned.sync(tree, layer.owner, layer.folder, texts, records=records, private=layer.private)
    changes.notices += notices
    were_there = {owned.in_layer(name, layer.folder) for name in present}
    successors = _successors({name: text for name, text in texts.items() if name not in present}, layer.folder)
    return Outcome(
        layer,
        previous,
        changes,
        compare(before, rules_of(tree, layer.folder), changes.removed, successors),
        new=[file for file in changes.written if file not in were_there],
        deleted=[owned.in_layer(name, layer.folder) for name in sorted(deleted & source.texts.keys())],
        left_out=source.left_out,
        held_back={file: heirs for file, heirs in _successors(held_back, layer.folder).items() if file in changes.kept},
        overlaps={file: successors[file] for file in changes.kept if file in successors},
    )


def remove(tree: Tree, name: str) -> owned.Changes:
    layers = record.read(tree)
    if name not in layers and name not in shipped.names():
        known = ", ".join(sorted({*layers, *shipped.names()}))
        raise JitError(f'There is no layer called "{name}". The layers are {known}.')
    layer = layers.get(name, Layer(name, READY_MADE, name))
    others = {other: layers[other] for other in layers if other != name}
    notices = _keep_last_copies(tree, layer, staying={})
    with _recorded_as_empty(tree, layers, layer):
        changes = owned.sync(tree, layer.owner, layer.folder, {})
    user_files.write(record.files_for(tree, others))
    changes.notices += notices
    return changes


def _keep_last_copies(tree: Tree, layer: Layer, staying: dict[str, str]) -> list[str]:
    """A folder has no history, and people delete one once it is copied. Return a notice if an entry was set aside."""
    if layer.kind != FOLDER:
        return []
    source = Path(tree.root, layer.source, layer.subfolder)
    kept = [
        owned.set_aside(tree, layer.folder, copy.name, copy.text)
        for copy in layer.copies_in(tree)
        if copy.is_as_written and copy.name not in staying and not (source / copy.name).exists()
    ]
    return [f"  Entries that {layer.source} no longer has are kept in {system.parent(kept[0])}/."] if kept else []


def is_wholly_deleted(tree: Tree, name: str) -> bool:
    layer = record.read(tree).get(name)
    return layer is not None and _deleted_from(tree, layer) == set(layer.entries)


def catalogue(tree: Tree | None) -> list[dict[str, Any]]:
    """Describe the layers that can be added, and those that are."""
    added = record.read(tree) if tree else {}
    ready_made = {name: Layer(name, READY_MADE, name) for name in shipped.names()}
    return [_describe(tree, layer, layer.name in added) for layer in (ready_made | added).values()]


def _describe(tree: Tree | None, layer: Layer, is_added: bool) -> dict[str, Any]:
    if layer.kind == READY_MADE and layer.source in shipped.names():
        about = shipped.about(layer.source)
        entries = len(contents.read(shipped.folder_of(layer.source)).texts)
    else:
        subfolder = f", folder {layer.subfolder}" if layer.subfolder else ""
        about = f"From {layer.source}{subfolder}" + (f", at {layer.pin}" if layer.commit else "")
        entries = len(layer.copies_in(tree)) if tree else 0
    return {"name": layer.name, "about": about, "entries": entries, "added": is_added} | layer.origin


@contextmanager
def _recorded_as_empty(tree: Tree, layers: dict[str, Layer], layer: Layer) -> Iterator[None]:
    """Record the layer without entries while its files come or go. An error puts the record back."""
    user_files.write(record.files_for(tree, layers | {layer.name: replace(layer, entries=[])}))
    try:
        yield
    except JitError:
        user_files.write(record.files_for(tree, layers))
        raise


def _teams_choices(tree: Tree, layer: Layer, source: Contents, present: set[str]) -> tuple[set[str], dict[str, str]]:
    """Return the entries that stay deleted, and the texts of those that wait because they would overrule an edit."""
    deleted = _deleted_from(tree, layer)
    newcomers = source.texts.keys() - present - set(layer.entries)
    deleted |= {name for name in newcomers if _succeeds_only(deleted, source.texts[name])}
    teams_own = deleted | _edited_in(tree, layer)
    held_back = [name for name in newcomers - deleted if _succeeds_only(teams_own, source.texts[name])]
    return deleted, {name: source.texts[name] for name in held_back}


def _deleted_from(tree: Tree, layer: Layer) -> set[str]:
    return {name for name in layer.entries if not layer.path_in(tree, name).exists()}


def _edited_in(tree: Tree, layer: Layer) -> set[str]:
    edited = {copy.file for copy in layer.copies_in(tree) if not copy.is_as_written}
    return {name for name in layer.entries if owned.in_layer(name, layer.folder) in edited}


def _formers_of(texts: dict[str, str]) -> set[str]:
    return {former for text in texts.values() for former in _former_names(text)}


def _former_names(text: str) -> set[str]:
    """Return the names of the entries that this one says it was renamed or split from."""
    comment = _FORMERLY.search(text.partition("\n---\n")[0])
    return set(comment[1].replace(",", " ").split()) if comment else set()


def _succeeds_only(names: set[str], text: str) -> bool:
    former_names = _former_names(text)
    return bool(former_names) and former_names <= names


def _successors(texts: dict[str, str], folder: str) -> dict[str, list[str]]:
    """Return the files that take each former entry's place, by that entry's file."""
    successors: dict[str, list[str]] = {}
    for name, text in sorted(texts.items()):
        for former in _former_names(text) - {name}:
            successors.setdefault(owned.in_layer(former, folder), []).append(owned.in_layer(name, folder))
    return successors
