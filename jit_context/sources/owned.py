"""Keep a set of written entries up to date, and never lose what a person has changed.

Each file that we write says, in a comment, who wrote it and what its digest was. One that no longer fits its digest
has been edited, and is left alone from then on.
"""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from jit_context import system, user_files
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS, MANUAL, MOST_BYTES, project_path
from jit_context.runtime.folders import own_folder
from jit_context.sources import min_version

_STAMP = re.compile(r"^# Written by `jit ([^`\n]+)` \((\w+)\)\. Edit it, and it is yours\.\n", re.M)
_SET_ASIDE = ".discovery/replaced"


@dataclass
class Changes:
    """Each list but `notices` holds files, named from the tree's folder."""

    written: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # edited by a person, or someone else's
    notices: list[str] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        """How many files had each fate, without the fates that none had."""
        return {fate: len(files) for fate, files in vars(self).items() if files and fate != "notices"}


@dataclass
class Copy:
    """An entry that a command of ours wrote."""

    file: str  # from the tree's folder
    owner: str  # the command, as in `generate modules`
    text: str  # without the comment that names the owner
    digest: str  # of the text that was written

    @property
    def name(self) -> str:
        """Its file without the layer, as in `tools/a.md`."""
        dimension, _, rest = self.file.split("/", 2)
        return f"{dimension}/{rest}"

    @property
    def is_as_written(self) -> bool:
        return system.digest(self.text) == self.digest


def copies_in(tree: Tree, layer: str) -> Iterator[Copy]:
    """Yield each entry that we wrote into a layer. The layer's name may be a glob."""
    for dimension in DIMENSIONS:
        for path in sorted(Path(tree.folder, dimension).glob(f"{layer}/**/*.md")):
            text = "" if path.is_symlink() else user_files.text_or_empty(path, 2 * MOST_BYTES)
            if stamp := _STAMP.search(text):
                yield Copy(path.relative_to(tree.folder).as_posix(), stamp[1], _STAMP.sub("", text, 1), stamp[2])


def copies_of(tree: Tree, owner: str, layer: str) -> list[Copy]:
    return [copy for copy in copies_in(tree, layer) if copy.owner == owner]


def files_of(tree: Tree, owner: str, layer: str) -> Iterator[tuple[str, bool]]:
    """Yield each file that this owner wrote into the layer, and whether it is still as written."""
    return ((copy.file, copy.is_as_written) for copy in copies_of(tree, owner, layer))


def in_layer(name: str, layer: str) -> str:
    """Turn `tools/a.md` into a file of the tree, `tools/LAYER/a.md`."""
    return name.replace("/", f"/{layer}/", 1)


def sync(
    tree: Tree,
    owner: str,
    layer: str,
    texts: Mapping[str, str],
    dry_run: bool = False,
    records: Mapping[Path, str | None] | None = None,
    private: bool = False,
) -> Changes:
    """Make the layer hold `texts`, by `dimension/name.md`. `owner` is the command, as in `generate modules`.

    `records` are other files that must agree with the layer. If any file cannot be written, nothing changes.
    Git ignores a `private` layer. The caller holds the project's lock.
    """
    if layer == MANUAL or not re.fullmatch(r"\w[\w.-]*", layer):
        raise JitError(f"`jit {owner}` cannot write to the layer {layer!r}. Give it a plain name other than {MANUAL}.")
    wanted = {in_layer(name, layer): _as_saved(text) for name, text in texts.items()}
    changes = _compare(tree, wanted, {copy.file: copy for copy in copies_of(tree, owner, layer)})
    if dry_run:
        return changes
    files: dict[Path, str | None] = {}
    if private:
        for dimension in {file.partition("/")[0] for file in wanted}:
            files |= ignore_file(tree, dimension, layer)
    else:
        needed = min_version.needed_for(tree, {file: wanted[file] for file in changes.written})
        files |= needed.files
        changes.notices += [needed.notice] if needed.notice else []
    files |= {Path(tree.folder, file): _stamped(owner, wanted[file]) for file in changes.written}
    files |= {Path(tree.folder, file): None for file in changes.removed}
    user_files.write(files | dict(records or {}))
    for dimension in DIMENSIONS:
        if _is_in_place(tree, f"{dimension}/{layer}"):
            _remove_empty_folders(Path(tree.folder, dimension, layer))
    return changes


