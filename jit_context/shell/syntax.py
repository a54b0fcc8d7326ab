"""What the scanner makes of a line."""

from __future__ import annotations

from jit_context.model import limits

WORK_PER_COMMAND = 200  # against the limit on what a line expands to, as so many characters


class Unparsable(Exception):
    """The line cannot be followed. The text says why."""


class PastLimit(Unparsable):
    def __init__(self, limit: limits.Limit) -> None:
        super().__init__(f"it is past the limit of {limit.most:,} {limit.unit}")
        self.limit = limit


class Source:
    """Some shell text, and the spans of it that are known to be mentions."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.hidden: list[tuple[int, int]] = []


class Part:
    """A part of a word. Its kind is `text`, `variable`, `array`, or a substitution: `command` or `process`."""

    def __init__(self, kind: str, text: str, quoted: bool) -> None:
        self.kind = kind
        self.text = text  # for all but `text`, as it was typed
        self.quoted = quoted
        self.name = ""
        self.words: list[Word] = []  # a default, or an array's items
        self.commands: list[Command] = []


class Word:
    def __init__(self, parts: list[Part], source: Source, start: int, end: int) -> None:
        self.parts = parts
        self.source = source
        self.start = start
        self.end = end

    @property
    def typed(self) -> str:
        return self.source.text[self.start : self.end]


class Command:
    """A simple command has no `kind`. Any other has a body, and its words are a loop's list or a function's name."""

    def __init__(self) -> None:
        self.kind = ""
        self.body: list[Command] = []
        self.negated = False
        self.then = ""  # the connector after it
        self.words: list[Word] = []
        self.redirects: list[tuple[str, Word]] = []
