"""Read and rewrite an instruction file, keeping its line ends, and the parts of it that are ours."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from jit_context.compiler.frontmatter import decode
from jit_context.compiler.problems import Broken

INDEX_MARK = "<!-- jit:begin"
INDEX_START = f"{INDEX_MARK} (written by `jit export`) -->"
INDEX_END = "<!-- jit:end -->"
POINTER_START = "Moved to `.claude/jit-context/"
_BOM = "\ufeff"
_MARKER = re.compile(r"^[ \t]*<!-- jit:(begin|end)\b.*-->[ \t]*$", re.M)
_POINTER = re.compile(rf"^{re.escape(POINTER_START)}.*\n?", re.M)


@dataclass
class Original:
    path: Path
    text: str  # with plain line ends
    line_end: str = "\n"
    bom: str = ""

    @classmethod
    def read(cls, path: Path) -> Original:
        """Raises Broken."""
        raw = decode(path.read_bytes())
        text = raw.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")
        return cls(path, text, "\r\n" if "\r\n" in raw else "\n", _BOM if raw.startswith(_BOM) else "")

    def encoded(self, text: str) -> bytes:
        """A new text for the file, saved as the old one was."""
        return (self.bom + text.replace("\n", self.line_end)).encode()


def find_index(text: str) -> tuple[int, int] | None:
    """Where the index starts and ends. Raises Broken, since a guess could take a person's text for ours."""
    markers = list(_MARKER.finditer(text))
    if not markers:
        return None
    if [marker[1] for marker in markers] != ["begin", "end"]:
        raise Broken(f"It needs one `{INDEX_START}` line, and then one `{INDEX_END}`. Fix them, or delete the block.")
    return markers[0].start(), markers[1].end()


def with_index(text: str, index: str) -> str:
    """In the place of the index that is there, or else at the end."""
    if place := find_index(text):
        return text[: place[0]] + index + text[place[1] :]
    gap = "" if not text.strip() or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}{index}\n"


def pointer(duties_path: str) -> str:
    """Its wording must not send an agent that has the hooks to read the same text again."""
    return f"Moved to `{duties_path}`. Read it unless jit's hooks deliver it."


def own_text(text: str) -> str:
    """What people wrote: the file without our index and our pointer. Raises Broken."""
    if place := find_index(text):
        text = f"{text[: place[0]].rstrip()}\n{text[place[1] :]}"
    return _POINTER.sub("", text)
