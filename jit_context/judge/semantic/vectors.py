"""The vectors of a tree's vocabulary entries. They are kept outside the tree, where no checkout can forge them.

The file is one line of JSON, and then each entry's vectors as 32-bit floats.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy

from jit_context import system
from jit_context.index import places, ranking
from jit_context.index.tree import Tree
from jit_context.judge.semantic.encoder import Encoder, Vectors
from jit_context.model.entry import Entry

_BODY_PARTS = 3
_PART_CHARACTERS = 450  # about as many as the model reads at once
_PARTS = 1 + _BODY_PARTS
_LARGEST_FILE = 1 << 30
Progress = Callable[[int, int], None]  # the entries embedded so far, and their total


@dataclass
class Meanings:
    model: str = ""  # its version
    entries: str = ""  # the digest of the entries that the index had
    ids: list[str] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    vectors: Vectors = field(default_factory=lambda: numpy.zeros((0, _PARTS, 0), numpy.float32))

    def are_for(self, tree: Tree, model: str) -> bool:
        return self.model == model and self.entries == _entries_digest(tree)

    def cosines(self, vector: Vectors) -> Vectors:
        """For each entry, that of its nearest part."""
        nearest: Vectors = (self.vectors @ vector).max(axis=1)
        return nearest

    def by_version(self, model: str) -> dict[tuple[str, str], Vectors]:
        """By id and digest, where they are of this model."""
        versions = zip(self.ids, self.digests, strict=True)
        return dict(zip(versions, self.vectors, strict=True)) if self.model == model else {}


def read(tree: Tree) -> Meanings:
    """Empty if there is no file, or it is damaged."""
    try:
        head, _, data = system.read(_path(tree), _LARGEST_FILE).partition(b"\n")
        meanings = Meanings(**json.loads(head))
        meanings.vectors = numpy.frombuffer(data, numpy.float32).reshape(len(meanings.ids), _PARTS, -1)
    except (OSError, ValueError, TypeError):
        return Meanings()
    return meanings


def missing(tree: Tree, stored: Meanings, model: str) -> list[Entry]:
    known = stored.by_version(model)
    return [entry for entry in tree.entries("vocabulary") if (entry.id, entry.digest) not in known]


def update(tree: Tree, stored: Meanings, model: str, encoder: Encoder, progress: Progress | None = None) -> Meanings:
    """Embed the entries that are new or have changed, and store the result. The tree has at least one entry."""
    known = stored.by_version(model)
    new = missing(tree, stored, model)
    for done, entry in enumerate(new, 1):
        known[entry.id, entry.digest] = _embed(entry, tree.body(entry) or "", encoder)
        if progress:
            progress(done, len(new))
    entries = tree.entries("vocabulary")
    meanings = Meanings(
        model,
        _entries_digest(tree),
        [entry.id for entry in entries],
        [entry.digest for entry in entries],
        numpy.stack([known[entry.id, entry.digest] for entry in entries]),
    )
    head = json.dumps({name: value for name, value in vars(meanings).items() if name != "vectors"})
    with suppress(OSError):  # then they serve this process alone
        system.replace(_path(tree), head.encode() + b"\n" + meanings.vectors.tobytes())
    return meanings


def _embed(entry: Entry, body: str, encoder: Encoder) -> Vectors:
    """Its description, and the first parts of its body. A short entry repeats the first, so that all have as many."""
    title = entry.title or entry.file.rpartition("/")[2].removesuffix(".md").replace("-", " ")
    starts = range(0, min(len(body), _BODY_PARTS * _PART_CHARACTERS), _PART_CHARACTERS)
    texts = [f"{title}. {entry.description or ', '.join(entry.keywords)}"]
    texts += [f"{title}: {body[start : start + _PART_CHARACTERS]}" for start in starts]
    vectors = [encoder.embed(text) for text in texts]
    return numpy.stack(vectors + vectors[:1] * (_PARTS - len(vectors)))


def _entries_digest(tree: Tree) -> str:
    return str(tree.table("vocabulary").meta.get(ranking.ENTRIES_DIGEST, ""))


def _path(tree: Tree) -> str:
    return places.cache_path(tree.root, "vectors")
