"""What the build has to say about a file."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

Level = Literal["error", "warning", "note"]
_OUTCOME = re.compile(r" Th\w+ \w+ (is not in force|still fires, without that text)\.$")


class Broken(Exception):
    """The entry cannot be honoured. The text says why, and how to fix it."""

    def __init__(self, text: str, line: int = 1) -> None:
        super().__init__(text)
        self.line = line


class Problem(NamedTuple):
    """After an error, the entry is not in force. After a warning or a note, it is."""

    level: Level
    file: str
    line: int
    message: str
    announced: bool = False  # a warning that the hook passes on too, because a rule may not do what was meant
    kind: str = "entry"  # what found it: the compiler, or one of the further checks of `jit check`

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"

    @property
    def cause(self) -> str:
        """The message, without what it says of the entry being in force."""
        return _OUTCOME.sub("", self.message)

    @classmethod
    def not_in_force(cls, file: str, fault: Broken) -> Problem:
        noun = "rule" if file.startswith(("tools/", "replies/")) else "entry"
        return cls("error", file, fault.line, f"{fault} This {noun} is not in force.")


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
