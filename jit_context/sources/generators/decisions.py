"""An entry for each decision record that still holds, and for each term of a glossary."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from jit_context.sources import markdown
from jit_context.sources.batch import Batch
from jit_context.sources.generators.distinctive import is_distinctive, phrases, unshared, words_of
from jit_context.sources.project import Project

_RECORD = re.compile(r"(^|/)((adrs?|([\w-]+[-_])?decisions?([-_](records|log))?)/[^/]+|adr[-_]?\d[^/]*)\.md$", re.I)
_NO_RECORD = re.compile(r"(^|/)(_?index|readme|([^/]*[-_])?template)\.md$", re.I)
_GLOSSARY = re.compile(r"(^|/)(glossary|terminology|ubiquitous[-_]language)\.md$", re.I)
_NOT_IN_FORCE = re.compile(r"^\W*status\W+(superseded|superceded|deprecated|rejected|withdrawn|obsolete)", re.I | re.M)
_NUMBER = re.compile(r"(?:adr[-_ ]?)?(\d+)(?!-\d\d-|[^\W_])[-_.: ]*", re.I)
_DEFINITION = re.compile(r"(?:(\*\*|__)(.{1,60}?):?\1|([^:\n]{1,60})(?=\n?: ))\s*[-:–—]?\s*(\S.*)", re.S)
_MOST_CHARACTERS = 1500


class _Draft(NamedTuple):
    file: str
    name: str
    title: str
    keywords: list[str]
    text: str


def generate(project: Project, batch: Batch) -> None:
    drafts: list[_Draft] = []
    for file in project.files:
        with batch.reading(file):
            if _GLOSSARY.search(file):
                drafts += _terms(file, project.read(file))
            elif _RECORD.search(file) and not _NO_RECORD.search(file):
                drafts += _decision(file, project.read(file))
    for draft, keywords in zip(drafts, unshared([draft.keywords for draft in drafts]), strict=True):
        # With no keyword to its name, an entry is judged by its description.
        fields = {"title": draft.title, "description": markdown.gist(draft.text), "keywords": ", ".join(keywords)}
        with batch.reading(draft.file):
            batch.add("vocabulary", draft.name, fields, f"{draft.text}\n\nFrom `{draft.file}`.")


def _decision(file: str, text: str) -> Iterator[_Draft]:
    sections = markdown.sections(text)
    stem = file.rpartition("/")[2][:-3]
    title = next((section.heading for section in sections if section.heading), stem.replace("-", " "))
    decided = [section for section in sections if re.fullmatch(r"(the )?decision( outcome)?", section.heading, re.I)]
    telling = decided + [section for section in sections if section.heading.lower().startswith("consequences")]
    texts = [block.text for section in (telling if decided else sections) for block in section.blocks]
    if texts and not _NOT_IN_FORCE.search(text):
        number = _NUMBER.match(stem)
        numbers = dict.fromkeys([number[1], number[1].lstrip("0") or "0"] if number else [])
        subject = title[numbered.end() :] if (numbered := _NUMBER.match(title)) else title
        keywords = [f"ADR {spelling}" for spelling in numbers] + phrases(subject)
        yield _Draft(file, stem, f"Decision: {subject}", keywords, markdown.opening(texts, _MOST_CHARACTERS))


def _terms(file: str, text: str) -> Iterator[_Draft]:
    for term, meaning in _definitions(markdown.sections(text)):
        names = [name.strip() for name in re.split(r"[(),]| / ", term)]
        keywords = [name for name in names if is_distinctive(name) or len(words_of(name)) > 1]
        yield _Draft(file, f"term {term}", term, keywords, markdown.opening([f"{term}: {meaning}"], _MOST_CHARACTERS))


def _definitions(sections: list[markdown.Section]) -> Iterator[tuple[str, str]]:
    """Terms may be rows of a table, the start of a paragraph or list item, or headings."""
    for section, after in zip(sections, [*sections[1:], None], strict=True):
        listed = [pair for block in section.blocks for pair in _pairs(block.node)]
        is_innermost = not after or len(after.trail) <= len(section.trail)
        may_be_term = is_innermost and len(section.heading) > 1 and not _GLOSSARY.search(f"{section.heading}.md")
        # Under a term's own heading, "Example: ..." defines nothing.
        if may_be_term and section.blocks and not any(_pairs(section.blocks[0].node)) and len(listed) < 3:
            yield section.heading, "\n\n".join(block.text for block in section.blocks)
        else:
            yield from listed


def _pairs(node: SyntaxTreeNode) -> Iterator[tuple[str, str]]:
    if node.type == "table":
        for row in [row for part in node.children[1:] for row in part.children]:
            term, *rest = map(markdown.plain, row.children)
            if term and any(rest):
                yield term, " ".join(rest)
    elif node.type == "paragraph":
        found = _DEFINITION.fullmatch(node.children[0].content)
        if found and len((term := (found[2] or found[3]).strip("`* ")).split()) <= 5:
            yield term, found[4]
    elif node.type.endswith("_list"):
        for item in node.children:
            for first in item.children[:1]:
                yield from _pairs(first)
