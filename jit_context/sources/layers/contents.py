"""The texts of a layer's entries: read from a source's folder and nothing outside it, and put in shadow."""

import os
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from jit_context import user_files
from jit_context.compiler.frontmatter import Field, as_list, read_text
from jit_context.compiler.problems import Broken
from jit_context.compiler.survey import is_readme
from jit_context.errors import JitError
from jit_context.index.stamp import INDEX
from jit_context.model.entry import DIMENSIONS, MOST_BYTES, split_frontmatter


@dataclass
class Contents:
    texts: dict[str, str] = field(default_factory=dict)  # by `dimension/name.md`
    left_out: dict[str, str] = field(default_factory=dict)  # a file of the source, and why


def read(folder: Path, private: frozenset[Path] = frozenset()) -> Contents:
    """Leave out the `private` files and folders. Raises JitError if an entry cannot be read, or there is none."""
    contents = Contents()
    folder = folder.resolve()
    for dimension in DIMENSIONS:
        if os.path.lexists(folder / dimension):
            _add(contents, folder, folder / dimension, private)
    if not contents.texts:
        shape = ", ".join(f"{dimension}/" for dimension in DIMENSIONS)
        reasons = "".join(f" {file} is left out: {why}." for file, why in contents.left_out.items())
        raise JitError(f"It holds no entry. A layer has its .md files in {shape}.{reasons}{_hint(folder)}")
    return contents


def _add(contents: Contents, folder: Path, path: Path, private: frozenset[Path]) -> None:
    name = path.relative_to(folder).as_posix()
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(folder):
        contents.left_out[name] = "it is a link out of the source"
    elif not private.isdisjoint([path, target, *target.parents]):
        contents.left_out[name] = "git ignores it there, and a copy would be committed"
    elif path.is_symlink() and not target.is_file():
        contents.left_out[name] = "it is a link, and not to a file"
    elif path.is_dir():
        for inner in sorted(path.iterdir()):
            is_hidden = inner.name.startswith(".") and not (inner.name[1:2].isalpha() and inner.suffix == ".md")
            if not (is_hidden or is_readme(inner.name) or inner.name == INDEX):
                _add(contents, folder, inner, private)
    elif path.suffix.lower() != ".md":
        contents.left_out[name] = "an entry's name ends in .md"
    elif not name.isprintable() or "\\" in name:
        contents.left_out[name] = "its name has a backslash or a character that cannot be printed"
    else:
        contents.texts[name[:-3] + ".md"] = _text_of(target, name)


def _text_of(path: Path, name: str) -> str:
    """Return an entry's text with the frontmatter at the very top, where the comment that marks our copy goes."""
    try:
        lines, _, body = split_frontmatter(user_files.read(path, MOST_BYTES).text)
    except user_files.Unreadable as error:
        raise JitError(f"{name}: {error.reason}") from error
    except ValueError as error:
        raise JitError(f"{name}: The frontmatter is never closed.") from error
    frontmatter = textwrap.dedent("".join(f"{line}\n" for line in lines or []))
    return f"---\n{frontmatter}---\n{body}\n"


def _hint(folder: Path) -> str:
    """Name the folders further down that do look like layers."""
    entries = [
        path for dimension in DIMENSIONS for above in ("*", "*/*") for path in folder.glob(f"{above}/{dimension}")
    ]
    places = sorted({path.parent.relative_to(folder).as_posix() for path in entries})
    return f" Try --subfolder with {' or '.join(places[:10])}." if places else ""


def is_in_shadow(text: str) -> bool:
    try:
        return "shadow" in _modes(read_text(text)[0])
    except Broken:
        return False


def in_shadow(text: str) -> str:
    """Return the entry in shadow, where it only logs. A broken entry stays as it is, since it does nothing anyway."""
    try:
        fields, _ = read_text(text)
    except Broken:
        return text
    lines = text.split("\n")
    start = end = 1
    if "mode" in fields:
        start = fields["mode"].line - 1
        later_keys = [field.line - 1 for field in fields.values() if field.line - 1 > start]
        end = min([*later_keys, lines.index("---", 1)])
    modes = dict.fromkeys([*_modes(fields), "shadow"])
    lines[start:end] = [f"mode: {', '.join(modes)}"]
    return "\n".join(lines)


def _modes(fields: dict[str, Field]) -> list[str]:
    return as_list(fields["mode"].value) if "mode" in fields else []
