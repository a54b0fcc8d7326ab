"""What each dimension's index holds."""

from collections.abc import Callable
from dataclasses import dataclass

from jit_context import system
from jit_context.compiler import keywords
from jit_context.compiler.examples import Example
from jit_context.compiler.index_writer import IndexWriter, can_be_filed
from jit_context.compiler.layers import read_layers
from jit_context.compiler.problems import Problem
from jit_context.compiler.settings import Settings, read_settings
from jit_context.compiler.survey import Survey
from jit_context.index.pattern import describe
from jit_context.index.tree import Tree
from jit_context.match.names import covers
from jit_context.model.entry import PRINTED, Entry
from jit_context.model.pattern import Pattern
from jit_context.model.tools import BASH, FILE_TOOLS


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
        keywords.add_descriptions(writer, reading.entries)
        _add_call_triggers(writer, reading.entries)
    if dimension == "paths":
        reading.problems += settings.problems
        writer.meta["vocabulary"] = settings.vocabulary_on_paths
        writer.meta["within"] = any(entry.within for entry in reading.entries)
    for entry in reading.entries:
        _add_entry(writer, entry)
    for file in reading.disabled:
        writer.add("disabled", file)
    # The digest is of the file, and a layer's own index can change a rule without touching that.
    guards = {entry.id: system.digest(repr(vars(entry))) for entry in reading.entries if entry.is_guard}
    for id, digest in guards.items():
        writer.add("guard", id, digest)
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


def _add_call_triggers(writer: IndexWriter, entries: list[Entry]) -> None:
    """What lets a tool call fire a vocabulary entry. Entries that share a `within` share its rows."""
    for entry in entries:
        for pattern in entry.command:
            writer.add_pattern("command", pattern, entry.id)
    for place, entry in {describe(entry.within): entry for entry in entries if entry.within}.items():
        for pattern in entry.within:
            if not pattern.get("exclude"):
                writer.add_pattern("within", pattern, place, entry.id)
    if any(entry.paths or entry.command or entry.within for entry in entries):
        writer.meta["on_calls"] = True


def _add_entry(writer: IndexWriter, entry: Entry) -> None:
    record = {name: value for name, value in vars(entry).items() if (name, value) != ("id", entry.file)}
    writer.add_record("entry", entry.id, record)
    if entry.tools:
        for pattern in _patterns_to_file(entry):
            writer.add_pattern(entry.field, pattern, entry.id, "|".join(entry.tools))
        if entry.scope == PRINTED:
            writer.meta["printed"] = True
        if entry.field == "subject" and covers(entry.tools, FILE_TOOLS):
            writer.meta["files"] = True
    elif entry.dimension == "replies":
        writer.add_pattern("reply", entry.match, entry.id)
    else:
        for pattern in entry.paths:
            if not pattern.get("exclude"):
                writer.add_pattern("path", pattern, entry.id)
    if entry.after:
        writer.add("after", entry.id)
    if entry.after or entry.field == "output":
        writer.add("waits", entry.id)
    if entry.confirm and entry.action != "remind":
        writer.add("asks", entry.id)
    if entry.can_refuse and (entry.shadow or entry.shadow_in_auto):
        writer.add("shadow" if entry.shadow else "auto", entry.id)


def _patterns_to_file(entry: Entry) -> list[Pattern | None]:
    """A rule fires only where its `match`, its `command` and its `globs` all do, so any of them can select it."""
    options = [entry.match.get("any", [entry.match])] if entry.match else []
    if entry.field == "subject":
        options.append(entry.command)
        is_about_files = covers(entry.tools, FILE_TOOLS) and not covers(entry.tools, {BASH})
        if is_about_files and not any(glob["text"].startswith("..") for glob in entry.paths):
            options.append([glob for glob in entry.paths if not glob.get("exclude")])
    for patterns in options:
        if patterns and all(map(can_be_filed, patterns)):
            return list(patterns)
    return [None]
