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


class Block(NamedTuple):
    text: str
    node: SyntaxTreeNode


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
