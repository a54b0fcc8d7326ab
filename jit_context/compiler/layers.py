"""Read one layer's files into entries, with the help of the layer's own index if it brings one."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from jit_context import system, user_files
from jit_context.compiler import pasted
from jit_context.compiler.documents import Documents, names_a_document, split_source
from jit_context.compiler.entries import compile_entry
from jit_context.compiler.examples import Example, read_examples
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import Field, read_file, read_text
from jit_context.compiler.keys import TRIGGERS
from jit_context.compiler.patterns import as_substring_too
from jit_context.compiler.problems import Broken, Problem, shorten
from jit_context.compiler.settings import Settings
from jit_context.compiler.survey import Survey, is_readme
from jit_context.compiler.weights import ranked_part
from jit_context.index.stamp import INDEX
from jit_context.index.tree import Tree
from jit_context.model import limits
from jit_context.model.entry import (
    BLOCK,
    GUARDING_DIMENSIONS,
    JEV_MAP_INDEX,
    MOST_BYTES,
    Entry,
    Source,
    is_map_document,
)

_COLUMNS = {
    "vocabulary": ("keywords", "file"),
    "paths": ("match", "file"),
    "replies": ("match", "file"),
    "tools": ("tool", "match", "file", "mode", "require", "forbid"),
}
Row = dict[str, str]


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    examples: dict[str, list[Example]] = field(default_factory=dict)
    disabled: list[str] = field(default_factory=list)  # files with `enabled: false`
    trigger_lines: dict[str, int] = field(default_factory=dict)  # of a rule's `match` or `globs`
    ranked_texts: dict[str, str] = field(default_factory=dict)  # by id
    keyword_lines: dict[str, int] = field(default_factory=dict)
    files: int = 0  # in the whole dimension


def read_layers(tree: Tree, found: Survey, settings: Settings, advance: Callable[[], None]) -> Reading:
    reading = Reading(problems=list(found.problems), files=found.size)
    reader = Reader(reading, settings, Documents(tree, partial(found.watch, tree.folder)))
    for layer, files in found.layers.items():
        rows = _own_rows(tree, layer, set(files), reading.problems)
        for file in files:
            advance()
            if file == JEV_MAP_INDEX:
                continue
            try:
                data = tree.read(file) if file in found.linked else system.read(f"{tree.folder}/{file}", MOST_BYTES + 1)
                reader.add_file(file, data, rows.get(file, []))
            except OSError as error:
                fault = Broken(f"{error.strerror}. Make it a readable file inside the project.")
                reading.problems.append(Problem.not_in_force(file, fault))
            except Broken as fault:
                if not is_readme(file):
                    reading.problems.append(Problem.not_in_force(file, fault))
    return reading


@dataclass
class Reader:
    """Adds the entries of one file after another to a reading."""

    reading: Reading
    settings: Settings
    documents: Documents

    def add_file(self, file: str, data: bytes, rows: list[Row]) -> None:
        """`rows` are those that the layer's own index has for the file. Raises Broken."""
        saved = read_file(data)
        fields, body = read_text(saved.text)
        if not fields and body.startswith("<<<<<<< "):
            raise Broken("It holds git's conflict markers. Finish the merge.")
        form = Form(file, fields)
        has_trigger = any(key in form for key in TRIGGERS)
        if is_readme(file) and not is_map_document(file):
            if has_trigger:
                skipped = "A README is skipped. Rename it to make it an entry."
                self.reading.problems.append(Problem("warning", file, 1, skipped))
            return
        if form.is_switched_off():
            self.reading.disabled.append(file)
            return
        source, source_text = _read_source(form, self.documents, has_body=bool(body))
        self.reading.problems += form.problems
        body = "\n\n".join(filter(None, [body, source_text]))
        # An edit to the source's text counts like an edit to the entry.
        digest = system.digest(data + source_text.encode())

        for number, row in enumerate(_one_row_each(rows) if rows and not has_trigger else [{}]):
            form = Form(file, fields | {key: Field(1, value) for key, value in row.items() if value})
            try:
                entry = compile_entry(form, body, digest, self.settings)
            except Broken as fault:
                cause = Broken(f"From its layer's {INDEX}: {fault}") if row else fault
                self.reading.problems.append(Problem.not_in_force(file, cause))
            else:
                entry.id = f"{file}#{number + 1}" if number else file
                if saved.encoding != Entry.encoding:
                    entry.encoding = saved.encoding
                if source:
                    entry.source = source
                if rows and pasted.reads_commands(form, entry.dimension):
                    _match_as_substrings(form, entry)
                self._add_entry(entry, form, body)
            self.reading.problems += form.problems

    def _add_entry(self, entry: Entry, form: Form, body: str) -> None:
        reading = self.reading
        reading.entries.append(entry)
        reading.examples[entry.id] = read_examples(form)
        if entry.dimension == "vocabulary":
            reading.ranked_texts[entry.id] = ranked_part(entry, " ".join(form.texts("rank_by")) or body, reading.files)
            reading.keyword_lines[entry.file] = form.line("keywords")
        else:
            reading.trigger_lines[entry.file] = form.line("match" if "match" in form else "globs")


