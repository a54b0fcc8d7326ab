"""The marked block in which an instruction file holds its index of entries.

The opening marker has a digest of the lines that jit wrote. That is how a line which a person typed there is known.
Such a line is never erased: when the block is written again or removed, it goes below it.
"""

import re

from jit_context import system
from jit_context.compiler.problems import Broken
from jit_context.sources import markdown

MARK = "<!-- jit:begin"
_END = "<!-- jit:end -->"
_MARKER = re.compile(r"[ \t]*<!-- jit:(begin|end)\b.*-->[ \t]*")
_DIGEST = re.compile(r", (\w+)\) -->")
_LOOKS_WRITTEN = re.compile(
    r"## More instructions|jit's hooks deliver these .*`:|There are no entries in `\S+` yet\.|- There are too many .*"
    r"|- `[^`]+/`(: [\d,]+|, rules on tool calls: .*`)?|- `[^`]+\*\.md`, before you work .*|( {2})?- `[^`]+\.md`(: .*)?"
)


def find(text: str) -> range | None:
    """Return the block's lines, with its markers. Raises Broken, since a guess could take a person's text for ours."""
    if "<!-- jit:" not in text:
        return None
    lines = markdown.without_code(text).split("\n")
    markers = [(number, found[1]) for number, line in enumerate(lines) if (found := _MARKER.fullmatch(line))]
    if not markers:
        return None
    if [kind for _, kind in markers] != ["begin", "end"]:
        advice = "Fix them, or delete the block."
        raise Broken(f"It needs one `{MARK} -->` line, and then one `{_END}`. {advice}", markers[0][0] + 1)
    return range(markers[0][0], markers[1][0] + 1)


def with_index(text: str, index: str, at_top: bool = False) -> str:
    """Put the index in the place of the one that is there, or else at the end. Raises Broken."""
    new = index.split("\n")
    block = [f"{MARK} (written by `jit export`, {_digest(new)}) -->", *new, _END]
    lines = text.split("\n")
    if place := find(text):
        if _filled(lines[place.start + 1 : place.stop - 1]) == _filled(new):
            return text
        typed = _typed_lines(lines[place.start : place.stop], new)
        return "\n".join([*lines[: place.start], *block, *(["", *typed] if typed else []), *lines[place.stop :]])
    at_end = "\n".join([*(lines if text else []), *block, ""])
    if not at_top and find(at_end):  # it is not found after a code fence that was never closed
        return at_end
    top = markdown.sections(text)[0].body_start
    return "\n".join([*lines[:top], *block, "", *lines[top:]])


def without_index(text: str, index: str = "") -> str:
    """Take out what `with_index` put in. Lines of `index` are known to be jit's. Raises Broken."""
    place = find(text)
    if not place:
        return text
    lines = text.split("\n")
    above, below = lines[: place.start], lines[place.stop :]
    if typed := _typed_lines(lines[place.start : place.stop], index.split("\n")):
        return "\n".join([*above, *typed, *below])
    return "\n".join([*above, *(below[1:] if below[:1] == [""] else below)])


def _typed_lines(block: list[str], new: list[str]) -> list[str]:
    """Return the lines of the old block that jit may not have written."""
    inside = block[1:-1]
    written = [line for line in inside if _LOOKS_WRITTEN.fullmatch(line)]
    if digest := _DIGEST.search(block[0]):
        if digest[1] == _digest(inside):
            return []
        ours = set(written) if digest[1] == _digest(written) else set()
    else:  # release 0.2 wrote no digest
        ours = {line for line in written if not any(line.startswith(f"{one} ") for one in _filled(new))}
    typed = "\n".join(line for line in inside if not line.strip() or (line not in ours and line not in new))
    return typed.strip("\n").split("\n") if typed.strip() else []


def _filled(lines: list[str]) -> list[str]:
    return [line.rstrip() for line in lines if line.strip()]


def _digest(lines: list[str]) -> str:
    return system.fingerprint("\n".join(_filled(lines)))[:6]
