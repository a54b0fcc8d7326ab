"""Exports and imports that running their command again would change. Nothing is written."""

from typing import NamedTuple

from jit_context.compiler.problems import Broken
from jit_context.index.tree import Tree
from jit_context.sources import owned
from jit_context.sources.importers import document
from jit_context.sources.importers.run import import_rules, split_files
from jit_context.sources.instructions import export
from jit_context.sources.project import Project


class Outdated(NamedTuple):
    file: str  # from the project's root
    message: str


def find_outdated(tree: Tree) -> list[Outdated]:
    return _exports(tree) + _imported_rules(tree) + _split_files(tree)


def _exports(tree: Tree) -> list[Outdated]:
    return [Outdated(file, message) for file, message in export.outdated(tree).items()]


def _imported_rules(tree: Tree) -> list[Outdated]:
    """A tool whose rules were never imported has nothing that is out of date."""
    message = "The rule that it comes from has changed, or is new. Run `jit import`."
    return [
        Outdated(f".claude/jit-context/{file}", message)
        for batch in import_rules(tree, dry_run=True)
        if owned.copies_of(tree, batch.owner, batch.layer)
        for file in batch.changes.written + batch.changes.removed
    ]


def _split_files(tree: Tree) -> list[Outdated]:
    project = Project(tree)
    found = []
    for file in split_files(tree):
        try:
            if document.has_new_text(project, file):
                found.append(Outdated(file, f"It has text that its entries lack. Run `jit import {file}`."))
        except Broken:
            continue  # the original is gone, and its entries stand on their own
    return found
