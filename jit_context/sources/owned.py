"""Keep a set of written entries up to date, and never lose what a person has changed.

Each file that we write says, in a comment, who wrote it and what its digest was. One that no longer fits its digest
has been edited, and is left alone from then on.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from jit_context import system
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS, MANUAL, MOST_BYTES
from jit_context.sources.writing import write_together

_STAMP = re.compile(r"^# Written by `jit ([^`\n]+)` \((\w+)\)\. Edit it, and it is yours\.\n", re.M)


@dataclass
class Changes:
    """Files, from the tree's folder."""

    written: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # edited by a person, or someone else's


def _stamped(owner: str, text: str) -> str:
    return text.replace(
        "---\n", f"---\n# Written by `jit {owner}` ({system.digest(text)}). Edit it, and it is yours.\n", 1
    )


def _read(path: Path) -> str:
    return system.read_text(str(path), MOST_BYTES + 1).lstrip("\ufeff").replace("\r\n", "\n")


def files_of(tree: Tree, owner: str, layer: str) -> Iterator[tuple[str, bool]]:
    """Each file that this owner wrote into the layer, and whether it is still as written."""
    for dimension in DIMENSIONS:
        for path in sorted(Path(tree.folder, dimension, layer).rglob("*.md")):
            text = _read(path)
            stamp = _STAMP.search(text)
            if stamp and stamp[1] == owner:
                yield path.relative_to(tree.folder).as_posix(), system.digest(_STAMP.sub("", text, 1)) == stamp[2]


def in_layer(name: str, layer: str) -> str:
    """`tools/a.md`, as a file of the tree: `tools/LAYER/a.md`."""
    return name.replace("/", f"/{layer}/", 1)


def sync(
    tree: Tree,
    owner: str,
    layer: str,
    texts: Mapping[str, str],
    dry_run: bool = False,
    records: Mapping[Path, bytes] | None = None,
) -> Changes:
    """Make the layer hold `texts`, by `dimension/name.md`. `owner` is the command, as in `generate modules`.

    `records` are other files that must agree with the layer. If any file cannot be written, nothing changes.
    """
    if layer == MANUAL or not re.fullmatch(r"\w[\w.-]*", layer):
        raise JitError(f"`jit {owner}` cannot write to the layer {layer!r}. Give it a plain name other than {MANUAL}.")
    wanted = {in_layer(name, layer): _stamped(owner, text.replace("\r\n", "\n")) for name, text in texts.items()}
    ours = dict(files_of(tree, owner, layer))
    changes = Changes()
    for file in sorted(wanted.keys() | ours.keys()):
        path = Path(tree.folder, file)
        in_place = system.real(path.as_posix()) == f"{system.real(tree.folder)}/{file}"
        may_change = ours[file] if file in ours else is_vacant(path)
        if not (in_place and may_change):
            changes.kept.append(file)
        elif file not in wanted:
            changes.removed.append(file)
        elif file in ours and _read(path) == wanted[file]:
            changes.unchanged.append(file)
        else:
            changes.written.append(file)
    if not dry_run:
        entries = {Path(tree.folder, file): wanted[file].encode(errors="replace") for file in changes.written}
        write_together({**entries, **(records or {})})
        for file in changes.removed:
            _remove(Path(tree.folder, file), Path(tree.folder, file.partition("/")[0]))
    return changes


def is_vacant(path: Path) -> bool:
    """An empty file is what a write leaves on a full disk, and holds no one's work."""
    return not path.exists() or (path.is_file() and path.stat().st_size == 0)


def _remove(path: Path, dimension: Path) -> None:
    path.unlink()
    while (path := path.parent) != dimension and not any(path.iterdir()):
        path.rmdir()
