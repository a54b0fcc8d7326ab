"""`layers.json`: where each added layer came from, and which entries it brought."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.sources import owned
from jit_context.sources.layers import shadow, shipped

FILE = "layers.json"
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

    @property
    def owner(self) -> str:
        """What the comment in each of its entries names."""
        return f"layers add {self.name}"

    @property
    def folder(self) -> str:
        return folder_for(self.name)

    def path_in(self, tree: Tree, entry: str) -> Path:
        return Path(tree.folder, owned.in_layer(entry, self.folder))


def folder_for(name: str) -> str:
    """A layer's folder in each dimension."""
    return f"50-{name}"


def read(tree: Tree) -> dict[str, Layer]:
    """Every added layer, by name. Raises JitError."""
    unrecorded = {name: layer for name in shipped.names() if (layer := _from_its_entries(tree, name))}
    return dict(sorted((unrecorded | recorded(tree)).items()))


def recorded(tree: Tree) -> dict[str, Layer]:
    try:
        listed = json.loads(tree.read(FILE, _MOST_BYTES))
        layers = {name: Layer(name, **fields) for name, fields in listed.items()}
        if all(map(_is_sound, layers.values())):
            return layers
        cause = "a layer in it has a wrong name or value"
    except FileNotFoundError:
        return {}
    except OSError as error:
        cause = str(error.strerror)
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno} is not JSON, perhaps after a merge conflict"
    except (ValueError, TypeError, AttributeError, RecursionError):
        cause = "it is not a record of layers that this release can read"
    raise JitError(f"{tree.folder}/{FILE}: {cause}. Fix it, or restore it from git.")


def _is_sound(layer: Layer) -> bool:
    if not (isinstance(layer.entries, list) and isinstance(layer.shadow, bool)):
        return False
    texts = [layer.source, layer.subfolder, layer.revision, layer.commit, *layer.entries]
    are_texts = all(isinstance(text, str) and "\0" not in text for text in texts)
    return are_texts and layer.kind in (READY_MADE, FOLDER, GIT) and bool(NAME.fullmatch(layer.name))


def _from_its_entries(tree: Tree, name: str) -> Layer | None:
    """A ready-made layer that release 0.2.0 added, of which only the comments in its entries tell."""
    layer = Layer(name, READY_MADE, name, entries=shipped.copied_without_record(name))
    files = dict(owned.files_of(tree, layer.owner, layer.folder))
    if not files:
        return None
    present = [entry for entry in layer.entries if layer.path_in(tree, entry).exists()]
    if any(owned.is_vacant(layer.path_in(tree, entry)) for entry in present):
        layer.entries = present  # a full disk cut the copy short, so the others were never deleted
    telling = [file for file, as_written in files.items() if as_written] or list(files)
    layer.shadow = all(shadow.is_in_shadow(tree.read(file)) for file in telling)
    return layer


def path_of(tree: Tree) -> Path:
    return Path(tree.folder, FILE)


def render(layers: dict[str, Layer]) -> bytes:
    listed = {
        name: {key: value for key, value in asdict(layer).items() if value and key != "name"}
        for name, layer in sorted(layers.items())
    }
    return (json.dumps(listed, indent=2) + "\n").encode()
