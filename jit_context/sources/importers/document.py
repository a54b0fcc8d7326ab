"""Make entries of a Markdown file that the user names. The file itself stays as it is.

A guide's entries point at its sections with `source`, and come when a prompt is about them. Text is copied only from a
private file, at which no entry may point, and from another tool's rule, which people delete once it is imported.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from posixpath import basename
from typing import NamedTuple

from jit_context import system
from jit_context.compiler.documents import Section, names_a_document, sections_of
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_text
from jit_context.compiler.problems import Broken, shorten
from jit_context.index.tree import Tree
from jit_context.sources import markdown, owned
from jit_context.sources.batch import Batch
from jit_context.sources.draft import Frontmatter, render, slug
from jit_context.sources.importers import earlier, rules
from jit_context.sources.importers.locations import as_rule_file
from jit_context.sources.instructions import documents, index_block
from jit_context.sources.instructions.adopted import body_of
from jit_context.sources.instructions.pieces import MOST_BYTES, cut, in_parts, text_of
from jit_context.sources.project import Project, as_glob

_SCOPE_KEYS = ("applyto", "globs", "paths", "filematchpattern")
_LOADED_BY_HOSTS = re.compile(r"(^|/)((agents|claude|gemini)(\.\w+)?|\.claude/rules/.*)\.md$", re.I)
_MOST_TOPIC_BYTES = 3000  # up to this, a topic takes in its subsections
_MOST_RANKED = 1000  # characters of an opening


class _Topic(NamedTuple):
    title: str
    anchor: str  # "" for the whole file
    text: str
    is_opening: bool = False  # the text is only what stands above the first subsection


def batch_for(tree: Tree, file: str) -> Batch:
    owner = "import " + system.printable(file).replace("`", "'")
    return Batch(tree, owner, f"45-{slug(file.removesuffix('.md')[-60:])}")


def was_split(tree: Tree, file: str) -> bool:
    batch = batch_for(tree, file)
    return bool(owned.copies_of(tree, batch.owner, batch.layer))


def draft_document(project: Project, file: str, force: bool, dry_run: bool = False) -> Batch:
    """Raises Broken."""
    batch = batch_for(project.tree, file)
    trigger, text = _trigger_and_text(file, index_block.without_index(project.read(file)))
    folder = documents.folder_of(file) if _LOADED_BY_HOSTS.search(basename(file)) else ""
    may_point = not (trigger or project.is_ignored(file)) and names_a_document(file) and "#" not in file
    new_texts = {}  # what each entry delivers
    for topic in _topics(basename(file), text, MOST_BYTES if trigger else _MOST_TOPIC_BYTES):
        fields = {"title": topic.title, **(trigger or {"description": _describe(topic)})}
        fields["within"] = f"/{as_glob(folder)}/" if folder else ""
        if may_point:
            # No heading names an opening alone. So its entry delivers more, but is found by the opening's words.
            fields["source"] = f"{file}#{topic.anchor}".removesuffix("#")
            fields["rank_by"] = shorten(" ".join(topic.text.split()), _MOST_RANKED) if topic.is_opening else ""
        pieces = cut(project.tree.root, file, topic.text)
        parts = [topic.text] if may_point else [text_of(part, topic.text.split("\n")) for part in in_parts(pieces)]
        for part in parts:
            placed = batch.add(
                "paths" if "globs" in trigger else "vocabulary", topic.title, fields, "" if may_point else part
            )
            new_texts[placed] = part
    if not force:
        _keep_only_copies(batch, file, text, new_texts, dry_run)
    _add_notes(batch, file, text)
    return batch


def _topics(name: str, text: str, most_bytes: int) -> Iterator[_Topic]:
    lines = text.split("\n")
    sections = sections_of(text)
    start = markdown.sections(text)[0].body_start + 1
    if (
        len(outermost := _outermost(sections)) == 1
        and not "".join(lines[start - 1 : sections[0].first_line - 1]).strip()
    ):
        name, sections = outermost[0].title, sections[1:]  # the guide's own title
    yield from _topics_in(Section(name, [""], start, len(lines)), [], sections, lines, most_bytes)


def _outermost(sections: list[Section]) -> list[Section]:
    found: list[Section] = []
    for section in sections:
        if not found or section.first_line > found[-1].last_line:
            found.append(section)
    return found


def _topics_in(
    section: Section, above: list[str], inside: list[Section], lines: list[str], most_bytes: int
) -> Iterator[_Topic]:
    title = ": ".join([*above, section.title][-2:])
    text = "\n".join(lines[section.first_line - 1 : section.last_line]).strip("\n")
    is_divided = bool(inside) and len(text.encode()) > most_bytes
    if is_divided:
        text = "\n".join(lines[section.first_line - 1 : inside[0].first_line - 1]).strip("\n")
    if any(part.blocks for part in markdown.sections(text)):
        yield _Topic(title, section.anchors[0], text, is_opening=is_divided)
    for inner in _outermost(inside) if is_divided else []:
        deeper = [one for one in inside if inner.first_line < one.first_line <= inner.last_line]
        yield from _topics_in(inner, [*above, section.title], deeper, lines, most_bytes)


def _describe(topic: _Topic) -> str:
    blocks = [block.node for section in markdown.sections(topic.text) for block in section.blocks]
    return markdown.gist(next(filter(None, map(markdown.plain, blocks)), "")) or topic.title


def _trigger_and_text(file: str, text: str) -> tuple[Frontmatter, str]:
    """Another tool's rule says in its frontmatter when it applies. A guide has no trigger."""
    if rule_file := as_rule_file(file):
        fields, body = read_text(text)
        when = rules.when(rule_file.source, Form(file, fields))
        return _trigger(list(when.items) if when.kind == rules.ON_PATHS else [], rule_file.folder), body
    with suppress(Broken):  # what looks like frontmatter may be a rule across the page
        fields, body = read_text(text)
        if globs := [glob for key in _SCOPE_KEYS for glob in rules.items_of(Form(file, fields), key)]:
            return _trigger(globs, ""), body
    return {}, text


