"""An entry's frontmatter as typed values. Each complaint carries its key and line."""

import difflib
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from jit_context.compiler.frontmatter import Field, as_list
from jit_context.compiler.patterns import compile_globs, readings_of_glob
from jit_context.compiler.problems import Broken, Level, Problem, shorten
from jit_context.compiler.releases import is_newer_than_this, read_version
from jit_context.model.entry import Pattern

T = TypeVar("T")
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_BETWEEN_NAMES = re.compile(r"\s+(?:and|or)\s+|[|;&+，；]")


def _bare(word: str) -> str:
    """Take off the quotes, emphasis and punctuation around a word of ours, and put it in lower case."""
    word = word.strip(" \t\xa0\u200b`\"'“”‘’,;").lower()
    return word[2:-2] if re.fullmatch(r"\*\*\w+\*\*", word) else word.removesuffix(".")


def closest(word: str, known: Iterable[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word[:40], list(known), 1, 0.74)), None)


class Form:
    def __init__(self, file: str, fields: dict[str, Field]) -> None:
        self.file = file
        self.fields = fields
        self.problems: list[Problem] = []

    def __contains__(self, key: str) -> bool:
        return key in self.fields and bool(self.fields[key].value)

    def line(self, key: str) -> int:
        return self.fields[key].line if key in self.fields else 1

    def broken(self, key: str, message: str) -> Broken:
        return Broken(f"{key}: {message}", self.line(key))

    def say(self, level: Level, key: str, message: str, announced: bool = False) -> None:
        self.problems.append(Problem(level, self.file, self.line(key), f"{key}: {message}", announced))

    def text(self, key: str) -> str:
        value = self.fields[key].value if key in self else ""
        if not isinstance(value, str):
            raise self.broken(key, "takes one value, not a list. Write it on one line.")
        return value

    def texts(self, key: str) -> list[str]:
        """A list, or one text taken whole."""
        if key not in self.fields:
            return []
        value = self.fields[key].value
        items = value if isinstance(value, list) else [value]
        texts = [item for item in items if isinstance(item, str)]
        if len(texts) < len(items):
            raise self.broken(key, "takes a list of texts. Put quotes around an item that has brackets.")
        return [text for text in texts if text]

    def commas(self, key: str) -> list[str]:
        return as_list([*self.texts(key)]) if key in self.fields else []

    def alternatives(self, key: str) -> list[str]:
        """A list, or one text with `|` between its items. A regex keeps its own bars."""
        if key not in self.fields:
            return []
        texts = self.texts(key)
        is_list = isinstance(self.fields[key].value, list)
        whole = [text[0] == "~" or (is_list and text[0] != "-") for text in texts]
        parted = [[text] if keep else re.split(r"\||,\s+(?=-)", text) for text, keep in zip(texts, whole, strict=True)]
        return [item.strip() for items in parted for item in items if item.strip()]

    def names(self, key: str) -> list[str]:
        """Read a list of single words in lower case, with any separator between them."""
        names = [_bare(name) for item in self.commas(key) for name in _BETWEEN_NAMES.split(item)]
        return [name for name in dict.fromkeys(names) if name]

    def choice(self, key: str, options: Iterable[str]) -> str:
        value = re.sub(r"[_ ]", "-", _bare(self.text(key)))
        if value and value not in options:
            raise self.broken(key, f'"{shorten(value)}" is not known. Use {" or ".join(options)}.')
        return value

    def switch(self, key: str) -> bool:
        value = _bare(self.text(key)) or "false"
        if value not in _TRUTH:
            raise self.broken(key, f'"{shorten(value)}" is neither true nor false.')
        return _TRUTH[value]

    def is_switched_off(self) -> bool:
        """Anything but a clear `enabled: false` leaves the entry on. `enabled_from` overrules it."""
        if "enabled_from" in self:
            version = self.text("enabled_from")
            return is_newer_than_this(self._under("enabled_from", lambda: read_version(version)))
        value = self.fields["enabled"].value if "enabled" in self else "true"
        enabled = _TRUTH.get(_bare(value)) if isinstance(value, str) else None
        if enabled is None:
            self.say("warning", "enabled", "is neither true nor false, so the entry stays on.", announced=True)
        return enabled is False

    def number(self, key: str, default: float, top: int) -> float:
        try:
            value = float(self.text(key).replace(",", ".") or default)
        except ValueError:
            value = -1
        if not 0 <= value <= top:
            raise self.broken(key, f'"{shorten(self.text(key))}" is not a number from 0 to {top}.')
        return value

    def pattern(self, key: str, text: str, compile: Callable[[str], tuple[Pattern, list[str]]]) -> Pattern:
        pattern, notes = self._under(key, lambda: compile(text))
        for note in notes:
            self.say("note", key, note)
        return pattern

    def globs(self, key: str) -> list[Pattern]:
        globs = [glob for item in self.commas(key) for glob in readings_of_glob(item)]
        return self._under(key, lambda: compile_globs(globs)) if globs else []

    def _under(self, key: str, make: Callable[[], T]) -> T:
        try:
            return make()
        except Broken as fault:
            raise self.broken(key, str(fault)) from fault
