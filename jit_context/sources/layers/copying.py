"""Copy a layer into a tree, or take it out. Edits are kept, and an entry that the team deleted stays deleted."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from jit_context.compiler.rows import compile_dimension
from jit_context.compiler.survey import survey
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import Entry
from jit_context.sources import owned
from jit_context.sources.layers import record, shadow, shipped
from jit_context.sources.layers.contents import Contents
from jit_context.sources.layers.record import READY_MADE, Layer

_ONLY_WORDING = ("digest", "title", "description", "label")


@dataclass
class Rules:
    """A layer's compiled rules, and the files that are broken."""

    entries: dict[str, Entry] = field(default_factory=dict)
    broken: set[str] = field(default_factory=set)


@dataclass
class Refusals:
    gone: dict[str, str] = field(default_factory=dict)  # a file, and what became of it
    changed: list[str] = field(default_factory=list)  # they still refuse, but perhaps less
    new: list[str] = field(default_factory=list)
    replaced: dict[str, list[str]] = field(default_factory=dict)  # a removed file, and those that refuse in its place


def rules_of(tree: Tree, layer: str) -> Rules:
    rules = Rules()
    for dimension in ("tools", "replies"):
        found = survey(tree, dimension)
        found.layers = {name: files for name, files in found.layers.items() if name == f"{dimension}/{layer}"}
        compiled = compile_dimension(tree, dimension, found, lambda: None)
        rules.entries |= {entry.file: entry for entry in compiled.entries}
        rules.broken |= {problem.file for problem in compiled.problems if problem.level == "error"}
    return rules


def compare(before: Rules, after: Rules, removed: list[str], successors: dict[str, list[str]]) -> Refusals:
    refusals = Refusals()
    stopping = {file: entry for file, entry in before.entries.items() if _stops(entry)}
    for file, old in stopping.items():
        new = after.entries.get(file)
        if weakening := _weakening_by_move(old, successors.get(file, []), after):
            refusals.gone[file] = weakening
        elif file in removed and file in successors:
            refusals.replaced[file] = successors[file]
        elif new is None:
            fate = "is broken" if file in after.broken else "is switched off"
            refusals.gone[file] = "was removed" if file in removed else fate
        elif weakening := _weakening(old, new):
            refusals.gone[file] = weakening
        elif _behaviour(old) != _behaviour(new):
            refusals.changed.append(file)
    refusals.new = [file for file, entry in after.entries.items() if _stops(entry) and file not in stopping]
    return refusals


def _stops(entry: Entry) -> bool:
    """It can refuse a call, ask about one, or send a reply back."""
    return (entry.can_refuse or entry.dimension == "replies") and not entry.shadow


def _weakening(old: Entry, new: Entry) -> str:
    if not _stops(new):
        return "is in shadow" if new.shadow else "only reminds"
    if new.action == "ask" and old.action != "ask":
        return "only asks"
    if new.once and not old.once:
        return "refuses only once"
    if new.confirm and not old.confirm:
        return "refuses only if Jev agrees"
    return ""


def _weakening_by_move(old: Entry, successors: list[str], after: Rules) -> str:
    kept = after.entries.get(old.file)
    if kept and _behaviour(kept) == _behaviour(old):
        return ""
    for file in successors:
        weakening = _weakening(old, after.entries[file]) if file in after.entries else "is not in force"
        if weakening:
            return f"has moved, wholly or in part, to {file.rpartition('/')[2]}, which {weakening}"
    return ""


def _behaviour(entry: Entry) -> dict[str, Any]:
    return {name: value for name, value in vars(entry).items() if name not in _ONLY_WORDING}


_FORMERLY = re.compile(r"^# formerly:(.*)", re.M)


@dataclass
class Outcome:
    """Files are from the tree's folder."""

    layer: Layer
    previous: Layer | None
    changes: owned.Changes
    refusals: Refusals
    new: list[str]  # of those written, the ones that were not there
    deleted: list[str]  # the source has them, and the team deleted them
    left_out: dict[str, str]
    held_back: dict[str, list[str]]  # an edited entry, and its successors, which would have overruled the edit
    overlaps: dict[str, list[str]]  # an edited entry, and the new ones that were renamed or split from it


