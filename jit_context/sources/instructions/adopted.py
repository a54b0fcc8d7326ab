"""The entries that `jit adopt` wrote. A comment in each says where its text came from, so that it can go back."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path

from jit_context import system, user_files
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_text
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import project_path
from jit_context.sources.draft import Frontmatter, render

LAYER = "45-adopted"
_STAMP_START = "# For `jit adopt --undo`: "
_STAMP = re.compile(rf"^{re.escape(_STAMP_START)}(.*)$", re.M)
_FRONTMATTER = re.compile(r"\A.*?^---[ \t]*\n.*?^---[ \t]*$\n?", re.S | re.M)


@dataclass(frozen=True)
class Origin:
    """Where an entry's text stood. An entry that delivers a document has only its `source`."""

    source: str = ""
    files: tuple[str, ...] = ()  # the instruction file, and its copies
    version: str = ""  # the fingerprint of that file before the text left it
    plan: str = ""  # and of what the plan said about that file
    section: str = ""  # and of the section in which the text starts
    has_twin: bool = False  # text that could be taken for it stayed in the file
    round: int = 1  # the first adoption is 1, and each later one counts up
    line: int = 0  # counted from 0, in the file as it was before that round
    above: str = ""  # the fingerprint of the piece that stood above it
    below: str = ""  # and of the next piece that stayed
    gap: str = "\n"  # the blank space after it
    digest: str = ""  # of the text as jit last wrote it
    had_index: bool = False  # the file had an index before anything was moved

    @property
    def stamp(self) -> str:
        defaults = {field.name: field.default for field in fields(self)}
        return _STAMP_START + json.dumps({key: value for key, value in vars(self).items() if value != defaults[key]})


@dataclass(frozen=True)
class Adopted:
    file: str  # from the tree's folder
    text: str
    origin: Origin

    @classmethod
    def new(cls, file: str, keys: Frontmatter, body: str, origin: Origin) -> Adopted:
        origin = replace(origin, digest=fingerprint(body) if body else "")
        head = render(keys, "").rstrip("\n").removesuffix("---")
        return cls(file, f"{head}{origin.stamp}\n---\n{body}".removesuffix("\n") + "\n", origin)

    @property
    def body(self) -> str:
        return body_of(self.text)

    @property
    def form(self) -> Form:
        """Raises Broken."""
        return Form(self.file, read_text(self.text)[0])

    @property
    def is_edited(self) -> bool:
        return fingerprint(self.body) != self.origin.digest

    def with_body(self, body: str) -> Adopted:
        origin = replace(self.origin, digest=fingerprint(body))
        head = _FRONTMATTER.match(self.text)
        assert head  # its stamp was found there
        return Adopted(self.file, f"{_STAMP.sub(lambda _: origin.stamp, head[0], 1)}{body}\n", origin)


def body_of(text: str) -> str:
    return _FRONTMATTER.sub("", text, 1).strip("\n")


def fingerprint(text: str) -> str:
    return system.fingerprint(text)[:8]


def read_adopted(tree: Tree) -> list[Adopted]:
    """Return them in the order of their text. An entry is still found after it has been renamed within the layer."""
    found = [
        Adopted(file, text, _read_origin(file, stamp[1]))
        for file, text in layer_texts(tree)
        if (stamp := _STAMP.search(text)) and _FRONTMATTER.match(text)
    ]
    return in_order(found)


def in_order(entries: list[Adopted]) -> list[Adopted]:
    return sorted(entries, key=lambda entry: (entry.origin.files, entry.origin.round, entry.origin.line, entry.file))


def unstamped(tree: Tree) -> dict[str, str]:
    """Return the texts of the layer's other entries, which release 0.2 wrote."""
    return {file: text for file, text in layer_texts(tree) if not _STAMP.search(text)}


def layer_texts(tree: Tree, dimensions: tuple[str, ...] = ("vocabulary", "paths")) -> Iterator[tuple[str, str]]:
    for dimension in dimensions:
        for path in sorted(Path(tree.folder, dimension, LAYER).rglob("*.md")):
            yield path.relative_to(tree.folder).as_posix(), user_files.read(path).text


def _read_origin(file: str, stamp: str) -> Origin:
    try:
        values = json.loads(stamp)
        origin = Origin(**values | {"files": tuple(map(str, values.get("files", ())))})
        if all(type(getattr(origin, field.name)) is type(field.default) for field in fields(Origin)):
            return origin
    except (ValueError, TypeError, AttributeError):
        pass
    raise JitError(f"{project_path(file)}: Its line `{_STAMP_START.strip()}` is damaged. Restore that line from git.")
