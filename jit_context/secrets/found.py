"""A secret that was found in a text, and the text as it is prepared for searching."""

from jit_context.hints import Iterator
from jit_context.secrets.values import DIGITS, LETTERS, class_table

# How sure it is that a value is a secret. Each user of the patterns asks for the least that it acts on.
POSSIBLE = 0  # it stands where a secret could: enough to keep it from Jev
LIKELY = 1  # and is no placeholder: enough in a file that is there to hold secrets
SURE = 2  # and is no source code: enough in any text

_AS_WORDS = class_table({b"w": LETTERS + DIGITS + b"_-"})


class Found:
    def __init__(self, start: int, end: int, label: str, certainty: int) -> None:
        self.start = start
        self.end = end
        self.label = label  # its name or its kind, which may be shown
        self.certainty = certainty


def joined(found: list[Found]) -> list[Found]:
    """Sort them, and make one of those that overlap or touch. Empty ones are dropped."""
    kept: list[Found] = []
    for one in sorted(found, key=lambda one: one.start):
        if kept and one.start <= kept[-1].end:
            kept[-1].end = max(kept[-1].end, one.end)
        elif one.end > one.start:
            kept.append(one)
    return kept


class Haystack:
    """Each form of the text has one byte for each character, so a place in one is the same place in all."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = text.encode("ascii", "replace").lower()
        self._words = self.folded.translate(_AS_WORDS) + b" "

    def places_of(self, part: bytes) -> Iterator[int]:
        """Find a part, given in lower case, in any case."""
        at = self.folded.find(part)
        while at >= 0:
            yield at
            at = self.folded.find(part, at + len(part))

    def words_with(self, part: bytes) -> Iterator[tuple[int, int]]:
        """Give the start and end of each word that holds the part. A word is letters, digits, `_` and `-`."""
        at = self.folded.find(part)
        while at >= 0:
            end = self.word_end(at)
            yield self._words.rfind(b" ", 0, at) + 1, end
            at = self.folded.find(part, end)

    def long_words(self, shortest: int) -> Iterator[tuple[int, int]]:
        stretch = b"w" * shortest
        start = self._words.find(stretch)
        while start >= 0:
            end = self.word_end(start)
            yield start, end
            start = self._words.find(stretch, end)

    def word_end(self, at: int) -> int:
        return self._words.find(b" ", at)