def _one_row_each(rows: list[Row]) -> list[Row]:
    """Return a row for each entry that a file gives. Its rows of keywords make one entry together."""
    return [{"keywords": "\n".join(row["keywords"] for row in rows)}] if "keywords" in rows[0] else rows


def _match_as_substrings(form: Form, entry: Entry) -> None:
    """A rule that its layer's own index lists was written for claude-jit-context, where each text is a substring."""
    if entry.match:
        patterns = [one for pattern in entry.match.get("any", [entry.match]) for one in as_substring_too(pattern)]
        if len(patterns) > 1:
            entry.match = {"text": entry.match["text"], "any": patterns}
    for key in ("require", "forbid"):
        if flags := getattr(entry, key):
            setattr(entry, key, [f"{flag}*" if re.fullmatch(r"--[\w-]+", flag) else flag for flag in flags])
    if entry.action == BLOCK and (entry.require or entry.forbid):
        differs = "beside `require` or `forbid`, `block` refuses only a call that does not satisfy them."
        form.say("warning", "mode", f"{differs} To refuse every match, as claude-jit-context does, drop those keys.")


def _read_source(form: Form, documents: Documents, has_body: bool) -> tuple[Source | None, str]:
    """A rule, or an entry with a text of its own, stays in force when its document is gone. Raises Broken."""
    if "source" not in form:
        return None, ""
    value = form.fields["source"].value
    if has_body and not (isinstance(value, str) and names_a_document(split_source(value)[0])):
        form.say("warning", "source", "names no Markdown or text file of the project, and is ignored.")
        return None, ""
    value = form.text("source")
    try:
        return documents.find(value)
    except Broken as fault:
        if not (has_body or form.file.startswith(GUARDING_DIMENSIONS)):
            raise form.broken("source", str(fault)) from fault
        form.say("error", "source", f"{fault} The entry still fires, without that text.")
        return None, ""


def _own_rows(tree: Tree, layer: str, files: set[str], problems: list[Problem]) -> dict[str, list[Row]]:
    """A row counts only for a file that the survey found, so none can point outside its layer."""
    index = f"{layer}/{INDEX}"
    columns = _COLUMNS.get(layer.partition("/")[0])
    if not columns or not system.exists(f"{tree.folder}/{index}"):
        return {}
    try:
        data = tree.read(index, limits.OWN_INDEX.most)
        if len(data) > limits.OWN_INDEX.most:
            problems.append(Problem("error", index, 1, limits.OWN_INDEX.notice()))
            return {}
        text = user_files.decode(data).text
    except (OSError, user_files.Unreadable) as error:
        cause = f"{error.strerror}. Write it again." if isinstance(error, OSError) else error.reason
        problems.append(Problem("error", index, 1, f"{cause} Its rows are not in force."))
        return {}
    rows: dict[str, list[Row]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or (line.startswith("#") and "\t" not in line):
            continue
        row = dict(zip(columns, line.split("\t"), strict=False))
        name = row.pop("file", "").strip()
        file = f"{layer}/{name.replace(chr(92), '/').removeprefix('./')}"
        if file in files:
            rows.setdefault(file, []).append(row)
        else:
            cause = f'"{shorten(name)}" is not in this layer' if name else f"It needs the columns {', '.join(columns)}"
            problems.append(Problem("error", index, number, f"{cause}. Fix or drop the row. It is not in force."))
    return rows
