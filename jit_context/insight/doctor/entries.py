"""Do the entries compile, meet the project's files, and reach the team?"""

from collections.abc import Iterator
from contextlib import suppress

from jit_context import system
from jit_context.checkout import list_files, top_of
from jit_context.compiler.settings import FILE as SETTINGS_FILE
from jit_context.git import UNIGNORE_ADVICE, ask, rule_that_ignores_entries
from jit_context.hosts.our_hooks import TEAM
from jit_context.hosts.setups import SETUPS
from jit_context.index import places
from jit_context.index.pattern import fold
from jit_context.index.table import unescape
from jit_context.index.tree import Tree
from jit_context.insight import selftest
from jit_context.insight.check.checkout import Checkout, describe_left_out
from jit_context.insight.trial import problems_of
from jit_context.insight.whereabouts import require_stack, with_nested_trees
from jit_context.install import team_line
from jit_context.match.touch import deciding_pattern
from jit_context.model.entry import DIMENSIONS
from jit_context.model.finding import Finding
from jit_context.runtime import switches
from jit_context.runtime.indexer import build_all
from jit_context.runtime.stack import PERSONAL_PREFIX
from jit_context.sources.layers.record import FILE as LAYERS_FILE


def check_entries(tree: Tree) -> Iterator[Finding]:
    stale = [dimension for dimension in DIMENSIONS if not places.open_index(tree.root, dimension, every_file=True)[1]]
    report = build_all(tree)
    if stale:
        yield Finding("warning", "indexes", f"Rebuilt just now, since they were stale or missing: {', '.join(stale)}.")
    else:
        yield Finding("ok", "indexes", "They are fresh.")
    for problem in [*report.problems, *selftest.failures_among(selftest.try_examples(report))]:
        if problem.level != "note":
            level = "error" if problem.announced else problem.level  # a rule may not do what was meant
            yield Finding(level, "entries", str(problem), "Edit the file, then run `jit dry-run`.")
    if count := len(report.entries):
        yield Finding("ok", "entries", f"{count:,} indexed.")
    else:
        yield Finding("warning", "entries", "There are none.", "Write one with `jit new`, or see `jit layers`.")


def check_disabled(tree: Tree) -> Iterator[Finding]:
    if files := [file for dimension in DIMENSIONS for file in tree.listed(dimension, "disabled")]:
        yield Finding("ok", "entries", f"Off, by `enabled: false`: {', '.join(files)}.")


def check_idle_paths(tree: Tree) -> Iterator[Finding]:
    table = tree.table("paths")
    idle = {entry.id: entry for entry in tree.entries("paths") if entry.paths}
    for file in list_files(tree.root) if idle else []:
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
    """Say what teammates will lack, because git ignores it."""
    if rule := rule_that_ignores_entries(tree.folder):
        message = f"Git ignores the entries, so they will never be committed. The cause is {rule}."
        yield Finding("warning", "git", message, UNIGNORE_ADVICE)
    else:
        listed = ask(tree.folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard").split("\0")
        shared = [f"{tree.folder}/{file}" for file in listed if file.endswith((".md", SETTINGS_FILE, LAYERS_FILE))]
        for rule, files in _by_ignoring_rule(tree, shared).items():
            which = files[0] if len(files) == 1 else f"{files[0]} and {len(files) - 1} more"
            mend = f"Narrow that pattern, or add the line `!{files[0]}` after it."
            yield Finding(
                "warning", "git", f"Git ignores {which}, which teammates will lack. The cause is {rule}.", mend
            )
    for setup in SETUPS.values():
        if team_line.has_place(tree.root, setup) and setup.registration(tree.root, tree.root).exists:
            path = setup.adapter.hook_files(tree.root)[TEAM]
            for rule, (file,) in _by_ignoring_rule(tree, [path]).items():
                lack = f"teammates on {setup.title} get no hooks from it, and are not told that they lack jit"
                mend = f"Narrow that pattern, or add the line `!{file}` after it. Then commit the file."
                yield Finding("warning", "git", f"Git ignores {file}, so {lack}. The cause is {rule}.", mend)


def _by_ignoring_rule(tree: Tree, paths: list[str]) -> dict[str, list[str]]:
    """Group the paths that git ignores by `file:line:pattern`. The tree's own rules keep layers private on purpose."""
    asked = "".join(f"{system.relative(path, tree.root) or path}\0" for path in paths)
    cells = ask(tree.root, "check-ignore", "--verbose", "-z", "--stdin", stdin=asked).split("\0") if paths else []
    by_rule: dict[str, list[str]] = {}
    for file, line, pattern, path in zip(cells[0::4], cells[1::4], cells[2::4], cells[3::4], strict=False):
        if not pattern.startswith("!") and ".claude/jit-context/" not in file:
            by_rule.setdefault(f"{file}:{line}:{pattern}", []).append(path)
    return by_rule


def check_sparse(start: str) -> Iterator[Finding]:
    """Find the entries that apply in this folder, and that a sparse checkout has left out. It needs no tree."""
    top = top_of(start)
    folder = start
    while top and system.relative(folder, top) is not None:
        inside = system.relative(folder, top)
        if left_out := Checkout(top).left_out(f"{inside}/" if inside else ""):
            yield Finding("error", "git", *describe_left_out(left_out))
        folder = system.parent(folder)


def check_trees(examined: Tree, start: str) -> Iterator[Finding]:
    """The other checks have gone through the `examined` tree."""
    yield from check_sparse(start)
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
