"""Compile a dimension into its index, and report on the entries of a whole tree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from jit_context import system
from jit_context.compiler import keywords
from jit_context.compiler.dead_rules import announce_dead_rules
from jit_context.compiler.documents import Documents
from jit_context.compiler.entry_rows import add_entry, add_places
from jit_context.compiler.examples import Example
from jit_context.compiler.index_writer import IndexWriter
from jit_context.compiler.layers import Reader, Reading, read_layers
from jit_context.compiler.problems import Broken, Problem
from jit_context.compiler.settings import BACKLOG, Settings, read_settings
from jit_context.compiler.survey import Survey
from jit_context.compiler.weights import add_weights
from jit_context.index.table import Table
from jit_context.index.tree import Tree
from jit_context.model.entry import CONTEXT_BYTES, Entry, dimension_of

_HEADING_BYTES = 40  # beside its title and its path


def _warn_of_overflow(tree: Tree, entries: list[Entry], settings: Settings) -> list[Problem]:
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


@dataclass
class Compiled:
    data: bytes
    entries: list[Entry]
    problems: list[Problem]
    shared: dict[str, int]
    examples: dict[str, list[Example]]


class Report:
    """What a tree's entries compiled into, and what is wrong with them.

    `rebuild`, `check`, `dry-run` and `doctor` all read this. The last three also run the entries' examples.
    """

    def __init__(self, tree: Tree, by_dimension: dict[str, Compiled]) -> None:
        """From here on, the tree is read through these indexes."""
        tree.use_tables({dimension: Table(compiled.data) for dimension, compiled in by_dimension.items()})
        self.tree = tree
        self._by_dimension = by_dimension
        self.entries = [entry for compiled in by_dimension.values() for entry in compiled.entries]
        self.problems = [problem for compiled in by_dimension.values() for problem in compiled.problems]

    @property
    def broken_files(self) -> list[str]:
        return list(dict.fromkeys(problem.file for problem in self.problems if problem.level == "error"))

    def examples_of(self, entry: Entry) -> list[Example]:
        return self._by_dimension[entry.dimension].examples[entry.id]

    def summary(self) -> dict[str, Any]:
        """Return what `jit rebuild --json` prints."""
        return {
            "tree": self.tree.folder,
            "entries": {dimension: len(compiled.entries) for dimension, compiled in self._by_dimension.items()},
            "refused": len(self.broken_files),
            "problems": [problem._asdict() for problem in self.problems],
            "shared_keywords": self._by_dimension["vocabulary"].shared,
        }


def fault_of(tree: Tree, file: str, text: str) -> str:
    """Return why the tree's file would be broken if it held this text, or "" if it would not."""
    settings = read_settings(tree)
    reading = Reading()
    reader = Reader(reading, settings, Documents(tree, watch=lambda path: None))
    try:
        reader.add_file(file, text.encode(errors="surrogateescape"), [])
    except Broken as fault:
        return str(fault)
    if dimension_of(file) == "vocabulary":
        keywords.add_keywords(IndexWriter(), reading, settings)
    if not any(problem.level == "error" for problem in reading.problems):
        return ""
    causes = [one for one in reading.problems if one.level == "error" or one.message.startswith("keywords:")]
    return causes[0].cause


def compile_dimension(tree: Tree, dimension: str, found: Survey, advance: Callable[[], None]) -> Compiled:
    settings = read_settings(tree) if dimension in ("vocabulary", "paths") else Settings()
    reading = read_layers(tree, found, settings, advance)
    writer = IndexWriter()
    shared = {}
    if dimension == "vocabulary":
        shared = keywords.add_keywords(writer, reading, settings)
        add_weights(writer, reading.entries, reading.ranked_texts, reading.examples)
        reading.problems += _warn_of_overflow(tree, reading.entries, settings)
    if dimension == "tools":
        announce_dead_rules(tree, reading)
    if dimension == "paths":
        reading.problems += settings.problems
        writer.meta["vocabulary"] = settings.vocabulary_on_paths
        writer.meta["within"] = any(entry.within for entry in reading.entries)
    if dimension in ("vocabulary", "paths"):
        writer.meta["backlog"] = settings.backlog_bytes
    for entry in reading.entries:
        add_entry(writer, entry)
    add_places(writer, reading.entries)
    for file in reading.disabled:
        writer.add("disabled", file)
    # The digest is of the file, and a layer's own index can change a rule without touching that.
    guards = {entry.id: _guard_digest(entry) for entry in reading.entries if entry.is_guard}
    for id, digest in guards.items():
        writer.add("guard", id, digest)
    for entry in reading.entries:
        if entry.is_guard and entry.file in found.linked:
            writer.add("linked", entry.id)
    errors = [str(problem) for problem in reading.problems if problem.level == "error"]
    for error in errors:
        writer.add("problem", error)
    doubts = [str(problem) for problem in reading.problems if problem.announced]
    for doubt in doubts:
        writer.add("doubt", doubt)
    for name, lines in (("guards", list(guards.values())), ("problems", errors + doubts)):
        if lines:
            writer.meta[name] = system.digest("\n".join(lines))
    problems = sorted(reading.problems, key=lambda problem: (problem.file, problem.line))
    return Compiled(writer.render(), reading.entries, problems, shared, reading.examples)


def _guard_digest(entry: Entry) -> str:
    """An edit elsewhere in its source's document is no change to the rule."""
    return system.digest(repr({name: value for name, value in vars(entry).items() if name != "source"}))
