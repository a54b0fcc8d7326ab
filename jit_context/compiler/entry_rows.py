"""The rows by which an index finds one entry."""

from jit_context.compiler.index_writer import IndexWriter, can_be_filed
from jit_context.index.pattern import describe
from jit_context.match.rules import covers
from jit_context.model.entry import ASK, BLOCK, LOSES_WORK, PRINTED, Entry, Pattern
from jit_context.model.tools import BASH, FILE_TOOLS


def add_entry(writer: IndexWriter, entry: Entry) -> None:
    record = {name: value for name, value in vars(entry).items() if (name, value) != ("id", entry.file)}
    writer.add_record("entry", entry.id, record)
    if entry.tools:
        for pattern in _patterns_to_file(entry):
            writer.add_checked_pattern(entry.field, pattern, entry.id, "|".join(entry.tools))
        if entry.only_if == LOSES_WORK:
            writer.meta["own_edits"] = True
        if entry.scope == PRINTED:
            writer.meta["printed"] = True
        if entry.field == "subject" and covers(entry.tools, FILE_TOOLS):
            writer.meta["files"] = True
    elif entry.dimension == "replies":
        writer.add_pattern("reply", entry.match, entry.id)
    else:
        _add_knowledge_triggers(writer, entry)
    if entry.always:
        writer.add("always", entry.id)
    if entry.judged:
        writer.add("judged", entry.id)
    if entry.after:
        writer.add("after", entry.id)
    if entry.after or entry.field == "output":
        writer.add("waits", entry.id)
    if entry.confirm and entry.action in (BLOCK, ASK):
        writer.add("asks", entry.id)
    if entry.can_refuse and (entry.shadow or entry.shadow_in_auto):
        writer.add("shadow" if entry.shadow else "auto", entry.id)


def add_places(writer: IndexWriter, entries: list[Entry]) -> None:
    """File each `within` that the session has to watch for. Entries that share one share its rows."""
    waiting = [entry for entry in entries if entry.within and (entry.dimension == "vocabulary" or entry.before)]
    for place, entry in {describe(entry.within): entry for entry in waiting}.items():
        for pattern in entry.within:
            if not pattern.get("exclude"):
                writer.add_pattern("within", pattern, place, entry.id)


def _add_knowledge_triggers(writer: IndexWriter, entry: Entry) -> None:
    for pattern in entry.paths:
        if not pattern.get("exclude"):
            writer.add_pattern("path", pattern, entry.id)
            if entry.before_edit:
                writer.add_pattern("before edit", pattern, entry.id)
    for pattern in entry.command:
        writer.add_pattern("command", pattern, entry.id)
    for pattern in entry.before:
        writer.add_pattern("before", pattern, entry.id)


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
