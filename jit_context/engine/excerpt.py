"""What is given of an entry too long for one event: its opening, the sections that fit best, and its other headings."""

from jit_context.engine.wording import clip, heading, size_of
from jit_context.index.ranking import rank_sections
from jit_context.match.prompt_text import own_words
from jit_context.model.event import PROMPT, Event
from jit_context.model.hit import Hit
from jit_context.system import printable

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
    """The level of a heading, which starts with `#` or is underlined. 0 for any other line."""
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


_GAP = "\n\n"
_CONTENTS_HEAD = "[jit-context] This entry is too long to give whole. Read what else you need, by its lines in {}:"
_LONGEST_HEADING = 90
_LAST_LINES_BYTES = 80
_WORTH_GIVING = 0.3  # of the best section's score


def excerpt(hit: Hit, event: Event, given: list[int], most_bytes: int) -> tuple[str, list[int]]:
    """The text, and the first line of each part in it. `given` has the first lines of the parts that the agent has."""
    all_parts = _parts_of(hit)
    parts = [part for part in all_parts if part.first_line not in given] or all_parts
    top, contents_head = heading(hit), printable(_CONTENTS_HEAD.format(hit.body_path))
    room = most_bytes - size_of(top + contents_head + _GAP * 2)
    contents_bytes = min(sum(size_of(_contents_line([part])) + 1 for part in parts) + _LAST_LINES_BYTES, room // 2)
    room -= contents_bytes

    texts = {}
    opening = all_parts[0]
    if opening in parts:
        texts[opening] = _shortened(opening, room // 2)
        room -= size_of(texts[opening] + _GAP)
    wanted = _fitting(all_parts, hit, event)
    if not (wanted and event.kind == PROMPT):  # a call says little, so the room that is left goes to the first parts
        wanted = list(dict.fromkeys([*wanted, *all_parts[1:]]))
    for place, part in enumerate(part for part in wanted if part in parts):
        text = _whole(part) if place else _shortened(part, room - len(_GAP))
        if size_of(text + _GAP) <= room:
            texts[part] = text
            room -= size_of(text + _GAP)
    others = [part for part in parts if texts.get(part) != _whole(part)]
    text = f"{top}\n{_GAP.join(texts[part] for part in parts if part in texts)}"
    if others:
        text += f"{_GAP}{contents_head}\n{_contents(others, contents_bytes + room)}"
    return text, [part.first_line for part in texts]


def has_new_section(hit: Hit, event: Event, given: list[int]) -> bool:
    """The agent lacks the part of the entry that fits this event best."""
    return any(part.first_line not in given for part in _fitting(_parts_of(hit), hit, event)[:1])


def _parts_of(hit: Hit) -> list[Part]:
    return parts_of(hit.body() or "", hit.tree.first_body_line(hit.entry))


def _fitting(parts: list[Part], hit: Hit, event: Event) -> list[Part]:
    """The parts after the opening that suit the event, with the best first."""
    rest = parts[1:]
    ranked = rank_sections([_whole(part) for part in rest], _subject(hit, event))
    return [rest[place] for place, score in ranked if score >= ranked[0][1] * _WORTH_GIVING]


def _subject(hit: Hit, event: Event) -> str:
    if event.call is None:
        return own_words(event.text)
    written = [file.content or "" for file in event.call.files]
    paths = [path.removeprefix(hit.tree.project) for path in hit.files]
    return "\n".join([*paths, event.call.command, *written])


def _whole(part: Part) -> str:
    if part.level or not part.heading:
        return _closed(part.text)
    return _closed(f"{clip(part.heading, _LONGEST_HEADING)} (from line {part.first_line})\n{part.text}")


def _shortened(part: Part, most_bytes: int) -> str:
    text = _whole(part)
    if size_of(text) <= most_bytes:
        return text
    start = clip(text, max(most_bytes - _LAST_LINES_BYTES, _LAST_LINES_BYTES))
    whole_lines = start.rpartition("\n")[0]
    return _closed(f"{whole_lines}\n…" if len(whole_lines) > len(start) // 2 else start)


def _closed(text: str) -> str:
    """Close a code fence that the text leaves open."""
    fence = open_fence(text)
    return f"{text}\n{fence[:10]}" if fence else text


def _contents(parts: list[Part], most_bytes: int) -> str:
    """If there are too many headings, the deepest are counted as part of the section above them."""
    lines: list[str] = []
    for deepest in range(6, 1, -1):
        lines = [_contents_line(run) for run in _runs(parts, deepest)]
        if size_of("\n".join(lines)) <= most_bytes:
            return "\n".join(lines)
    kept = []
    room = most_bytes - _LAST_LINES_BYTES
    for line in lines:
        room -= size_of(line) + 1
        if room < 0:
            break
        kept.append(line)
    return "\n".join([*kept, f"- and {len(lines) - len(kept)} more, up to line {parts[-1].last_line}"])


def _runs(parts: list[Part], deepest: int) -> list[list[Part]]:
    runs: list[list[Part]] = []
    for part in parts:
        goes_on = runs and runs[-1][-1].last_line + 1 == part.first_line
        if goes_on and not 0 < part.level <= deepest:
            runs[-1].append(part)
        else:
            runs.append([part])
    return runs


def _contents_line(run: list[Part]) -> str:
    title = clip(run[0].heading.strip("# \t"), _LONGEST_HEADING) or "(no heading)"
    if run[0].heading and not run[0].level:
        title += ", continued"
    return printable(f"- {title}: lines {run[0].first_line}-{run[-1].last_line}")
