"""Paths that an entry's body cites, and that are not there.

Much that has a slash is no path: `origin/main`, `and/or`, `application/json`. So a missing word is reported only if git
saw it go, or if it is plainly written as a path.
"""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from jit_context import system
from jit_context.insight.check.checkout import Checkout
from jit_context.insight.check.subject import Subject

_MARKED = re.compile(r"`(?P<code>[^`]+)`|\]\(<?(?P<link>[^()\s<>]+)>?[^()]{0,200}\)")
_PATH = re.compile(r"[\w.][\w.+@/\[\]-]{0,400}")
_PLACE_IN_FILE = re.compile(r"(#|::|:\d).*")
_EXTENSION = re.compile(r"[^/.]\.[a-z][a-z0-9]{0,4}$")
_PLACEHOLDER = re.compile(r"path/to/|\.\.\.|NNN|XXX|YYYY|\b(foo|your)[_./-]")
_HOST_NAME = re.compile(r"[\w-]+(\.[\w-]+)+/")
_ALONE, _PROSE, _COMMAND = "alone", "prose", "command"


class Citation(NamedTuple):
    line: int
    path: str
    setting: str  # alone in backticks or a link, in prose, or among the words of a command


class CitationCheck:
    """For one tree, whose root is at `prefix`."""

    def __init__(self, checkout: Checkout, prefix: str) -> None:
        self._checkout = checkout
        self._prefix = prefix

    def warnings(self, subject: Subject) -> Iterator[tuple[int, str]]:
        """Each with its line."""
        settled = set(subject.excused)
        starts = self._starts(subject)
        for citation in _citations(subject):
            path = citation.path.rstrip("/")
            places = [posixpath.normpath(start + path) for start in starts]
            places = [place for place in places if not place.startswith("../")]
            if path in settled or not places or any(map(self._exists, places)):
                continue
            former = next((place for place in places if place in self._former), None)
            if former is None and (self._checkout.has_ending(path) or not self._is_plainly_a_path(citation, starts)):
                continue
            if "/" not in citation.path and (self._checkout.has_ending(path) or not _is_a_name(citation)):
                continue
            settled.add(path)
            if not self._checkout.cannot_hold(places):
                fate = "is gone" if former else "does not exist"
                yield citation.line, f'It cites "{citation.path}", which {fate}. {self._advice(path, former)}'

    def _starts(self, subject: Subject) -> list[str]:
        """The folders that a cited path may start at: the tree's root, the top, and those of its file and globs."""
        entry = subject.entry
        scopes = [
            pattern["text"].partition("*")[0].lstrip("/")
            for pattern in entry.paths + entry.within
            if pattern.get("glob")
        ]
        folders = [self._prefix + system.parent(path) for path in (*scopes, entry.path)]
        return list(dict.fromkeys([self._prefix, "", *(f"{folder.rstrip('/')}/" for folder in folders if folder)]))

    def _exists(self, path: str) -> bool:
        return path in self._checkout.paths or os.path.exists(f"{self._checkout.top}/{path}")

    @cached_property
    def _former(self) -> dict[str, str]:
        """Each file and folder that git saw go, with its new place if it has one."""
        former = dict(self._checkout.gone)
        for old, new in self._checkout.gone.items():
            folder = system.parent(old)
            while folder:
                rest = old.removeprefix(folder)
                former[folder] = former.get(folder) or (new.removesuffix(rest) if new.endswith(rest) else "")
                folder = system.parent(folder)
        return former

    def _is_plainly_a_path(self, citation: Citation, starts: list[str]) -> bool:
        path = citation.path
        if citation.setting == _COMMAND or "/" not in path.rstrip("/") or _PLACEHOLDER.search(path):
            return False
        first = path.removeprefix("./").partition("/")[0]
        starts_well = any(start + first in self._checkout.paths for start in starts)
        if _HOST_NAME.match(path) and not starts_well:
            return False
        if citation.setting == _ALONE:
            return starts_well or path.endswith("/") or bool(_EXTENSION.search(path))
        return bool(_EXTENSION.search(path)) and (starts_well or not path[0].isupper())

    def _advice(self, path: str, former: str | None) -> str:
        if former and self._former[former]:
            return f'Git saw it renamed to "{self._former[former].removeprefix(self._prefix)}".'
        return f"Fix the text, or if that is as meant, add the line `# check-ignore: {path}` to the frontmatter."


def _is_a_name(citation: Citation) -> bool:
    """A word with no slash, such as `test`, is seldom the folder of that name. `setup.py` is the file."""
    return "." in citation.path or (citation.setting == _ALONE and citation.path[0].isupper())


def _citations(subject: Subject) -> Iterator[Citation]:
    is_fenced = False
    for number, line in subject.body_lines():
        if line.lstrip().startswith(("```", "~~~")):
            is_fenced = not is_fenced
        elif is_fenced:
            yield from _among_words(number, line, _COMMAND)
        else:
            for marked in _MARKED.finditer(line):
                text = (marked["code"] or unquote(marked["link"])).strip()
                yield from _among_words(number, text, _COMMAND if " " in text else _ALONE)
            yield from _among_words(number, _MARKED.sub(" ", line), _PROSE)


def _among_words(number: int, text: str, setting: str) -> Iterator[Citation]:
    for word in text.split():
        word = _PLACE_IN_FILE.sub("", word).lstrip("(\"'“‘[").rstrip(".,;:!?)\"'”’")
        if setting == _PROSE:
            word = word.strip("*").removeprefix("@").removesuffix("]")
        if _PATH.fullmatch(word):
            yield Citation(number, word, setting)
