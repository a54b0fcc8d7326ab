"""`layers.json`: where each added layer came from, and which entries it brought."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from jit_context import user_files
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.runtime.folders import own_folder
from jit_context.sources import owned
from jit_context.sources.layers import contents, shipped

FILE = "layers.json"
_PRIVATE_FILE = ".discovery/private-layers.json"
NAME = re.compile(r"\w[\w.-]{0,99}")
READY_MADE, FOLDER, GIT = "ready-made", "folder", "git"
_MOST_BYTES = 64_000_000


@dataclass
class Layer:
    name: str
    kind: str
    source: str  # a ready-made layer's name, a URL, or a path, which may start at the tree's root
    subfolder: str = ""
    revision: str = ""  # a branch, a tag or a commit. Without one, the default branch.
    commit: str = ""
    shadow: bool = False
    entries: list[str] = field(default_factory=list)  # as `tools/a.md`. One that is not in the tree was deleted.
    private: bool = False  # git ignores its source, and so its copy and its record too

    @property
    def owner(self) -> str:
        """This is the command that the comment in each of its entries names."""
        return f"layers add {self.name}"

    @property
    def folder(self) -> str:
        return folder_for(self.name)

    def path_in(self, tree: Tree, entry: str) -> Path:
        return Path(tree.folder, owned.in_layer(entry, self.folder))

    @property
    def origin(self) -> dict[str, Any]:
        keys = ("kind", "source", "subfolder", "revision", "commit", "shadow", "private")
        return {key: getattr(self, key) for key in keys}

    @property
    def pin(self) -> str:
        """This names its revision and commit, as in `v1.2 (0a1b2c3d4e5f)`."""
        short = self.commit[:12]
        return short if self.commit.startswith(self.revision) else f"{self.revision} ({short})"

    def copies_in(self, tree: Tree) -> list[owned.Copy]:
        return owned.copies_of(tree, self.owner, self.folder)


def folder_for(name: str) -> str:
    """Return a layer's folder in each dimension."""
    return f"50-{name}"


def read(tree: Tree) -> dict[str, Layer]:
    """Return every added layer, by name. Raises JitError."""
    layers = _read_file(tree, FILE, private=False) | _read_file(tree, _PRIVATE_FILE, private=True)
    for name in shipped.names():
        if name not in layers and (layer := _from_its_entries(tree, name)):
            layers[name] = layer
    for layer in layers.values():
        _forget_what_an_early_release_removed(tree, layer)
    return dict(sorted(layers.items()))


def files_for(tree: Tree, layers: Mapping[str, Layer]) -> dict[Path, str | None]:
    """Return the text of each record, or None for one that has no layer left."""
    shared = [layer for layer in layers.values() if not layer.private]
    private = [layer for layer in layers.values() if layer.private]
    if private:
        own_folder(tree, ".discovery")
    return {Path(tree.folder, FILE): _render(shared), Path(tree.folder, _PRIVATE_FILE): _render(private)}


def _render(layers: list[Layer]) -> str | None:
    """An older release rejects a record with a field that it does not know, so add none."""
    listed = {
        layer.name: {key: value for key, value in asdict(layer).items() if value and key not in ("name", "private")}
        for layer in sorted(layers, key=lambda layer: layer.name)
    }
    return json.dumps(listed, indent=2) + "\n" if layers else None


def _read_file(tree: Tree, file: str, private: bool) -> dict[str, Layer]:
    try:
        listed = json.loads(user_files.decode(tree.read(file, _MOST_BYTES)).text)
        layers = {name: Layer(name, private=private, **fields) for name, fields in listed.items()}
        if all(map(_is_sound, layers.values())):
            return layers
        cause = "a layer in it has a wrong name or value"
    except FileNotFoundError:
        return {}
    except OSError as error:
        cause = str(error.strerror)
    except user_files.Unreadable:
        cause = "it is not text"
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno} is not JSON, perhaps after a merge conflict"
    except (ValueError, TypeError, AttributeError, RecursionError):
        cause = "it is not a record of layers that this release can read"
    raise JitError(f"{tree.folder}/{file}: {cause}. Fix it, or restore it from git.")


def _is_sound(layer: Layer) -> bool:
    if not (isinstance(layer.entries, list) and isinstance(layer.shadow, bool)):
        return False
    texts = [layer.source, layer.subfolder, layer.revision, layer.commit, *layer.entries]
    are_texts = all(isinstance(text, str) and "\0" not in text for text in texts)
    return are_texts and layer.kind in (READY_MADE, FOLDER, GIT) and bool(NAME.fullmatch(layer.name))


def _from_its_entries(tree: Tree, name: str) -> Layer | None:
    """Return a ready-made layer that has no record, and is known only by the comments in its entries."""
    layer = Layer(name, READY_MADE, name, entries=shipped.copied_without_record(name))
    copies = layer.copies_in(tree)
    if not copies:
        return None
    present = [entry for entry in layer.entries if layer.path_in(tree, entry).exists()]
    if any(owned.is_vacant(layer.path_in(tree, entry)) for entry in present):
        layer.entries = present  # a full disk cut the copy short, so the others were never deleted
    unedited = [copy for copy in copies if copy.is_as_written]
    layer.shadow = all(contents.is_in_shadow(copy.text) for copy in unedited or copies)
    return layer


def _forget_what_an_early_release_removed(tree: Tree, layer: Layer) -> None:
    """That release replaces a layer with its own, and leaves the record as it is. The team deleted nothing by that."""
    if layer.kind != READY_MADE:
        return
    if any(copy.is_as_written and copy.digest in shipped.DIGESTS_WITHOUT_RECORD for copy in layer.copies_in(tree)):
        its_own = shipped.copied_without_record(layer.source)
        layer.entries = [entry for entry in layer.entries if entry in its_own or layer.path_in(tree, entry).exists()]
