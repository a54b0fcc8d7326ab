"""Split an instruction file into its duties and its topics. A topic is a section without its duties.

Each line goes to one of them. Only headings and frames, without which a line would lose its meaning, go to both.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from jit_context.sources import markdown
from jit_context.sources.instructions.duties import is_all_rules, is_duty
from jit_context.sources.instructions.pieces import Lines, Piece, cut
from jit_context.sources.markdown import Section

SMALL_FILE_BYTES = 1000
_SMALL_REST_BYTES = 160  # naming a text this short costs as much as giving it
_SMALL_OPENING_BYTES = 400  # a file's opening says what the project or the folder is
_MOST_TOPIC_BYTES = 3000  # up to this, a topic takes in its subsections
_MOST_RULES_BYTES = 5000  # past this, "Rules" heads a chapter, and each subsection is judged by itself
_LONG_LINE = 40  # a line of this many characters is the same line under any heading


@dataclass
class Topic:
    title: str
    text: str
    subheadings: list[str]


@dataclass
class Split:
    duties: str
    pinned: str  # what works only in the file itself: its frontmatter, and its imports
    in_place: str  # both of those together, in their order
    topics: list[Topic]
    duty_texts: list[str]  # each piece that says never, always, must or do not


class Known:
    """The lines that entries hold already."""

    def __init__(self, bodies: Iterable[str] = ()) -> None:
        self._keys = {
            self._key(section, line)
            for body in bodies
            for section in markdown.sections(body)
            for line in section.text.split("\n")
        }

    def holds(self, section: Section, text: str) -> bool:
        return all(self._key(section, line) in self._keys for line in text.split("\n") if line.strip())

    @staticmethod
    def _key(section: Section, line: str) -> tuple[str, str]:
        return ("" if len(line) >= _LONG_LINE else section.heading), line.strip()


@dataclass(eq=False)
class _Part:
    """A section's lines, by where they go."""

    section: Section
    parent: _Part | None
    heading: set[int]
    whole_size: int = 0  # in bytes, with its subsections
    duties: set[int] = field(default_factory=set)
    pinned: set[int] = field(default_factory=set)
    rest: set[int] = field(default_factory=set)

    @property
    def ancestors(self) -> list[_Part]:
        return [self.parent, *self.parent.ancestors] if self.parent else []


def split(
    text: str, known: Known, may_stay_whole: bool = True, is_pinned: Callable[[str], bool] = lambda _: False
) -> Split:
    """What is `known` is left out, so that no line is in two entries."""
    sections = markdown.sections(text)
    lines = Lines(text, sections)
    is_small = may_stay_whole and len(text.encode()) <= SMALL_FILE_BYTES
    parts = _outline(sections, lines)
    opening = next((part for part in parts if part.section.blocks), None)
    duty_texts = []
    for part in parts:
        pieces = cut(part.section, lines)
        is_opening = part is opening and part.section.level <= 1
        stays_whole = is_small or _is_all_duties(part, pieces, lines, is_opening)
        for piece in pieces:
            piece_text = lines.text(piece.lines)
            if is_pinned(piece_text):
                part.pinned |= piece.with_frame
            elif known.holds(part.section, piece_text):
                continue
            elif is_duty(piece_text):
                part.duties |= piece.with_frame
                duty_texts.append(piece_text)
            elif stays_whole:
                part.duties |= piece.with_frame
            else:
                part.rest |= piece.with_frame
        part.rest -= _long_lead_ins(part, lines)

    topics = _gather_topics(parts, lines)
    duties = _under_headings(parts, lambda part: part.duties)
    pinned = _under_headings(parts, lambda part: part.pinned) | lines.filled(0, parts[0].section.body_start)
    placed = duties.union(pinned, *(numbers for _, numbers in topics))
    for part in parts:
        if part.heading - placed and not known.holds(part.section, lines.text(part.heading)):
            duties |= part.heading  # it has nothing under it, and no topic took it
    return Split(
        duties=lines.text(duties),
        pinned=lines.text(pinned),
        in_place=lines.text(duties | pinned),
        topics=[_topic(first, lines.text(numbers)) for first, numbers in topics],
        duty_texts=duty_texts,
    )