def _trigger(globs: list[str], folder: str) -> Frontmatter:
    if globs and not rules.EVERYTHING.intersection(globs):
        return {"globs": [rules.in_folder(glob, folder) for glob in globs]}
    return {"globs": f"/{as_glob(folder)}"} if folder else {"always": "true"}


def _keep_only_copies(batch: Batch, file: str, text: str, new_texts: dict[str, str], dry_run: bool) -> None:
    for name, entry in earlier.entries_of(batch).items():
        placed = owned.in_layer(name, batch.layer)
        if not earlier.is_lost(entry, text):
            continue
        if placed in new_texts and not earlier.is_trimmed(entry, render({}, new_texts[placed])):
            earlier.set_aside(batch, name, entry, dry_run)
        else:
            batch.texts[name] = entry
            batch.note(
                "no original", placed, f"It has text that {file} no longer has, so it stays. --force drops that."
            )


def has_new_text(project: Project, file: str) -> bool:
    """Say whether the file has text that none of its entries delivers. Raises Broken."""
    batch = batch_for(project.tree, file)
    entries = [copy.text for copy in owned.copies_of(project.tree, batch.owner, batch.layer)]
    if pointed_at := _sources(entries):
        wanted = _sources(list(draft_document(project, file, force=True).texts.values()))
        return bool(wanted - pointed_at)
    if len(earlier.entries_of(batch)) < len(entries):  # a person may have reworded the line that is missing
        return False
    held = {line.strip() for text in entries for line in text.split("\n")}
    text = _trigger_and_text(file, index_block.without_index(project.read(file)))[1]
    blocks = [block for section in markdown.sections(text) for block in section.blocks]
    return any(line.strip() not in held for block in blocks for line in block.text.split("\n"))


def _sources(entries: list[str]) -> set[str]:
    return {Form("", read_text(text)[0]).text("source") for text in entries} - {""}


def loaded_bytes(project: Project, file: str) -> int:
    """Return how much of the file a host gives every session by itself."""
    is_loaded = _LOADED_BY_HOSTS.search(basename(file)) and not documents.folder_of(file)
    return len(project.read(file).encode()) if is_loaded else 0


def resident_bytes(batch: Batch) -> int:
    """Return how much the entries give every session."""
    return sum(len(body_of(text).encode()) for text in batch.texts.values() if "always" in read_text(text)[0])


def _add_notes(batch: Batch, file: str, text: str) -> None:
    if not batch.texts:
        raise Broken("It has no text to import.")
    if _LOADED_BY_HOSTS.search(file) and text.strip():
        is_adoptable = documents.is_instruction_file(file)
        advice = (
            "To move its text out, use `jit adopt` instead." if is_adoptable else "Review the entries, then trim it."
        )
        batch.note("loads twice", file, f"The host still loads it whole. {advice}")
    if imports := [f"@{path}" for path in documents.imports(text) if path.endswith(".md")]:
        batch.note("changed", file, f"{', '.join(imports)} is not filled in. Import it too, or keep that line.")
