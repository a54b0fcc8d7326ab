"""Find the text that an entry's `source` names: a document of the project, or one section of it."""

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from jit_context import git, system, user_files
from jit_context.checkout import top_of
from jit_context.compiler.form import closest
from jit_context.compiler.pasted import unwrap, without_comment
from jit_context.compiler.problems import Broken, shorten
from jit_context.index.tree import Tree
from jit_context.model.entry import MOST_BYTES, Source

_TEXT_ENDINGS = (".md", ".markdown", ".mdx", ".mdc", ".txt", ".text", ".rst", ".adoc")
_LINK = re.compile(r"\[[^\]]*\]\(<?([^<>]+?)>?\)")
_FRONTMATTER = re.compile(r"\s*---[ \t]*\n[\w-]+:.*?\n---[ \t]*$", re.S | re.M)
_LONE_TAG = re.compile(r"^(?:</?[\w-]+(?: [^<>\n]*)?>[ \t]*)+$", re.M)
_NAMED_ANCHOR = re.compile(r"""\{#([\w.-]+)\}|<a (?:id|name)=["']([^"']+)["']""")


class Section(NamedTuple):
    """A heading with all that stands under it, deeper headings included. Lines are counted from 1."""

    title: str
    anchors: list[str]  # the one that GitHub gives it, and then any that its author has named
    first_line: int
    last_line: int


def anchor_of(title: str) -> str:
    """Spell a heading as GitHub does in a link."""
    return re.sub(r"[^\w -]", "", title.strip().lower()).replace(" ", "-")


def sections_of(text: str) -> list[Section]:
    from markdown_it import MarkdownIt  # few trees need it, and it takes as long to load as they take to build

    lines = text.split("\n")
    # A lone HTML tag would swallow the heading under it.
    tokens = MarkdownIt().parse(_LONE_TAG.sub("", _with_blank_frontmatter(text)))
    sections: list[Section] = []
    unfinished: list[tuple[str, int]] = []  # each one's tag, such as h2, and its place in `sections`
    uses: Counter[str] = Counter()
    for opening, inline in pairwise(tokens):
        if opening.type != "heading_open" or opening.level or not opening.map:
            continue
        start = opening.map[0]
        while unfinished and unfinished[-1][0] >= opening.tag:
            place = unfinished.pop()[1]
            sections[place] = sections[place]._replace(last_line=start)
        words = [part.content for part in inline.children or [] if part.type in ("text", "code_inline")]
        title = _NAMED_ANCHOR.sub("", "".join(words)).strip()
        anchor = anchor_of(title)
        numbered = f"{anchor}-{uses[anchor]}" if uses[anchor] else anchor
        uses[anchor] += 1
        tags_above = [line for line in lines[max(0, start - 2) : start] if _LONE_TAG.fullmatch(line)]
        named = ["".join(names).lower() for names in _NAMED_ANCHOR.findall(" ".join([*tags_above, inline.content]))]
        unfinished.append((opening.tag, len(sections)))
        sections.append(Section(title, [numbered, *named], start + 1, len(lines)))
    return sections


def _with_blank_frontmatter(text: str) -> str:
    """Keep the numbers of the lines, without the document's own frontmatter."""
    head = _FRONTMATTER.match(text)
    return "\n" * head[0].count("\n") + text[head.end() :] if head else text


def split_source(value: str) -> tuple[str, str]:
    """Return the path and the heading in a `source`. It may be typed as a Markdown link, or as an `@` import."""
    text = unwrap(without_comment(value)).strip()
    link = _LINK.fullmatch(text)
    path, _, heading = (link[1] if link else text).partition("#")
    return path.strip().replace("\\", "/"), unquote(heading).strip("# ")


def names_a_document(path: str) -> bool:
    """A name in capitals, such as CONTRIBUTING, needs no ending."""
    name = PurePosixPath(path).name
    return "://" not in path and (name.lower().endswith(_TEXT_ENDINGS) or (name.isalpha() and name.isupper()))


