"""The entries that one generator or importer drafts, and what it has to say about them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

from jit_context.compiler.problems import Broken
from jit_context.compiler.rows import fault_of
from jit_context.compiler.survey import is_readme
from jit_context.index.tree import Tree
from jit_context.sources import owned
from jit_context.sources.draft import Frontmatter, render, slug

# The kinds of note that say that a rule, or a part of one, is not in force. The worst is first.
_LOSSES = ("failed", "left out", "too long", "changed", "no original", "replaced")


@dataclass
class Batch:
    tree: Tree
    owner: str  # the command, as in `generate modules`
    layer: str
    private: bool = False  # git is to ignore the layer
    texts: dict[str, str] = field(default_factory=dict)  # by `dimension/name.md`
    notes: list[dict[str, str]] = field(default_factory=list)
    changes: owned.Changes = field(default_factory=owned.Changes)

    def add(self, dimension: str, name: str, fields: Frontmatter, body: str) -> str:
        """Return the entry's file. Raises Broken for an entry that could not work."""
        stem = file_stem(name)
        file, number = f"{dimension}/{stem}.md", 1
        while file in self.texts:
            number += 1
            file = f"{dimension}/{stem}-{number}.md"
        text = render(fields, body)
        placed = owned.in_layer(file, self.layer)
        if why := fault_of(self.tree, placed, text):
            raise Broken(why)
        self.texts[file] = text
        return placed

    def note(self, kind: str, file: str, message: str) -> None:
        self.notes.append({"kind": kind, "file": file, "message": message})

    def losses_and_routine_notes(self) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
        losses = [note for kind in _LOSSES for note in self.notes if note["kind"] == kind]
        return losses, [note for note in self.notes if note["kind"] not in _LOSSES]

    @contextmanager
    def reading(self, file: str) -> Iterator[None]:
        """A file that cannot be used is noted, and the others go on."""
        try:
            yield
        except Broken as fault:
            self.note("left out", file, f"Line {fault.line}: {fault}" if fault.line > 1 else str(fault))

    def write(self, dry_run: bool = False) -> Self:
        self.changes = owned.sync(self.tree, self.owner, self.layer, self.texts, dry_run, private=self.private)
        return self

    @property
    def has_news(self) -> bool:
        return bool(self.texts or self.notes or self.changes.counts)

    def report(self) -> dict[str, Any]:
        about = {"name": self.owner.partition(" ")[2], "layer": self.layer, "entries": len(self.texts)}
        about["private"] = self.private
        losses, routine = self.losses_and_routine_notes()
        return about | vars(self.changes) | {"notes": losses + routine}


def file_stem(name: str) -> str:
    stem = slug(name)
    return f"{stem}-notes" if is_readme(f"{stem}.md") else stem  # the build skips a README
