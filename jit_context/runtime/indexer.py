"""Build indexes and put them in place, safely beside other builds and running hooks."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import cast

from jit_context import system
from jit_context.compiler.rows import Compiled, Report, compile_dimension
from jit_context.compiler.survey import Survey, survey
from jit_context.index import places
from jit_context.index.stamp import Stamp
from jit_context.index.table import Table
from jit_context.index.tree import Tree
from jit_context.model.entry import DIMENSIONS
from jit_context.model.verdict import Notices
from jit_context.runtime import background
from jit_context.runtime.folders import own_folder

_MOST_FILES_TO_WAIT_FOR = 5000  # about a second
_FILES_WORTH_A_PROCESS = 200
Progress = Callable[[str, int, int], None]  # the dimension, the files read so far, and their total


def build_all(tree: Tree, progress: Progress = lambda *_: None, may_fork: bool = False) -> Report:
    """Build every index. A caller that has no threads may let a large vocabulary be built beside the others."""
    others = [dimension for dimension in DIMENSIONS if dimension != "vocabulary"]
    if may_fork and _has_more_files(tree, "vocabulary", _FILES_WORTH_A_PROCESS):
        with _in_child(lambda: _build_each(tree, others, lambda *_: None)) as result_of_child:
            vocabulary = _build_each(tree, ["vocabulary"], progress)
            compiled = (result_of_child() or _build_each(tree, others, progress)) | vocabulary
    else:
        compiled = _build_each(tree, DIMENSIONS, progress)
    return Report(tree, compiled)


def _build_each(tree: Tree, dimensions: Sequence[str], progress: Progress) -> dict[str, Compiled]:
    compiled = {}
    for dimension in dimensions:
        with _turn(tree, dimension):
            compiled[dimension] = _build(tree, dimension, progress)
    return compiled


@contextmanager
def _in_child(build: Callable[[], dict[str, Compiled]]) -> Iterator[Callable[[], dict[str, Compiled] | None]]:
    """Start the build in a second process, and yield a function that waits for its result.

    That is None if the process has failed, and on Windows, which cannot fork. `multiprocessing` would take as long to
    load as this saves.
    """
    if sys.platform == "win32":
        yield lambda: None
        return
    reading, writing = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.close(reading)
            result = pickle.dumps(build())
            with open(writing, "wb") as pipe:
                pipe.write(result)
        finally:
            os._exit(0)
    os.close(writing)

    def wait_for_result() -> dict[str, Compiled] | None:
        with suppress(EOFError, pickle.UnpicklingError):
            return cast(dict[str, Compiled], pickle.load(from_child))
        return None

    try:
        with open(reading, "rb") as from_child:
            yield wait_for_result
    finally:
        os.waitpid(child, 0)


def fresh_table(tree: Tree, dimension: str) -> Table:
    with _turn(tree, dimension):
        # Another process may have built it while this one waited.
        table, is_fresh = places.open_index(tree.root, dimension, every_file=True)
        if table and is_fresh:
            return table
        return Table(_build(tree, dimension, lambda *_: None).data)


def table_without_long_wait(tree: Tree, dimension: str, notices: Notices) -> Table:
    """A fresh index; or, while a large one is built in the background, the last that was built."""
    if dimension == "tools" or not _has_more_files(tree, dimension, _MOST_FILES_TO_WAIT_FOR):
        return fresh_table(tree, dimension)
    with _turn(tree, dimension, wait=False) as nobody_is_building:
        pass
    if nobody_is_building:
        background.start({"rebuild": dimension, "root": tree.root})
    last, _ = places.open_index(tree.root, dimension, every_file=False)
    if last is None:
        notices.add(f"The {tree.label}{dimension} entries are being indexed, and are not in force until then.")
    return last or Table()


def _has_more_files(tree: Tree, dimension: str, than: int) -> bool:
    files = 0
    for *_, names in os.walk(f"{tree.folder}/{dimension}"):
        files += len(names)
        if files > than:
            return True
    return False


@contextmanager
def _turn(tree: Tree, dimension: str, wait: bool = True) -> Iterator[bool]:
    """One build of an index at a time. Where no lock can be had, builds overlap, which is only wasteful."""
    descriptor = None
    is_free = True
    with suppress(OSError):
        descriptor = system.create_file(places.cache_path(tree.root, f"{dimension}.lock"), os.O_RDWR)
        is_free = False
        system.lock(descriptor, wait)
        is_free = True
    try:
        yield is_free
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _build(tree: Tree, dimension: str, progress: Progress) -> Compiled:
    found = survey(tree, dimension)
    total = found.size
    done = iter(range(1, total + 1))
    compiled = compile_dimension(tree, dimension, found, lambda: progress(dimension, next(done), total))
    try:
        if not system.is_folder(f"{tree.folder}/{dimension}"):
            raise FileNotFoundError
        own_folder(tree, dimension)
        own_folder(tree, ".discovery")
        _store(*places.files_in_tree(tree.root, dimension), compiled.data, found)
    except OSError:
        with suppress(OSError):  # then the index lives in this process alone, and the rules still hold
            _store(*places.files_in_cache(tree.root, dimension), compiled.data, found)
    return compiled


def _store(index: str, stamp: str, data: bytes, found: Survey) -> None:
    """The scratch file goes beside the stamp, where no survey takes it for a change."""
    for leftover in Path(stamp).parent.glob(f"{Path(stamp).stem}.*.tmp"):
        leftover.unlink()  # of a build that was killed
    system.replace(index, data, scratch=f"{stamp}.index.{os.getpid()}.tmp")
    system.replace(stamp, Stamp.render(system.signature(index), found.paths, found.signatures, found.watched))
