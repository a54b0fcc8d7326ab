"""Check each tree of a checkout."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from jit_context import git, system, user_files
from jit_context.compiler.rows import Compiled, compile_dimension
from jit_context.compiler.survey import survey
from jit_context.errors import JitError
from jit_context.index.table import Table
from jit_context.index.tree import Tree
from jit_context.insight.check.checkout import Checkout
from jit_context.insight.check.citations import CitationCheck
from jit_context.insight.check.globs import GlobCheck
from jit_context.insight.check.subject import Subject
from jit_context.insight.selftest import check_entries
from jit_context.insight.whereabouts import project_folder
from jit_context.install import team_line
from jit_context.model.entry import DIMENSIONS, project_path
from jit_context.runtime import trees
from jit_context.sources import owned
from jit_context.sources.layers import record
from jit_context.sources.outdated import find_outdated

ERROR, WARNING = "error", "warning"


class Issue(NamedTuple):
    level: str
    kind: str
    file: str  # from the top of the checkout
    line: int
    message: str


@dataclass
class Report:
    top: str
    trees: list[str] = field(default_factory=list)
    entries: int = 0
    issues: list[Issue] = field(default_factory=list)

    def count(self, level: str) -> int:
        return sum(issue.level == level for issue in self.issues)


def check(base: str | None) -> Report:
    """Every tree of the checkout; or with `base`, the tree of that folder and those below it."""
    start = system.real(project_folder(base or "."))
    nearest = trees.nearest(start)
    checkout = _checkout_around(start, nearest)
    prefixes = checkout.tree_prefixes()
    if base:
        prefixes = [prefix for prefix in prefixes if system.relative(f"{checkout.top}/{prefix}", start) is not None]
    if nearest and (inside := system.relative(nearest.root, checkout.top)) is not None:
        prefixes = sorted({*prefixes, f"{inside}/" if inside else ""})
    if not prefixes:
        raise JitError(f"There is no .claude/jit-context in {checkout.top}. Run `jit init`, and commit that folder.")
    report = Report(checkout.top)
    for prefix in prefixes:
        _check_tree(checkout, prefix, report)
    report.issues = sorted(set(report.issues), key=lambda issue: (issue.file, issue.line, issue.message))
    return report


def _checkout_around(start: str, nearest: Tree | None) -> Checkout:
    try:
        return Checkout(system.real(git.run(start, "rev-parse", "--show-toplevel")), has_git=True)
    except git.GitError:
        top = start
        while top and not system.exists(f"{top}/.git"):
            top = system.parent(top)
        # Git may be missing from a container, or refuse a checkout that belongs to another user.
        return Checkout(top or (nearest.root if nearest else start), has_git=False)


def _check_tree(checkout: Checkout, prefix: str, report: Report) -> None:
    tree = Tree(system.absolute(f"{checkout.top}/{prefix}"))
    # In memory, because a team may have committed the indexes.
    compiled = {name: compile_dimension(tree, name, survey(tree, name), lambda: None) for name in DIMENSIONS}
    tree.tables = {dimension: Table(result.data) for dimension, result in compiled.items()}
    issues = [*_of_entries(compiled), *_of_examples(tree, compiled), *_of_files(checkout, prefix, tree, compiled)]
    issues += _of_copies(tree)
    report.trees.append(f"{prefix}.claude/jit-context")
    report.entries += sum(len(result.entries) for result in compiled.values())
    report.issues += [issue._replace(file=posixpath.normpath(prefix + issue.file)) for issue in issues]


def _of_entries(compiled: dict[str, Compiled]) -> Iterator[Issue]:
    for result in compiled.values():
        for problem in result.problems:
            if problem.level in (ERROR, WARNING):
                yield Issue(problem.level, "entry", project_path(problem.file), problem.line, problem.message)


def _of_examples(tree: Tree, compiled: dict[str, Compiled]) -> Iterator[Issue]:
    for verdict in check_entries(tree, compiled):
        for example in verdict["examples"]:
            if example["passed"] is False:
                message = f'{example["key"]}: the example "{example["example"]}" fails: {example["found"]}.'
                yield Issue(ERROR, "example", project_path(verdict["entry"]), example["line"], message)


def _of_files(checkout: Checkout, prefix: str, tree: Tree, compiled: dict[str, Compiled]) -> Iterator[Issue]:
    """An added layer is written for any project, so until an entry of it is edited, it may name files of none."""
    try:
        layers = list(record.read(tree).values())
    except JitError as error:
        yield Issue(ERROR, "layers", project_path(record.FILE), 1, str(error))
        layers = []
    copies = {
        file for layer in layers for file, as_written in owned.files_of(tree, layer.owner, layer.folder) if as_written
    }
    checks = {"glob": GlobCheck(checkout, prefix).warnings, "citation": CitationCheck(checkout, prefix).warnings}
    for result in compiled.values():
        for entry in result.entries:
            if entry.file not in copies:
                subject = Subject(entry, user_files.decode(tree.read(entry.file)).text)
                for kind, warnings in checks.items():
                    yield from (Issue(WARNING, kind, entry.path, *warning) for warning in warnings(subject))


def _of_copies(tree: Tree) -> Iterator[Issue]:
    """What was made from the tree, or the tree from, and has not kept up."""
    for path in team_line.outdated(tree.root):
        message = "It shows teammates another install command than config.env has. Run `jit rebuild`."
        yield Issue(WARNING, "outdated", system.relative(path, tree.root) or path, 1, message)
    for stale in find_outdated(tree):
        yield Issue(WARNING, "outdated", stale.file, 1, stale.message)
