"""Where a tree and its indexes are. A tree's root is the folder that holds its `.claude/jit-context`."""

import os

from jit_context import system
from jit_context.hints import Callable
from jit_context.index.stamp import INDEX, Observer, Stamp, signature_at
from jit_context.index.table import Table
from jit_context.model.entry import JEV_RULES_LAYERS

_READ_BESIDE = {"vocabulary": JEV_RULES_LAYERS, "paths": ("config.env",)}  # what else an index is made from


def tree_folder(root: str) -> str:
    return root.rstrip("/") + "/.claude/jit-context"


def has_tree(root: str) -> bool:
    """A link to a tree that is not there yet counts, so that the build can say so."""
    if not system.exists(f"{root}/.claude", follow_symlinks=False):
        return False
    if not system.exists(f"{root}/.claude"):
        return True
    folder = tree_folder(root)
    if system.is_folder(folder) or os.path.islink(folder):
        return True
    return any(system.is_folder(system.absolute(name, folder)) for name in JEV_RULES_LAYERS)


def nearest_root(folder: str) -> str | None:
    """The root of the nearest tree at or above a folder."""
    while folder and not has_tree(folder):
        folder = system.parent(folder)
    return folder or None


def cache_path(root: str, name: str) -> str:
    """A file about a tree that is kept outside it, where no checkout can forge it."""
    return f"{system.state_folder()}/trees/{system.digest(root)}/{name}"


def files_in_tree(root: str, dimension: str) -> tuple[str, str]:
    """The usual places of an index and its stamp."""
    folder = tree_folder(root)
    return f"{folder}/{dimension}/{INDEX}", f"{folder}/.discovery/{dimension}.stamp"


def files_in_cache(root: str, dimension: str) -> tuple[str, str]:
    """Their places when the tree cannot be written."""
    stem = cache_path(root, dimension)
    return f"{stem}.tsv", f"{stem}.stamp"


def read_index(
    root: str, dimension: str, every_file: bool, observer: Observer = signature_at
) -> tuple[Table | None, bool]:
    """An index that this program built, if there is one, and whether it is fresh."""
    stale = None
    for files_of in (files_in_tree, files_in_cache):
        index_path, stamp_path = files_of(root, dimension)
        try:
            descriptor = system.open_file(index_path)
        except OSError:
            continue
        try:
            stamp = Stamp(stamp_path)
            if stamp.is_for(system.signature(descriptor)):
                stale = Table.map(descriptor)
                if stamp.holds(tree_folder(root), every_file, observer):
                    return stale, True
        except ValueError:
            pass
        finally:
            os.close(descriptor)
    # The tools index is always built, because it also reports the files that lie outside any dimension.
    if stale is None and dimension != "tools" and not _has_sources(root, dimension, observer):
        return Table(), True
    return stale, False


# How everyone opens an index. The warm helper puts in its place a function that gives the same answers sooner.
open_index: Callable[..., tuple[Table | None, bool]] = read_index


def count_sources(root: str, dimension: str) -> int:
    """The files and folders that an index was last built from."""
    in_tree, in_cache = files_in_tree(root, dimension)[1], files_in_cache(root, dimension)[1]
    return Stamp(in_tree).whole_count or Stamp(in_cache).whole_count


def _has_sources(root: str, dimension: str, observer: Observer) -> bool:
    return any(observer(tree_folder(root), name) for name in (dimension, *_READ_BESIDE.get(dimension, ())))