def copy_in(tree: Tree, layer: Layer, contents: Contents, restore: bool = False) -> Outcome:
    layers = record.read(tree)
    previous = layers.get(layer.name)
    present = {name for name in contents.texts if not owned.is_vacant(layer.path_in(tree, name))}
    deleted: set[str] = set()
    held_back: dict[str, str] = {}
    if previous and not restore:
        deleted = deleted_from(tree, previous)
        newcomers = contents.texts.keys() - present - set(previous.entries)
        deleted |= {name for name in newcomers if _succeeds_only(deleted, contents.texts[name])}
        teams_own = deleted | _edited_in(tree, previous)
        held_back = {
            name: contents.texts[name]
            for name in newcomers - deleted
            if _succeeds_only(teams_own, contents.texts[name])
        }
    texts = {name: text for name, text in contents.texts.items() if name not in deleted and name not in held_back}
    if layer.shadow:
        texts = {name: shadow.in_shadow(text) for name, text in texts.items()}
    # A deleted entry stays on record even while the source lacks it, in case it comes back.
    # An edited one stays while its successors wait, so that the next update holds them back too.
    layer = replace(layer, entries=sorted(texts.keys() | deleted | _formers_of(held_back)))
    records = {record.path_of(tree): record.render(layers | {layer.name: layer})}
    before = rules_of(tree, layer.folder)
    changes = owned.sync(tree, layer.owner, layer.folder, texts, records=records)
    were_there = {owned.in_layer(name, layer.folder) for name in present}
    successors = _successors({name: text for name, text in texts.items() if name not in present}, layer.folder)
    return Outcome(
        layer,
        previous,
        changes,
        compare(before, rules_of(tree, layer.folder), changes.removed, successors),
        new=[file for file in changes.written if file not in were_there],
        deleted=[owned.in_layer(name, layer.folder) for name in sorted(deleted & contents.texts.keys())],
        left_out=contents.left_out,
        held_back={file: heirs for file, heirs in _successors(held_back, layer.folder).items() if file in changes.kept},
        overlaps={file: successors[file] for file in changes.kept if file in successors},
    )


def deleted_from(tree: Tree, layer: Layer) -> set[str]:
    return {name for name in layer.entries if not layer.path_in(tree, name).exists()}


def _edited_in(tree: Tree, layer: Layer) -> set[str]:
    edited = {file for file, as_written in owned.files_of(tree, layer.owner, layer.folder) if not as_written}
    return {name for name in layer.entries if owned.in_layer(name, layer.folder) in edited}


def _formers_of(texts: dict[str, str]) -> set[str]:
    return {former for text in texts.values() for former in _former_names(text)}


def _former_names(text: str) -> set[str]:
    """Of the entries that this one says it was renamed or split from."""
    comment = _FORMERLY.search(text.partition("\n---\n")[0])
    return set(comment[1].replace(",", " ").split()) if comment else set()


def _succeeds_only(names: set[str], text: str) -> bool:
    former_names = _former_names(text)
    return bool(former_names) and former_names <= names


def _successors(texts: dict[str, str], folder: str) -> dict[str, list[str]]:
    """By each former entry's file."""
    successors: dict[str, list[str]] = {}
    for name, text in sorted(texts.items()):
        for former in _former_names(text) - {name}:
            successors.setdefault(owned.in_layer(former, folder), []).append(owned.in_layer(name, folder))
    return successors


def is_wholly_deleted(tree: Tree, name: str) -> bool:
    layer = record.read(tree).get(name)
    return layer is not None and deleted_from(tree, layer) == set(layer.entries)


def remove(tree: Tree, name: str) -> owned.Changes:
    layers = record.read(tree)
    if name not in layers and name not in shipped.names():
        known = ", ".join(sorted({*layers, *shipped.names()}))
        raise JitError(f'There is no layer called "{name}". The layers are {known}.')
    layer = layers.pop(name, Layer(name, READY_MADE, name))
    records = {record.path_of(tree): record.render(layers)} if layers else {}
    changes = owned.sync(tree, layer.owner, layer.folder, {}, records=records)
    if not layers:
        record.path_of(tree).unlink(missing_ok=True)
    return changes
