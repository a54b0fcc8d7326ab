"""Divide a long entry's body at its headings, and a long section between its paragraphs."""

from jit_context.engine.wording import size_of

_LONGEST_PART = 2000  # bytes, unless one paragraph or block of code is longer
_DEEPEST = 6


class Part:
    """A section, or a piece of a long one. Lines are counted in the entry's file."""

    def __init__(self, first_line: int, heading: str, level: int) -> None:
        self.first_line = first_line
        self.heading = heading  # of its section; "" before the first
        self.level = level  # of the heading that it starts with; 0 if it starts with none
        self.lines: list[str] = []
        self.size = 0

    @property
    def last_line(self) -> int:
        return self.first_line + len(self.lines) - 1

    @property
    def text(self) -> str:
        return "\n".join(self.lines).rstrip()


def parts_of(body: str, first_line: int) -> list[Part]:
    lines = body.split("\n")
    parts = [Part(first_line, "", 0)]
    fence = ""
    for place, line in enumerate(lines):
        part = parts[-1]
        follows_gap = place == 0 or not lines[place - 1].strip()
        next_line = lines[place + 1] if place + 1 < len(lines) else ""
        level = 0 if fence else _level(line, next_line if follows_gap else "")
        is_full = part.size > _LONGEST_PART and ((follows_gap and not fence) or part.size > 2 * _LONGEST_PART)
        if level or is_full:
            part = Part(first_line + place, line.strip() if level else part.heading, level)
            parts.append(part)
        part.lines.append(line)
        part.size += size_of(line) + 1
        fence = _fence_after(line, fence)
    return [part for part in parts if part.lines]


def _level(line: str, next_line: str) -> int:
    """Of a heading, which starts with `#` or is underlined. 0 for any other line."""
    marks = len(line) - len(line.lstrip("#"))
    if 0 < marks <= _DEEPEST and line[marks : marks + 1] in (" ", "\t"):
        return marks
    underline = next_line.rstrip()
    if line[:1].isalnum() and len(underline) > 2:
        return 1 if not underline.strip("=") else 2 if not underline.strip("-") else 0
    return 0


def _fence_after(line: str, fence: str) -> str:
    """The marks that opened the block of code which the next line is in, if it is in one."""
    text = line.strip()
    if fence:
        return "" if text.startswith(fence) and not text.strip(fence[0]) else fence
    if not text.startswith(("```", "~~~")):
        return ""
    rest = text.lstrip(text[0])
    return "" if "`" in rest else text[: len(text) - len(rest)]


def open_fence(text: str) -> str:
    """What would close a block of code that the text leaves open."""
    fence = ""
    for line in text.split("\n"):
        fence = _fence_after(line, fence)
    return fence