def _outline(sections: list[Section], lines: Lines) -> list[_Part]:
    parts: list[_Part] = []
    for section in sections:
        above = [parts[-1], *parts[-1].ancestors] if parts else []
        parent = next((part for part in above if 0 < part.section.level < section.level), None)
        heading = lines.filled(section.start, section.body_start) if section.level else set()
        parts.append(_Part(section, parent, heading))
        for part in [parts[-1], *parts[-1].ancestors]:
            part.whole_size += len(section.text.encode())
    return parts


def _is_all_duties(part: _Part, pieces: list[Piece], lines: Lines, is_opening: bool) -> bool:
    section = part.section
    size = lines.size(lines.filled(section.body_start, section.end))
    rest = sum(lines.size(piece.lines) for piece in pieces if not is_duty(lines.text(piece.lines)))
    if is_duty(section.title) or rest <= (_SMALL_OPENING_BYTES if is_opening else _SMALL_REST_BYTES):
        return True
    lists = [block.node for block in section.blocks if block.node.type.endswith("_list")]
    items = [markdown.plain(item) for node in lists for item in node.children]
    is_mostly_list = 2 * sum(lines.size(lines.of(node)) for node in lists) >= size
    return is_all_rules(_nearest_headings(part), items if is_mostly_list else [], size)


def _long_lead_ins(part: _Part, lines: Lines) -> set[int]:
    """Those that the duties have. The agent always has the duties, so a topic need not repeat them."""
    paragraphs = [lines.of(block.node) for block in part.section.blocks if block.node.type == "paragraph"]
    return set().union(*(numbers for numbers in paragraphs if lines.size(numbers) >= _LONG_LINE)) & part.duties


def _nearest_headings(part: _Part) -> str:
    """A subsection of "Rules" holds rules too. The file's own title says nothing of the kind."""
    if part.section.level > 2 and part.parent and part.parent.whole_size <= _MOST_RULES_BYTES:
        return f"{part.parent.section.heading} {part.section.heading}"
    return part.section.heading


def _under_headings(parts: list[_Part], chosen: Callable[[_Part], set[int]]) -> set[int]:
    numbers: set[int] = set()
    for part in parts:
        if chosen(part):
            numbers = numbers.union(chosen(part), part.heading, *(above.heading for above in part.ancestors))
    return numbers


def _gather_topics(parts: list[_Part], lines: Lines) -> list[tuple[_Part, set[int]]]:
    """Each topic's first section, and its lines."""
    shown = _under_headings(parts, lambda part: part.duties | part.pinned)
    taken: set[int] = set()
    topics = []
    for part in parts:
        below = [other for other in parts if part in other.ancestors]
        members = [part, *below] if part.section.level >= 2 else [part]
        if sum(lines.size(member.rest) for member in members) > _MOST_TOPIC_BYTES:
            members = [part]
        members = [member for member in members if member.rest - taken]
        if not members:
            continue
        if len(members) > 1 and members[0] is not part:
            members.insert(0, part)
        above = _under_headings(members, lambda member: member.rest)
        own = set().union(*(member.heading | member.rest for member in members))
        # A heading further up comes along only if it would otherwise be nowhere.
        numbers = own | (above - shown - taken)
        taken |= numbers
        topics.append((members[0], numbers))
    return topics


def _topic(first: _Part, text: str) -> Topic:
    above = [part.section for part in reversed(first.ancestors)]
    title = ": ".join([*(section.title for section in above if section.level >= 2), first.section.title]) or "Overview"
    in_title = {first.section.title, *(section.title for section in above)}
    # A heading that was indented under a list by mistake starts no section, but is named like any other.
    return Topic(title, text, [heading for heading in markdown.headings(text) if heading not in in_title])
