"""Keep the vectors of a tree's entries up to date, where the semantic judge is on."""

import os
from collections.abc import Callable
from contextlib import suppress

from jit_context import system
from jit_context.errors import JitError
from jit_context.index import places
from jit_context.index.tree import Tree
from jit_context.judge.semantic.models import Models, describe_failure, require_libraries
from jit_context.judge.semantic.settings import choice_for
from jit_context.model import limits
from jit_context.runtime import background


def embed_entries(tree: Tree, progress: Callable[[int, int], None] | None = None) -> int:
    """Those that are new or have changed. Returns their number. The tree has been loaded. Raises JitError."""
    choice = choice_for(tree.project)
    count = tree.table("vocabulary").count("entry")
    if choice is None or not count:
        return 0
    if count > limits.EMBEDDED_ENTRIES.most:
        raise JitError(limits.EMBEDDED_ENTRIES.notice())
    require_libraries()
    from jit_context.judge.semantic import vectors

    stored = vectors.read(tree)
    if stored.are_for(tree, choice.version):
        return 0
    new = len(vectors.missing(tree, stored, choice.version))
    try:
        vectors.update(tree, stored, choice.version, Models().encoder(choice), progress)
    except Exception as error:  # the libraries' errors have no base class of their own
        raise JitError(describe_failure(error)) from error
    return new


def start_in_background(tree: Tree) -> None:
    with suppress(OSError):  # then the next `jit rebuild` does it
        background.start({"embed": tree.project, "root": tree.root})


def embed_unless_under_way(tree: Tree) -> None:
    """Each prompt starts a job until the work is done. All but the first end here. Raises OSError."""
    descriptor = system.create_file(places.cache_path(tree.root, "vectors.lock"), os.O_RDWR)
    try:
        system.lock(descriptor, wait=False)
        embed_entries(tree)
    finally:
        os.close(descriptor)