@dataclass
class _Document:
    path: str  # from the tree's root, with symlinks resolved
    file: user_files.TextFile

    @cached_property
    def digest(self) -> str:
        return system.digest(self.file.data)

    @cached_property
    def lines(self) -> list[str]:
        return _with_blank_frontmatter(self.file.text).split("\n")

    @cached_property
    def sections(self) -> list[Section]:
        return sections_of(self.file.text)

    def section(self, heading: str) -> Section:
        """Find a section by its anchor, or else by the words of its heading."""
        by_anchor = {anchor: section for section in self.sections for anchor in section.anchors}
        by_words = {_words(section.title): section for section in reversed(self.sections)}
        if found := by_anchor.get(heading.lower()) or by_words.get(_words(heading)):
            return found
        if meant := closest(anchor_of(heading), by_anchor):
            advice = f'Did you mean "#{meant}"?'
        elif by_anchor:
            advice = f"It has {shorten(', '.join(f'#{anchor}' for anchor in by_anchor), 120)}."
        else:
            advice = "It has none, so name the whole file."
        raise Broken(f'{self.path} has no heading "{shorten(heading)}". {advice}')


def _is_only_an_anchor(line: str) -> bool:
    """Empty lines count too, since they may stand between an anchor and its heading."""
    return not line.strip() or bool(_LONE_TAG.fullmatch(line) and _NAMED_ANCHOR.search(line))


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.lower())) or heading


class Documents:
    """The documents of one build. Each is read once, however many entries name it.

    `watch` is told of each file whose change would make the index stale, as a path from the tree's folder.
    """

    def __init__(self, tree: Tree, watch: Callable[[str], None]) -> None:
        self._tree = tree
        self._watch = watch
        self._opened: dict[str, _Document] = {}

    def find(self, value: str) -> tuple[Source, str]:
        """Return where the text lies, and the text. Raises Broken."""
        path, heading = split_source(value)
        if path not in self._opened:
            self._opened[path] = self._open(path)
        document = self._opened[path]
        first, last = 1, len(document.lines)
        if heading:
            section = document.section(heading)
            first, last = section.first_line, section.last_line
        while first <= last and not document.lines[first - 1].strip():
            first += 1
        while heading and _is_only_an_anchor(document.lines[last - 1]):
            last -= 1  # it belongs to the next heading
        if first > last:
            raise Broken(f"{path} is empty. Name the document that has the text.")
        text = "\n".join(document.lines[first - 1 : last]).rstrip()
        lines = [first, first + text.count("\n")]
        return Source(path=document.path, encoding=document.file.encoding, digest=document.digest, lines=lines), text

    def _open(self, path: str) -> _Document:
        if not names_a_document(path):
            raise Broken(f'"{shorten(path)}" is not a Markdown or text file. Name one, such as docs/db.md#migrations.')
        place = self._place_of(path)
        real = system.real(place)
        if system.relative(real, self._tree.real_top) is None or ".git" in PurePosixPath(real).parts:
            raise Broken(f"{path} is outside the project. Move it in, or copy its text into the entry.")
        if not system.exists(real):
            raise Broken(f"{path} is not there. Give its path from the folder that holds .claude.")
        if not names_a_document(real):
            raise Broken(f"{path} is a link to a file that is not Markdown or text. Name a document.")
        if _is_ignored(real):
            for folder in PurePosixPath(real).parents:
                if system.relative(str(folder), self._tree.real_top) is not None:
                    self._watch_file(f"{folder}/.gitignore")
            raise Broken(f"git ignores {path}, so it may be private, and teammates lack it. Name a shared document.")
        try:
            file = user_files.read(real, MOST_BYTES)
        except user_files.Unreadable as error:
            raise Broken(f"{path}: {error.reason}") from error
        return _Document(_path_from(self._tree.real_root, real), file)

    def _place_of(self, path: str) -> str:
        """Take the path as typed. If no such file is there, it may be spelt as in a link or an `@` import."""
        root = self._tree.real_root
        spellings = dict.fromkeys([path, path.lstrip("/"), unquote(path).lstrip("/"), path.removeprefix("@")])
        places = [system.absolute(spelling, root) for spelling in spellings]
        inside = [place for place in places if system.relative(place, self._tree.real_top) is not None]
        for place in inside:
            self._watch_file(place)
            if system.exists(place):
                return place
        return (inside or places)[0]

    def _watch_file(self, place: str) -> None:
        self._watch("../" + _path_from(system.real(system.parent(self._tree.folder)), place))


def _path_from(folder: str, path: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")


def _is_ignored(path: str) -> bool:
    """Outside a checkout, and where git cannot be asked, nothing is ignored."""
    folder, _, name = path.rpartition("/")
    return bool(top_of(folder) and git.ask(folder, "check-ignore", "--", f"./{name}"))
