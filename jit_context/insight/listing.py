"""The entries of a stack of trees, each in a few words."""

from typing import Any

from jit_context.compiler.problems import shorten
from jit_context.index.tree import Tree
from jit_context.insight.trial import problems_of
from jit_context.model.entry import DIMENSIONS, Entry, is_named
from jit_context.runtime import trees
from jit_context.runtime.nested import nested_trees
from jit_context.runtime.stack import Stack


def list_entries(stack: Stack) -> dict[str, Any]:
    loaded = [trees.load(tree) for tree in stack.trees]
    entries = []
    disabled = []
    for place, tree in enumerate(loaded):
        for dimension in reversed(DIMENSIONS):
            entries += [
                describe(entry) | _origin(entry, tree, loaded[place + 1 :]) for entry in tree.entries(dimension)
            ]
            disabled += [tree.label + file for file in tree.listed(dimension, "disabled")]
    return {
        "entries": entries,
        "disabled": disabled,
        "not_in_force": [problem for tree in loaded for problem in problems_of(tree)] + stack.passed_over,
        "other_trees": [tree.prefix for tree in nested_trees(stack)],
    }


def _origin(entry: Entry, tree: Tree, nearer_trees: list[Tree]) -> dict[str, Any]:
    replacing = [nearer.prefix + entry.path for nearer in nearer_trees if nearer.has_entry(entry.id)]
    return {
        "name": tree.label + entry.file,
        "tree": tree.folder,
        "replaced_by": replacing[-1] if replacing and not entry.can_refuse else "",
        "off": any(is_named(tree.prefix + entry.path, name) for name in tree.switched_off),
    }


def describe(entry: Entry) -> dict[str, str]:
    modes = [entry.action, "once" if entry.once else "", "shadow" if entry.shadow else ""]
    return {
        "entry": entry.file,
        "dimension": entry.dimension,
        "layer": entry.file.split("/")[1],
        "title": entry.title,
        "description": entry.description,
        "mode": ", ".join(filter(None, modes)),
        "trigger": shorten("; ".join(filter(None, _triggers(entry))), 160),
    }


def _triggers(entry: Entry) -> list[str]:
    return [
        "always" if entry.always else "",
        "its description" if entry.judged else "",
        ", ".join(entry.keywords),
        " ".join(filter(None, ["|".join(entry.tools), entry.match["text"] if entry.match else ""])),
        ", ".join(dict.fromkeys(pattern["text"] for pattern in entry.paths)),
        *(f"after {pattern['text']}" for pattern in entry.after[:1]),
        *(f"require {flag}" for flag in entry.require),
        *(f"forbid {flag}" for flag in entry.forbid),
        "if Jev confirms" if entry.confirm else "",
    ]
