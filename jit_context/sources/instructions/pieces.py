"""Cut an instruction file into the smallest pieces that may move.

A piece is a heading, or a paragraph with the lists, tables, code and quotations that follow it. So no cut falls inside
one of those, nor between it and its lead-in. Lines are counted from 0, and a piece's last lines may be blank.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from jit_context.model.entry import CONTEXT_BYTES
from jit_context.sources import markdown
from jit_context.sources.instructions import index_block
from jit_context.sources.instructions.adopted import fingerprint
from jit_context.sources.instructions.documents import has_import
from jit_context.sources.markdown import Block, Section

MOST_BYTES = CONTEXT_BYTES - 500  # of an entry that is to arrive whole, under its heading
INDEX = "jit's index"
_FOREIGN = "another tool's block"
_TAG = re.compile(r"^<(/?)([\w-]+)[^<>\n]*>[ \t]*$", re.M)
_LINK_DEFINITION = re.compile(r"^\[[^\]\n]+\]: \S", re.M)


@dataclass(eq=False)
class Piece:
    section: Section
    start: int
    end: int = 0  # where the next piece starts
    text: str = ""  # without the blank lines at its end
    fixed: str = ""  # what it is or holds, if that works only in the file itself

    @property
    def is_heading(self) -> bool:
        return self.section.level > 0 and self.start == self.section.start

    @property
    def last_line(self) -> int:
        return self.start + self.text.count("\n")

    @property
    def fingerprint(self) -> str:
        """It goes by the first line alone, so that most edits of the piece leave it as it is."""
        return fingerprint(self.text.partition("\n")[0])

    @property
    def section_fingerprint(self) -> str:
        """A subsection, such as "Tests", is known by the heading above it too."""
        return fingerprint("\n".join(self.section.trail[-2 if self.section.level > 2 else -1 :]))

    @property
    def size(self) -> int:
        return len(self.text.encode()) + 2


def cut(root: str, file: str, text: str) -> list[Piece]:
    """Return the pieces in their order. The file's frontmatter is in none. Raises Broken."""
    lines = text.split("\n")
    sections = markdown.sections(text)
    foreign = markdown.foreign_blocks(text)
    index = index_block.find(text)
    fenced_off = [*foreign, *([index] if index else [])]
    edges = {edge for block in fenced_off for edge in (block.start, block.stop)}
    pieces = [Piece(section, start) for section in sections for start in _starts(section, edges)]
    for piece, end in zip(pieces, [*(later.start for later in pieces[1:]), len(lines)], strict=False):
        piece.end = end
        piece.text = "\n".join(markdown.without_blank_end(lines[piece.start : end]))
        if index and piece.start in index:
            piece.fixed = INDEX
        elif any(piece.start < block.stop and block.start < end for block in fenced_off):
            piece.fixed = _FOREIGN
        else:
            piece.fixed = _why_fixed(root, file, piece.text)
    return pieces


def _starts(section: Section, edges: set[int]) -> list[int]:
    """Return the lines at which the section's pieces start. A piece also starts at each of the edges."""
    starts = [section.start] if section.level else []
    starts += [block.start for block in section.blocks[:1]]
    joined = _joined_lines(section.blocks)
    for previous, block in pairwise(section.blocks):
        is_at_edge = any(previous.start < edge <= block.start for edge in edges)
        stands_alone = block.node.type == "paragraph" and not _leads_in(previous) and block.start not in joined
        if is_at_edge or stands_alone:
            starts.append(block.start)
    last_line = section.end - 1
    if last_line in edges and section.text.split("\n")[-1].startswith("<") and last_line not in starts:
        starts.append(last_line)  # a tag just above a heading is in no block
    return starts


def _leads_in(block: Block) -> bool:
    """Say whether a paragraph announces what follows: it ends in a colon, or is a heading in bold."""
    if block.node.type != "paragraph":
        return False
    return markdown.plain(block.node).endswith((":", "：")) or bool(re.fullmatch(r"\*\*[^*\n]+\*\*", block.text))


def _joined_lines(blocks: list[Block]) -> set[int]:
    """Return the lines between the steps of one numbered list, and between a pair of tags such as <details>."""
    joined: set[int] = set()
    last_steps = None
    open_tags: dict[str, int] = {}
    for block in blocks:
        if block.node.type == "ordered_list":
            if last_steps is not None and int(block.node.attrs.get("start", 1)) > 1:
                joined.update(range(last_steps, block.start + 1))
            last_steps = block.start
        for slash, name in _TAG.findall(block.text) if block.node.type == "html_block" else []:
            if not slash:
                open_tags[name] = block.start
            elif name in open_tags:
                joined.update(range(open_tags.pop(name) + 1, block.start + 1))
    return joined


def _why_fixed(root: str, file: str, text: str) -> str:
    prose = markdown.without_code(text)
    if "<!--" in prose:  # some hosts hide comments from the agent, and an entry would show them
        return "a comment"
    if has_import(root, file, text):
        return "an @ import"
    if _LINK_DEFINITION.search(prose):
        return "the definition of a link"
    closed = {name for slash, name in _TAG.findall(prose) if slash}
    opened = {name for slash, name in _TAG.findall(prose) if not slash} - {"br", "hr", "img"}
    return "one of a pair of tags" if opened != closed else ""


def under(heading: Piece, pieces: list[Piece]) -> list[Piece]:
    """Return the pieces under a heading, with those of its subsections.

    The index does not count, nor does the marker of a block that starts with a heading of its own.
    """
    found: list[Piece] = []
    for piece in pieces[pieces.index(heading) + 1 :]:
        if piece.is_heading and piece.section.level <= heading.section.level:
            if piece.fixed == _FOREIGN and found and found[-1].fixed == _FOREIGN and "\n" not in found[-1].text:
                found.pop()
            break
        if piece.fixed != INDEX:
            found.append(piece)
    return found


def size_of(pieces: list[Piece]) -> int:
    return sum(piece.size for piece in pieces)


def in_parts(run: list[Piece]) -> Iterator[list[Piece]]:
    """Cut a run that is too long for one delivery, if possible at a heading. A single piece may still be too long."""
    while size_of(run) > MOST_BYTES:
        cuts = [place for place in range(1, len(run)) if not run[place - 1].is_heading]
        if not cuts:
            break
        sizes = list(accumulate(piece.size for piece in run))
        fitting = [place for place in cuts if sizes[place - 1] <= MOST_BYTES]
        place = ([place for place in fitting if run[place].is_heading] or fitting or cuts[:1])[-1]
        yield run[:place]
        run = run[place:]
    if run:
        yield run


def text_of(pieces: list[Piece], lines: list[str]) -> str:
    """Return the text of pieces that follow one another."""
    return "\n".join(lines[pieces[0].start : pieces[-1].last_line + 1])
