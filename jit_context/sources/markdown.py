"""Markdown as sections and blocks, each with the text that its author typed."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from jit_context.compiler.problems import shorten

_PARSER = MarkdownIt().enable("table")
_FRONTMATTER = re.compile(r"\s*---[ \t]*\n[\w-]+:.*?\n---[ \t]*$", re.S | re.M)
# Files for agents are often wrapped in a tag such as <instructions>. As HTML, it would swallow the heading under it.
_TAG_ABOVE_HEADING = re.compile(r"^</?[\w-]+>[ \t]*(?=\n#{1,6} )", re.M)
_CODE_SPAN = re.compile(r"(?<!`)(`+)(?!`)[^\n]+?(?<!`)\1(?!`)")
# Tools mark their blocks with comments, or with a tag that bears their name, such as <laravel-boost-guidelines>.
_MARKER = re.compile(r"[ \t]*(?:<!--(?P<comment>.*?)-->|<(?P<tag>/?\w+(?:-\w+)+)>)[ \t]*")
_OPENING_WORDS = {"begin", "start"}
_CLOSING_WORDS = {"end", "/"}


class Block(NamedTuple):
    text: str
    node: SyntaxTreeNode

    @property
    def start(self) -> int:
        """Its first line, counted from 0."""
        return self.node.map[0] if self.node.map else 0


@dataclass
class Section:
    trail: list[str]  # its heading, after those that it stands under; empty before the first heading
    start: int  # its first line, counted from 0
    body_start: int = 0  # the line after its heading, or after the document's frontmatter
    end: int = 0
    level: int = 0
    title: str = ""  # its heading as typed, with any markup
    text: str = ""  # every line from its heading to the next
    blocks: list[Block] = field(default_factory=list)

    @property
    def heading(self) -> str:
        return self.trail[-1] if self.trail else ""


def sections(text: str) -> list[Section]:
    """Together their texts are the whole document. The first holds what stands before any heading."""
    lines = text.split("\n")
    head = _FRONTMATTER.match(text)  # whose closing line would otherwise make a heading of it
    parsed = "\n" * head[0].count("\n") + text[head.end() :] if head else text
    parsed = _TAG_ABOVE_HEADING.sub("", parsed)
    found = [Section([], 0, head[0].count("\n") + 1 if head else 0)]
    above: dict[str, str] = {}
    for node in SyntaxTreeNode(_PARSER.parse(parsed)).children:
        start, end = node.map or (0, 0)
        if node.type == "heading":
            above = {tag: title for tag, title in above.items() if tag < node.tag} | {node.tag: plain(node)}
            title = " ".join(node.children[0].content.split())
            found.append(Section(list(above.values()), start, end, level=int(node.tag[1]), title=title))
        else:
            found[-1].blocks.append(Block("\n".join(lines[start:end]).rstrip(), node))
    for section, end in zip(found, [*(later.start for later in found[1:]), len(lines)], strict=True):
        section.end = end
        section.text = "\n".join(lines[section.start : end])
    return found


def headings(text: str) -> list[str]:
    """As typed, wherever they stand."""
    nodes = SyntaxTreeNode(_PARSER.parse(text)).walk()
    return [" ".join(node.children[0].content.split()) for node in nodes if node.type == "heading"]


def starts_with_heading(text: str) -> bool:
    return any(token.type == "heading_open" for token in _PARSER.parse(text)[:1])


def without_code(text: str) -> str:
    """Return the text with its code blanked out. Every line keeps its number."""
    lines = text.split("\n")
    for token in _PARSER.parse(text):
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            lines[start:end] = [""] * (end - start)
    return _CODE_SPAN.sub("``", "\n".join(lines))


def without_blank_end(lines: list[str]) -> list[str]:
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return lines[:end]


def foreign_blocks(text: str) -> list[range]:
    """Return the lines of each block that a tool has marked as its own, with the markers.

    A closing marker has "end" or a slash. It pairs with the nearest marker above it that has "begin" or "start", or
    that starts with the same name. So `BEGIN:x` and `END:x` are a pair, and so are `x v2` and `/x`.
    """
    blocks = []
    unpaired: list[tuple[int, list[str]]] = []
    for number, line in enumerate(without_code(text).split("\n")):
        marker = _MARKER.fullmatch(line)
        if not marker:
            continue
        words = re.findall(r"^/|[^\W_]+", (marker["comment"] or marker["tag"] or "").strip().lower())
        openers = [opener for opener in unpaired if _closes(words, opener[1])]
        if openers:
            unpaired.remove(openers[-1])
            blocks.append(range(openers[-1][0], number + 1))
        else:
            unpaired.append((number, words))
    return blocks


def _closes(words: list[str], opening: list[str]) -> bool:
    if _CLOSING_WORDS.isdisjoint(words):
        return False
    name = [word for word in words if word not in _CLOSING_WORDS][:1]
    opening_name = [word for word in opening if word not in _OPENING_WORDS][:1]
    return name == opening_name or not _OPENING_WORDS.isdisjoint(opening)


def plain(node: SyntaxTreeNode) -> str:
    """Its words on one line, without markup, pictures and code blocks."""
    return " ".join(_words(node).split())


def _words(node: SyntaxTreeNode) -> str:
    if node.type in ("text", "code_inline"):
        return node.content
    inner = "" if node.type == "image" else "".join(map(_words, node.children))
    return f"{inner} " if node.block or node.type.endswith("break") else inner


def gist(text: str, most: int = 160) -> str:
    """The first sentence."""
    return shorten(re.split(r"(?<=[^.]{3}[.!?])\s+(?=[A-Z])", " ".join(text.split()), maxsplit=1)[0], most)


def opening(texts: list[str], most: int) -> str:
    """As many whole blocks as fit, ending on none that only leads in to the next."""
    kept = [shorten(text, most) for text in texts[:1]]
    for text in texts[1:]:
        if sum(map(len, kept)) + len(text) > most:
            break
        kept.append(text)
    while len(kept) > 1 and (kept[-1].endswith(":") or kept[-1].startswith("#")):
        kept.pop()
    return "\n\n".join(kept)
