"""What each dimension's index holds."""

from collections.abc import Callable
from dataclasses import dataclass

from jit_context import system
from jit_context.compiler import keywords
from jit_context.compiler.dead_rules import announce_dead_rules
from jit_context.compiler.entry_rows import add_entry, add_places
from jit_context.compiler.examples import Example
from jit_context.compiler.index_writer import IndexWriter
from jit_context.compiler.layers import read_layers
from jit_context.compiler.problems import Problem
from jit_context.compiler.settings import BACKLOG, Settings, read_settings
from jit_context.compiler.survey import Survey
from jit_context.compiler.weights import add_weights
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


@dataclass
class Compiled:
    data: bytes
    entries: list[Entry]
    problems: list[Problem]
    shared: dict[str, int]
    examples: dict[str, list[Example]]


def compile_dimension(tree: Tree, dimension: str, found: Survey, advance: Callable[[], None]) -> Compiled:
    settings = read_settings(tree) if dimension in ("vocabulary", "paths") else Settings()
    reading = read_layers(tree, found, settings, advance)
    writer = IndexWriter()
    shared = {}
    if dimension == "vocabulary":
        shared = keywords.add_keywords(writer, reading, settings)
        add_weights(writer, reading.entries, reading.ranked_texts, reading.examples)
        reading.problems += warn_of_overflow(tree, reading.entries, settings)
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
    return Compiled(
        writer.render(), reading.entries, sorted(reading.problems, key=lambda p: p[1:3]), shared, reading.examples
    )


def _guard_digest(entry: Entry) -> str:
    """An edit elsewhere in its source's document is no change to the rule."""
    return system.digest(repr({name: value for name, value in vars(entry).items() if name != "source"}))
