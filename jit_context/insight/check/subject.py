"""An entry, as the checks of its globs and cited paths see it."""

import re
from dataclasses import dataclass
from functools import cached_property

from jit_context.compiler.frontmatter import split_commas
from jit_context.model.entry import Entry, split_frontmatter

_EXCUSE = re.compile(r"\s*#\s*check-ignore:(.*)")


@dataclass
class Subject:
    entry: Entry
    text: str  # its whole file

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _frontmatter(self) -> tuple[list[str], int]:
        """Its lines, and the number of the line after the closing `---`."""
        lines, first, _ = split_frontmatter(self.text)
        return ([], 1) if lines is None else (lines, first + len(lines) + 1)

    def body_lines(self) -> list[tuple[int, str]]:
        return list(enumerate(self.lines, 1))[self._frontmatter[1] - 1 :]

    @cached_property
    def excused(self) -> set[str]:
        """The globs and paths that a `# check-ignore:` comment says may be missing."""
        comments = filter(None, map(_EXCUSE.match, self._frontmatter[0]))
        return {item.strip("\"'`").rstrip("/") for comment in comments for item in split_commas(comment[1])}

    def line_of(self, key: str, text: str) -> int:
        """Where the text stands under a key; failing that, the key's own line."""
        numbered = list(enumerate(self.lines, 1))
        start = next((number for number, line in numbered if line.strip().lower().startswith(key)), 1)
        return next((number for number, line in numbered[start - 1 : self._frontmatter[1] - 1] if text in line), start)
