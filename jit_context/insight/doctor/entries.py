"""Do the entries compile, meet the project's files, and reach the team?"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jit_context.git import UNIGNORE_ADVICE, ask, rule_that_ignores_entries
from jit_context.index import places
from jit_context.index.pattern import fold
from jit_context.index.table import unescape
from jit_context.index.tree import Tree
from jit_context.insight.trial import problems_of
from jit_context.insight.whereabouts import require_stack, with_nested_trees
from jit_context.match.touch import deciding_pattern
from jit_context.model.entry import DIMENSIONS
from jit_context.model.finding import Finding
from jit_context.runtime import switches
from jit_context.runtime.indexer import build_all
from jit_context.runtime.stack import PERSONAL_PREFIX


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
                if entry and deciding_pattern(entry.paths, [file, "/" + file]):
                    del idle[entry.id]
    for entry in idle.values():
        patterns = ", ".join(dict.fromkeys(pattern["text"] for pattern in entry.paths))
        mend = "Write it as seen from the project's root, or delete the entry."
        yield Finding("warning", "paths", f"{entry.file}: {patterns} matches no file of the project.", mend)


def check_ignored(tree: Tree) -> Iterator[Finding]:
    if rule := rule_that_ignores_entries(tree.folder):
        message = f"Git ignores the entries, so they will never be committed. The cause is {rule}."
        yield Finding("warning", "git", message, UNIGNORE_ADVICE)


def check_trees(examined: Tree, start: str) -> Iterator[Finding]:
    """The other checks have gone through the `examined` tree."""
    stack = require_stack(start)
    for tree in with_nested_trees(stack):
        count = sum(tree.table(dimension).count("entry") for dimension in DIMENSIONS)
        yield Finding("ok", "trees", f"{tree.folder}: {count:,} indexed. {_reach(tree)}")
        if tree.root != examined.root:
            for problem in problems_of(tree):
                yield Finding("error", "entries", problem, f"Edit the file, then run `jit dry-run` in {tree.root}.")
    for notice in stack.passed_over:
        yield Finding("warning", "trees", notice, "To use its entries, copy them into the project's tree.")
    off = switches.read(stack.top)
    if off:
        yield Finding("warning", "switched off", f"You have switched off {switches.describe(off)}.", "Run `jit on`.")


def _reach(tree: Tree) -> str:
    if tree.prefix == PERSONAL_PREFIX:
        return "It is your own, and applies in every project."
    return f"It applies under {tree.prefix}" if tree.prefix else "It is the project's."
