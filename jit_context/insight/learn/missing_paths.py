"""A path of the project that the agent keeps looking for in vain."""

import re
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from jit_context import system
from jit_context.insight.learn.lesson import MISSING_PATH, Mistake, Step
from jit_context.model.call import WRITES

_IS_MISSING = re.compile(r"no such file or directory|does not exist", re.I)
_COMMON_NAME = re.compile(r"(?:readme|index|main|mod|lib|__init__|package|types|utils|config)\.", re.I)
_LIKENESS = 0.87  # of the missing file's name and that of the one which was meant


def mistake_of(step: Step, root: str) -> Mistake | None:
    found = _IS_MISSING.search(step.output)
    if not found:
        return None
    error_line = next(line for line in step.output.splitlines() if found[0] in line)
    for file in step.call.files:
        inside = system.relative(file.path, root)
        is_named = not step.call.is_shell or file.path.rpartition("/")[2] in error_line
        if inside and is_named and file.action != WRITES and not inside.startswith(".git/") and "*" not in inside:
            return None if system.exists(file.path) else Mistake(MISSING_PATH, (inside,), error=found[0])
    return None


def advice_from(mistake: Mistake, worked: Step, root: str) -> str:
    """Name the file that the agent then used, if its name is much the same."""
    missing = PurePosixPath(mistake.marks[0])
    for file in worked.call.files:
        other = system.relative(file.path, root)
        if not other or other == str(missing) or file.action == WRITES:
            continue
        found = PurePosixPath(other)
        is_moved = found.name == missing.name and not _COMMON_NAME.match(found.name)
        is_alike = found.stem == missing.stem or SequenceMatcher(None, found.name, missing.name).ratio() >= _LIKENESS
        if is_moved or (found.parent == missing.parent and is_alike):
            return f"There is no `{missing}`. Look in `{found}`."
    return ""


def found_by(worked: Step, root: str) -> list[Mistake]:
    """The paths that this call shows to be there after all, as on another branch, each as the mistake of missing it."""
    paths = [system.relative(file.path, root) for file in worked.event.call.files] if worked.event.call else []
    folders = [str(folder) for path in filter(None, paths) for folder in PurePosixPath(path).parents]
    return [Mistake(MISSING_PATH, (path,)) for path in [*filter(None, paths), *folders]]
