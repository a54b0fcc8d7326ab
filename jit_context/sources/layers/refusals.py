"""Compare a layer's rules before and after a change, to name each refusal that was lost or weakened."""

from dataclasses import dataclass, field
from typing import Any

from jit_context.compiler.rows import compile_dimension
from jit_context.compiler.survey import survey
from jit_context.index.tree import Tree
from jit_context.model.entry import GUARDING_DIMENSIONS, Entry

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
    for dimension in GUARDING_DIMENSIONS:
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
    return entry.is_guard and not entry.shadow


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
