"""The rows by which an index finds one entry."""

from jit_context.compiler.index_writer import IndexWriter, can_be_filed
from jit_context.match.names import covers
from jit_context.model.entry import PRINTED, Entry, Pattern
from jit_context.model.tools import BASH, FILE_TOOLS


def add_entry(writer: IndexWriter, entry: Entry) -> None:
    record = {name: value for name, value in vars(entry).items() if (name, value) != ("id", entry.file)}
    writer.add_record("entry", entry.id, record)
    if entry.tools:
        for pattern in _patterns_to_file(entry):
            writer.add_checked_pattern(entry.field, pattern, entry.id, "|".join(entry.tools))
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
    if entry.always:
        writer.add("always", entry.id)
    if entry.judged:
        writer.add("judged", entry.id)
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
