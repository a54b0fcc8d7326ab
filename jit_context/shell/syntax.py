"""What the scanner makes of a line."""

from __future__ import annotations

from jit_context.model import limits

ENDS_WORD = frozenset(" \t\r\n;&|<>()")
WORK_PER_COMMAND = 200  # against the limit on what a line expands to, as so many characters


class Unparsable(Exception):
    pass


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
    """Of a word: `text`; a `variable`, with a default; a `command` substitution; a `process` one; or an `array`."""

    words: list[Word] = []  # a default, or an array's items
    commands: list[Command] = []
    name = ""

    def __init__(self, kind: str, text: str, quoted: bool) -> None:
        self.kind = kind
        self.text = text  # for all but `text`, as it was typed
        self.quoted = quoted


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
    """Simple if it has no `kind`. Otherwise it has a body, and its words are a loop's list or a function's name."""

    kind = ""
    body: list[Command] = []
    negated = False
    then = ""  # the connector after it

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.redirects: list[tuple[str, Word]] = []


class Cursor:
    """A place in some shell text. `Scanner` adds the grammar, whose rarer parts have modules that see only this."""

    def __init__(self, source: Source, depth: int) -> None:
        self.source = source
        self.text = source.text
        self.at = 0
        self.end = len(source.text)
        self.depth = depth
        self.heredocs: list[tuple[Word, bool]] = []  # awaiting their bodies; true where tabs are stripped

    def take(self, *options: str) -> str:
        for option in options:
            if self.text.startswith(option, self.at, self.end):
                self.at += len(option)
                return option
        return ""

    def peek(self) -> str:
        return self.text[self.at] if self.at < self.end else ""

    def find(self, text: str) -> int:
        found = self.text.find(text, self.at, self.end)
        return self.end if found < 0 else found

    def keyword(self) -> str:
        """The short unquoted word that comes next, which is not taken."""
        end = self.at
        while end < self.end and end - self.at < 9 and self.text[end] not in ENDS_WORD:
            end += 1
        return self.text[self.at : end]

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > limits.COMMAND_DEPTH.most:
            raise PastLimit(limits.COMMAND_DEPTH)

    def over(self, source: Source, depth: int) -> Cursor:
        """Another scanner, for text that is nested in this."""
        return type(self)(source, depth)

    def skip(self, newlines: bool = False) -> None:
        raise NotImplementedError

    def commands(self, closer: str) -> list[Command]:
        raise NotImplementedError

    def command(self) -> Command:
        raise NotImplementedError

    def word(self, ends: frozenset[str] = ENDS_WORD) -> Word:
        raise NotImplementedError

    def quoted(self, closer: str) -> list[Part]:
        raise NotImplementedError