def ignore_file(tree: Tree, dimension: str, layer: str) -> dict[Path, str]:
    """Return the files that make git ignore a layer's folder, and the index that quotes it. Write them first."""
    for file in (".gitignore", f"{dimension}/{layer}/.gitignore"):
        if not _is_in_place(tree, file):
            raise JitError(f"{tree.folder}/{file} is behind a symlink, so git might not read it. Remove the link.")
    return ignoring_derived_files(tree) | ignoring(Path(tree.folder, dimension, layer, ".gitignore"), ["*"])


def ignoring_derived_files(tree: Tree) -> dict[Path, str]:
    return ignoring(Path(tree.folder, ".gitignore"), ["/*/00-index.tsv", ".discovery/"])


def ignoring(path: Path, patterns: list[str]) -> dict[Path, str]:
    """Return a `.gitignore` with the patterns that it lacks, or nothing if it has them all."""
    present = user_files.read(path, missing_ok=True)
    missing = [pattern for pattern in patterns if pattern not in map(str.strip, present.text.split("\n"))]
    if not missing:
        return {}
    if present.encoding.startswith(("utf-16", "utf-32")):
        raise JitError(f"{path} is saved as {present.encoding.upper()}, which git cannot read. Save it as UTF-8.")
    gap = "\n" if present.text and not present.text.endswith("\n") else ""
    return {path: present.text + gap + "".join(f"{pattern}\n" for pattern in missing)}


def set_aside(tree: Tree, layer: str, name: str, text: str, dry_run: bool = False) -> str:
    """Keep, where git ignores it, what may be the last copy of an entry. Return its path from the project's root."""
    copy = f"{_SET_ASIDE}/{layer}/{Path(name).stem}-{system.digest(text)[-8:]}.txt"
    if not dry_run:
        own_folder(tree, system.parent(copy))
        user_files.write({Path(tree.folder, copy): text})
    return project_path(copy)


def is_vacant(path: Path) -> bool:
    """An empty file holds no one's work, so it counts as none."""
    return not path.exists() or (path.is_file() and path.stat().st_size == 0)


def _as_saved(text: str) -> str:
    """Return the text as it will read back, since its digest has to fit then."""
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _stamped(owner: str, text: str) -> str:
    stamp = f"# Written by `jit {owner}` ({system.digest(text)}). Edit it, and it is yours.\n"
    return text.replace("---\n", f"---\n{stamp}", 1)


def _compare(tree: Tree, wanted: dict[str, str], ours: dict[str, Copy]) -> Changes:
    changes = Changes()
    for file in sorted(wanted.keys() | ours.keys()):
        may_change = ours[file].is_as_written if file in ours else is_vacant(Path(tree.folder, file))
        if not (may_change and _is_in_place(tree, file)):
            changes.kept.append(file)
        elif file not in wanted:
            changes.removed.append(file)
        elif file in ours and ours[file].text == wanted[file]:
            changes.unchanged.append(file)
        else:
            changes.written.append(file)
    return changes


def _is_in_place(tree: Tree, file: str) -> bool:
    """Return whether no symlink below the tree's folder leads the file elsewhere."""
    return system.real(f"{tree.folder}/{file}") == f"{system.real(tree.folder)}/{file}"


def _remove_empty_folders(layer: Path) -> None:
    """A folder that holds only our own `.gitignore` counts as empty."""
    for folder, _, _ in os.walk(layer, topdown=False):
        ignore_path = Path(folder, ".gitignore")
        if os.listdir(folder) == [ignore_path.name] and user_files.text_or_empty(ignore_path) == "*\n":
            ignore_path.unlink()
        if not os.listdir(folder):
            os.rmdir(folder)
