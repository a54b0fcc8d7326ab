"""Turn a split file into entries, beside any that were made from it earlier."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import basename, dirname

from jit_context.compiler.problems import Broken
from jit_context.index.tree import Tree
from jit_context.model.entry import project_path, split_frontmatter
from jit_context.sources import manual
from jit_context.sources.batch import file_stem
from jit_context.sources.draft import Frontmatter, render
from jit_context.sources.instructions import subjects
from jit_context.sources.instructions.split import Known, Topic
from jit_context.sources.project import as_glob

DUTIES = "duties"
_MOST_BYTES = 7000  # leaves room in one delivery for a heading, and for the list of what else applies
_LONGEST_NAME = 60
_KNOWLEDGE = ("vocabulary/", "paths/")
_NAMES = re.compile(r"\n*^More in `[^`\n]+`, a file each:\n(?:- .*(?:\n|\Z))+", re.M)


@dataclass(frozen=True)
class Scope:
    """Where a file's text applies. With no globs, that is everywhere."""

    folder: str = ""  # from which it cites paths
    globs: tuple[str, ...] = ()

    @classmethod
    def of_folders(cls, folders: list[str]) -> Scope:
        return cls(folders[0], tuple(f"/{as_glob(folder)}/" for folder in folders if folder))

    @property
    def as_value(self) -> str:
        """For `globs`, `within` or `after`."""
        return ", ".join(self.globs)

    def label(self, title: str) -> str:
        return f"{self.folder}: {title}" if self.folder else title


@dataclass
class Drafts:
    """The entries of one scope. Files are from the tree's folder."""

    tree: Tree
    place: str  # the layer, and any folder in it
    scope: Scope
    paths: subjects.Paths
    texts: dict[str, str] = field(default_factory=dict)  # starts with the entries that are there already

    @property
    def has_knowledge(self) -> bool:
        """Duties or topics, and not only drafted rules."""
        return any(file.startswith(_KNOWLEDGE) for file in self.texts)

    @property
    def has_topics(self) -> bool:
        return any(file.startswith("vocabulary/") and not is_duties(file) for file in self.texts)

    def known(self) -> Known:
        return Known(body_of(text) for file, text in self.texts.items() if file.startswith(_KNOWLEDGE))

    @property
    def duties_file(self) -> str:
        return f"{'paths' if self.scope.globs else 'vocabulary'}/{self.place}/{DUTIES}.md"

    def add_topics(self, topics: list[Topic]) -> list[str]:
        """Returns a line that names each new one."""
        names = []
        for topic in topics:
            fields = {
                "title": self.scope.label(topic.title),
                "description": subjects.describe(topic),
                "within": self.scope.as_value,
            }
            triggers = {
                "globs": subjects.globs_of(topic, self.paths, self.scope.folder),
                "command": subjects.commands_of(topic),
            }
            for part in _parts(topic.text):
                file = self._file_for_topic(topic.title)
                try:
                    self.add(file, fields | triggers, part)
                except Broken:
                    self.add(file, fields, part)  # a cited path made no valid glob
            names.append(f"- {name_with_subheadings(topic.title, topic.subheadings)}")
        return names

    def add_duties(self, duties: str, names: list[str]) -> None:
        """The first entry of duties also names the topics."""
        earlier = self.texts.get(self.duties_file, "")
        listed = _NAMES.search(earlier)
        names = [*(listed[0].strip().split("\n")[1:] if listed else []), *names]
        head = f"More in `{project_path(f'vocabulary/{self.place}/')}`, a file each:"
        naming = "\n".join([head, *dict.fromkeys(names)]) if names else ""
        trigger: Frontmatter = {"within": self.scope.as_value} if self.scope.globs else {"always": "true"}
        fields = {"title": "Duties", **trigger}
        parts = list(_parts(duties))
        if earlier:
            text = _NAMES.sub("\n", earlier).rstrip("\n")
            if parts and len(f"{text}{parts[0]}".encode()) <= _MOST_BYTES:
                text = _with_more(text, parts.pop(0))
            self.texts[self.duties_file] = "\n\n".join(filter(None, [text, naming])) + "\n"
        elif parts or naming:
            first = parts.pop(0) if parts else ""
            if len(f"{first}{naming}".encode()) > _MOST_BYTES:
                first, parts = "", [first, *parts]
            self.add(self.duties_file, fields, f"{first}\n\n{naming}")
        for part in filter(None, parts):
            self.add(self._numbered(self.duties_file), fields, part)

    def file_for(self, dimension: str, name: str) -> str:
        short_name = textwrap.shorten(unicodedata.normalize("NFC", name), _LONGEST_NAME, placeholder="") or name
        return f"{dimension}/{self.place}/{file_stem(short_name)}.md"

    def _numbered(self, first: str) -> str:
        """This file, or the next of its series that is free."""
        file, number = first, 1
        while file in self.texts:
            number += 1
            file = f"{first.removesuffix('.md')}-{number}.md"
        return file

    def _file_for_topic(self, title: str) -> str:
        file = self.file_for("vocabulary", title)
        return self._numbered(self.file_for("vocabulary", f"{title} notes") if is_duties(file) else file)

    def add(self, file: str, fields: Frontmatter, body: str, comment: str = "") -> None:
        """Raises Broken."""
        text = render(fields, body)
        if comment:
            text = text.replace("\n---\n", f"\n# {comment}\n---\n", 1)
        if why := manual.fault(self.tree, file, text):
            raise Broken(why)
        self.texts[file] = text


