"""What the scanner makes of a line."""

DEEPEST = 32


class Unparsable(Exception):
    pass


class Source:
    """Some shell text, and the spans of it that are known to be mentions."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.hidden: list[tuple[int, int]] = []


class Part:
    """Of a word: `text`; a `variable`, with a default; a `command` substitution; a `process` one; or an `array`."""

    words: "list[Word]" = []  # a default, or an array's items
    commands: "list[Command]" = []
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
    body: "list[Command]" = []
    negated = False
    then = ""  # the connector after it

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.redirects: list[tuple[str, Word]] = []
