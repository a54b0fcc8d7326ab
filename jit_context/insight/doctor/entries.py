"""Do the entries compile, meet the project's files, and reach the team?"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jit_context.index import places
from jit_context.index.pattern import fold
from jit_context.index.table import unescape
from jit_context.index.tree import DIMENSIONS, Tree
from jit_context.match.touch import first_match
from jit_context.model.finding import Finding
from jit_context.runtime.git import UNIGNORE_ADVICE, ask, rule_that_ignores_entries
from jit_context.runtime.indexer import build_all


def check_entries(tree: Tree) -> Iterator[Finding]:
    stale = [dimension for dimension in DIMENSIONS if not places.open_index(tree.root, dimension, every_file=True)[1]]
    compiled = build_all(tree)
    if stale:
        yield Finding("warning", "indexes", f"Stale or missing: {', '.join(stale)}.", "None: they are rebuilt now.")
    else:
        yield Finding("ok", "indexes", "They are fresh.")
    for result in compiled.values():
        for problem in result.problems:
            if problem.level != "note":
                level = "error" if problem.announced else problem.level  # a rule may not do what was meant
                yield Finding(level, "entries", str(problem), "Edit the file, then run `jit dry-run`.")
    if count := sum(len(result.entries) for result in compiled.values()):
        yield Finding("ok", "entries", f"{count:,} indexed.")
    else:
        yield Finding("warning", "entries", "There are none.", "Write one with `jit new`, or see `jit layers`.")


def check_disabled(tree: Tree) -> Iterator[Finding]:
    if files := [file for dimension in DIMENSIONS for file in tree.listed(dimension, "disabled")]:
        yield Finding("ok", "entries", f"Off, by `enabled: false`: {', '.join(files)}.")


def _project_files(root: str) -> list[str]:
    if listed := ask(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard"):
        return listed.rstrip("\0").split("\0")
    return [Path(folder, name).relative_to(root).as_posix() for folder, _, names in os.walk(root) for name in names]


def check_idle_paths(tree: Tree) -> Iterator[Finding]:
    table = tree.table("paths")
    idle = {entry.id: entry for entry in tree.entries("paths")}
    for file in _project_files(tree.root) if idle else []:
        for row in table.candidates("path", fold("/" + file)):
            entry = idle.get(unescape(row[0]))
            with suppress(TimeoutError):
                if entry and first_match(entry.paths, [file, "/" + file]):
                    del idle[entry.id]
    for entry in idle.values():
        patterns = ", ".join(dict.fromkeys(pattern["text"] for pattern in entry.paths))
        mend = "Write it as seen from the project's root, or delete the entry."
        yield Finding("warning", "paths", f"{entry.file}: {patterns} matches no file of the project.", mend)


def check_ignored(tree: Tree) -> Iterator[Finding]:
    if rule := rule_that_ignores_entries(tree.folder):
        message = f"Git ignores the entries, so they will never be committed. The cause is {rule}."
        yield Finding("warning", "git", message, UNIGNORE_ADVICE)