def name_with_subheadings(title: str, subheadings: list[str]) -> str:
    return f"{title} ({'; '.join(subheadings)})" if subheadings else title


def body_of(text: str) -> str:
    """An entry's own text, without its frontmatter and its list of topics."""
    try:
        return _NAMES.sub("\n", split_frontmatter(text)[2])
    except ValueError:
        return text


def is_named_in(body: str, file: str) -> bool:
    """Whether this body sends its reader to that entry, or to the folder that holds it."""
    return project_path(file) in body or f"`{project_path(dirname(file))}/`" in body


def is_duties(file: str) -> bool:
    return bool(re.fullmatch(rf"{DUTIES}(-\d+)?\.md", basename(file)))


def _with_more(entry: str, more: str) -> str:
    """Text with no heading goes before the first heading, where no other section can claim it."""
    body = body_of(entry)
    if more.startswith("#") or not body:
        return f"{entry}\n\n{more}"
    head = entry[: entry.rindex(body)] if body in entry else f"{entry}\n"
    return f"{head}{more}\n\n{entry[len(head) :]}"


def _parts(text: str) -> Iterator[str]:
    """Cut a long text at the widest break that there is. A part that starts within a section repeats its heading."""
    heading = ""
    while len(text.encode()) > _MOST_BYTES:
        head = text.encode()[:_MOST_BYTES].decode(errors="ignore")
        cut = _best_cut(text, head)
        yield heading + text[:cut].rstrip("\n")
        outside_code = re.sub(r"^\s*(```|~~~).*?^\s*\1", "", heading + text[:cut], flags=re.M | re.S)
        headings = re.findall(r"^#{1,6} .*", outside_code, re.M)
        text = text[cut:].lstrip("\n")
        heading = f"{headings[-1]} (continued)\n\n" if headings and not text.startswith("#") else ""
    if text.strip():
        yield heading + text


def _best_cut(text: str, head: str) -> int:
    """Never inside a line, and not inside a code block if that can be helped."""
    for gap in (r"\n(?=#{1,6} )", r"\n\n(?=\S)", r"\n(?=[-*+] )", r"\n"):
        cuts = [found.end() for found in re.finditer(gap, head) if found.end() > len(head) // 3]
        cuts = [cut for cut in cuts if gap == r"\n" or head.count("```", 0, cut) % 2 == 0]
        if cuts:
            return cuts[-1]
    return text.find("\n", len(head)) + 1 or len(text)
