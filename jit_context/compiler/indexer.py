"""Build indexes and put them in place, safely beside other builds and running hooks."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from jit_context import system
from jit_context.compiler.rows import Compiled, compile_dimension
from jit_context.compiler.survey import Survey, survey
from jit_context.index.stamp import Stamp
from jit_context.index.table import Table
from jit_context.index.tree import DIMENSIONS, Tree

_MOST_FILES_TO_WAIT_FOR = 5000  # about a second
Progress = Callable[[str, int, int], None]  # the dimension, the files read so far, and their total


def build_all(tree: Tree, progress: Progress = lambda *_: None) -> dict[str, Compiled]:
    compiled = {}
    for dimension in DIMENSIONS:
        with _turn(tree, dimension):
            compiled[dimension] = _build(tree, dimension, progress)
    tree.check_every_file()
    tree.tables = {dimension: Table(result.data) for dimension, result in compiled.items()}
    return compiled


def summarise(tree: Tree, compiled: dict[str, Compiled]) -> dict[str, Any]:
    problems = [problem for result in compiled.values() for problem in result.problems]
    return {
        "tree": tree.folder,
        "entries": {dimension: len(result.entries) for dimension, result in compiled.items()},
        "refused": len({problem.file for problem in problems if problem.level == "error"}),
        "problems": [problem._asdict() for problem in problems],
        "shared_keywords": compiled["vocabulary"].shared,
    }


def refresh(tree: Tree, dimension: str, stale: Table | None) -> Table:
    """A fresh index; or, where a hook should not wait for one, the last that was built."""
    if not tree.patient and dimension != "tools" and _is_large(tree, dimension):
        with _turn(tree, dimension, wait=False) as free:
            pass
        if free:
            from jit_context.runtime.background import start

            start({"rebuild": dimension, "root": tree.root})
        if stale is None:
            tree.notices.append(f"The {dimension} entries are being indexed, and are not in force until that is done.")
        return stale or Table()
    with _turn(tree, dimension):
        table, fresh = tree.open_index(dimension)  # another process may have built it while this one waited
        return table if table and fresh else Table(_build(tree, dimension, lambda *_: None).data)


def _is_large(tree: Tree, dimension: str) -> bool:
    files = 0
    for *_, names in os.walk(f"{tree.folder}/{dimension}"):
        files += len(names)
        if files > _MOST_FILES_TO_WAIT_FOR:
            return True
    return False


@contextmanager
def _turn(tree: Tree, dimension: str, wait: bool = True) -> Iterator[bool]:
    """One build of an index at a time. Where no lock can be had, builds overlap, which is only wasteful."""
    descriptor = None
    free = True
    with suppress(OSError):
        descriptor = system.create_file(f"{tree.places(dimension)[1][0]}.lock", os.O_RDWR)
        free = False
        system.lock(descriptor, wait)
        free = True
    try:
        yield free
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _build(tree: Tree, dimension: str, progress: Progress) -> Compiled:
    found = survey(tree, dimension)
    total = found.size
    done = iter(range(1, total + 1))
    compiled = compile_dimension(tree, dimension, found, lambda: progress(dimension, next(done), total))
    in_tree, spare = tree.places(dimension)
    try:
        if not system.is_folder(f"{tree.folder}/{dimension}"):
            raise FileNotFoundError
        tree.own_folder(dimension)
        _store(*in_tree, f"{tree.own_folder('.discovery')}/{dimension}", compiled.data, found)
    except OSError:
        with suppress(OSError):  # then the index lives in this process alone, and the rules still hold
            _store(*spare, spare[0], compiled.data, found)
    return compiled


def _store(index: str, stamp: str, scratch: str, data: bytes, found: Survey) -> None:
    for name in os.listdir(system.parent(scratch)) if system.is_folder(system.parent(scratch)) else []:
        if name.startswith(scratch.rpartition("/")[2]) and name.endswith(".tmp"):
            os.unlink(f"{system.parent(scratch)}/{name}")  # left by a build that was killed
    system.replace(index, data, f"{scratch}.{os.getpid()}.tmp")
    system.replace(stamp, Stamp.render(system.signature(index), found.paths, found.signatures, found.watched))
