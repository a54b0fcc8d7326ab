"""The layers that can be added, and those that are."""

from typing import Any

from jit_context.index.tree import Tree
from jit_context.sources import owned
from jit_context.sources.layers import contents, record, shipped
from jit_context.sources.layers.record import READY_MADE, Layer


def catalogue(tree: Tree | None) -> list[dict[str, Any]]:
    added = record.read(tree) if tree else {}
    ready_made = {name: Layer(name, READY_MADE, name) for name in shipped.names()}
    return [_describe(tree, layer, layer.name in added) for layer in (ready_made | added).values()]


def _describe(tree: Tree | None, layer: Layer, is_added: bool) -> dict[str, Any]:
    if layer.kind == READY_MADE and layer.source in shipped.names():
        about = shipped.about(layer.source)
        entries = len(contents.read(shipped.folder_of(layer.source)).texts)
    else:
        subfolder = f", folder {layer.subfolder}" if layer.subfolder else ""
        about = f"From {layer.source}{subfolder}" + (f", at {pin_of(layer)}" if layer.commit else "")
        entries = len(list(owned.files_of(tree, layer.owner, layer.folder))) if tree else 0
    return {"name": layer.name, "about": about, "entries": entries, "added": is_added} | origin_of(layer)


def origin_of(layer: Layer) -> dict[str, Any]:
    return {key: getattr(layer, key) for key in ("kind", "source", "subfolder", "revision", "commit", "shadow")}


def pin_of(layer: Layer) -> str:
    """As in `v1.2 (0a1b2c3d4e5f)`."""
    short = layer.commit[:12]
    return short if layer.commit.startswith(layer.revision) else f"{layer.revision} ({short})"
