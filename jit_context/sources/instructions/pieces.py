"""Cut a section of Markdown into pieces: the smallest runs of lines that still make sense when moved alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it.tree import SyntaxTreeNode

from jit_context.sources.instructions.duties import is_duty
from jit_context.sources.markdown import Block, Section

_SHORT_BYTES = 500  # a code block, a table or an introduced list is never cut if it is this short
_LONG_PROCEDURE_BYTES = 2000
_QUALIFIES = re.compile(r"\W*((the (one|only) )?exceptions?|except|however|but|unless|otherwise|instead)\b", re.I)
_INDENTATION = " \t\N{NO-BREAK SPACE}│├└─"
_LABEL = re.compile(r"\*\*[^*\n]{0,60}[^*\n.!]\*\*")  # a bold line that stands for a heading
_CODE_COMMENT = re.compile(r"\s*(#|//|--|/\*|<!--)")


@dataclass
class Piece:
    """Lines are numbered from 0, in the whole document."""

    lines: set[int]
    frame: set[int] = field(default_factory=set)  # what it needs around it: a label, a lead-in, a table's head, a fence

    @property
    def with_frame(self) -> set[int]:
        return self.lines | self.frame


class Lines:
    """A document's lines, and the text of any choice of them."""

    def __init__(self, text: str, sections: list[Section]) -> None:
        self.all = text.split("\n")
        blocks = [block.node for section in sections for block in section.blocks]
        fences = [node for node in blocks if node.type == "fence"]
        self._in_code = {number for fence in fences for number in sorted(self.of(fence))[1:]}
        headings = {section.start for section in sections if section.level}
        self._block_starts = headings | {node.map[0] for node in blocks if node.map}

    def filled(self, start: int, end: int) -> set[int]:
        return {number for number in range(start, end) if self.all[number].strip()}

    def of(self, node: SyntaxTreeNode) -> set[int]:
        return self.filled(*node.map) if node.map else set()

    def size(self, numbers: set[int]) -> int:
        return sum(len(self.all[number].encode()) + 1 for number in numbers)

    def text(self, numbers: set[int]) -> str:
        """As typed. Where lines are left out, one blank line stands for any that were among them."""
        chosen: list[str] = []
        previous = None
        for number in sorted(numbers):
            between: list[str] = [] if previous is None else self.all[previous + 1 : number]
            if not "".join(between).strip():
                chosen += between
            elif number not in self._in_code and (number in self._block_starts or not _is_run_on(between)):
                chosen.append("")
            chosen.append(self.all[number])
            previous = number
        return "\n".join(chosen)


def _is_run_on(left_out: list[str]) -> bool:
    """No blank line stands at either end of these lines, as among the items of a list."""
    return bool(left_out[0].strip() and left_out[-1].strip())


def cut(section: Section, lines: Lines) -> list[Piece]:
    """Every line under the heading that is not blank is in some piece, or in its frame."""
    pieces: list[Piece] = []
    lead_in: set[int] = set()
    comments: set[int] = set()
    label: set[int] = set()
    for block in section.blocks:
        own = lines.of(block.node)
        if block.node.type == "html_block" and block.text.lstrip().startswith("<!--") and not is_duty(block.text):
            comments |= own  # it is about what follows it
        elif block.node.type == "paragraph" and block.text.rstrip("*_ ").endswith((":", "：")):
            lead_in |= own
            if block.text.startswith("**"):
                label = set()
        elif not lead_in and _LABEL.fullmatch(block.text) and not is_duty(block.text):
            label = own
        else:
            parts = _cut_block(block.node, lines, lead_in)
            parts[0].lines |= comments
            for part in parts:
                part.frame = part.frame | label
            if pieces and len(parts) == 1 and _goes_on(pieces[-1], block, lines):
                pieces[-1].lines |= parts[0].lines
                pieces[-1].frame |= label
            else:
                pieces += parts
            lead_in, comments = set(), set()
    # Link definitions belong to no block.
    loose = lines.filled(section.body_start, section.end).difference(*(piece.with_frame for piece in pieces))
    return [*pieces, Piece(loose)] if loose else pieces


def _goes_on(previous: Piece, block: Block, lines: Lines) -> bool:
    """Whether a block belongs to the piece before it: as what that led in to, its example, or its exception."""
    if lines.all[max(previous.lines)].endswith(":"):
        return True
    if block.node.type == "fence":
        before = block.node.previous_sibling
        return before is not None and before.type == "paragraph" and max(previous.lines) in lines.of(before)
    return block.node.type == "paragraph" and bool(_QUALIFIES.match(block.text))


def _cut_block(node: SyntaxTreeNode, lines: Lines, lead_in: set[int]) -> list[Piece]:
    whole = lines.of(node) | lead_in
    is_short = lines.size(whole) <= _SHORT_BYTES
    parts: list[Piece] = []
    if is_duty(lines.text(lead_in)):  # "Always run these:" binds all that follows
        return [Piece(whole)]
    if (node.type == "bullet_list" and not (lead_in and is_short)) or _is_long_procedure(node, lines):
        parts = [Piece(lines.of(item), lead_in) for item in node.children]
    elif node.type == "table" and not is_short:
        rows = [lines.of(row) for body in node.children[1:] for row in body.children]
        parts = [Piece(row, whole.difference(*rows)) for row in rows]
    elif node.type == "fence" and not is_short and lines.all[max(whole)].strip().startswith(node.markup):
        runs = list(_runs_of_code(sorted(lines.of(node))[1:-1], lines))
        fence = whole.difference(*runs)
        parts = [Piece(run, fence | _enclosing(run, node, lines)) for run in runs]
    return parts or [Piece(whole)]


def _is_long_procedure(node: SyntaxTreeNode, lines: Lines) -> bool:
    """A numbered list stays whole, unless it is long and few of its steps are duties."""
    if node.type != "ordered_list" or lines.size(lines.of(node)) <= _LONG_PROCEDURE_BYTES:
        return False
    duties = [step for step in node.children if is_duty(lines.text(lines.of(step)))]
    return 3 * len(duties) <= len(node.children)


def _enclosing(run: set[int], fence: SyntaxTreeNode, lines: Lines) -> set[int]:
    """The lines that a duty is indented under. In a drawn tree of files, they say which file it is about."""
    if not is_duty(lines.text(run)):
        return set()
    enclosing = set()
    depth = _depth(lines.all[min(run)])
    above = [number for number in sorted(lines.of(fence))[1:] if number < min(run)]
    for number in reversed(above):
        if _depth(lines.all[number]) < depth:
            depth = _depth(lines.all[number])
            enclosing.add(number)
    return enclosing


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(_INDENTATION))


def _runs_of_code(numbers: list[int], lines: Lines) -> Iterator[set[int]]:
    """Each line alone, except that a comment goes with the code under it, down to a blank line."""
    run: list[int] = []
    for number in numbers:
        if run and not (_CODE_COMMENT.match(lines.all[run[0]]) and number == run[-1] + 1):
            yield set(run)
            run = []
        run.append(number)
    if run:
        yield set(run)
