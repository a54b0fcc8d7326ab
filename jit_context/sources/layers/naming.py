"""Turn what a user typed after `jit layers add` into a layer: its kind, its address and its name."""

import os
import re
from pathlib import Path, PurePosixPath

from jit_context import system
from jit_context.errors import JitError
from jit_context.sources.layers import fetch, shipped
from jit_context.sources.layers.record import FOLDER, GIT, NAME, READY_MADE, Layer

_PASSWORD = re.compile(r"\w+://[^/@]*:[^/@]*@|https?://[^/@]{20,}@")  # a long user name is a token


def describe(source: str, root: str, added: dict[str, Layer], revision: str, subfolder: str, name: str) -> Layer:
    """`source` may also be the name of a layer that is added already. Raises JitError."""
    subfolder = PurePosixPath(subfolder.replace("\\", "/").strip("/")).as_posix()
    subfolder = "" if subfolder == "." else subfolder
    if source in added:
        known = added[source]
        layer = Layer(source, known.kind, known.source, subfolder or known.subfolder, revision or known.revision)
    elif source in shipped.names():
        layer = Layer(source, READY_MADE, source, subfolder, revision)
    else:
        kind, address, last_name = _locate(source, root)
        layer = Layer(_as_name(PurePosixPath(subfolder).name or last_name), kind, address, subfolder, revision)
    if layer.kind == READY_MADE and (revision or subfolder):
        raise JitError(f"{source} is a ready-made layer, with no revision or subfolder. For a folder, put ./ first.")
    if revision:
        layer.kind = GIT
    layer.name = name or layer.name
    if not NAME.fullmatch(layer.name):
        raise JitError(f'"{layer.name}" cannot name a layer. Give --name one of letters, digits, dots and dashes.')
    other = added.get(layer.name)
    if other and not name and (other.source, other.subfolder) != (layer.source, layer.subfolder):
        raise JitError(
            f'The layer "{other.name}" is here already, from {other.source}. '
            f"Give this one another --name, or replace it with --name {other.name}."
        )
    return layer


def _locate(source: str, root: str) -> tuple[str, str, str]:
    """A source's kind, the address to record, and the last name in that address."""
    if fetch.is_url(source) and not os.path.isdir(source):
        if _PASSWORD.match(source):
            raise JitError("The URL holds a password or token, and would be committed. Use git's credential helper.")
        return GIT, source, re.split(r"[/:]", source.rstrip("/").removesuffix("/.git"))[-1]
    folder = Path(system.absolute(os.path.expanduser(source)))
    if not (source and folder.is_dir()):
        raise JitError(
            f'"{source}" is not a folder, a git URL or a ready-made layer. The layers are {", ".join(shipped.names())}.'
        )
    is_bare = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
    kind = GIT if is_bare else FOLDER
    if system.is_absolute(os.path.expanduser(source)) and not folder.is_relative_to(root):
        return kind, folder.as_posix(), folder.name
    # A path from the tree's root means the same in a teammate's clone.
    from_root = Path(os.path.relpath(folder, root)).as_posix()
    return kind, from_root if from_root.startswith("..") else f"./{from_root}", folder.name


def _as_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text.removesuffix(".git")).strip(".-")
