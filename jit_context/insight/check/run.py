"""Check each tree of a checkout."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field

from jit_context import system, user_files
from jit_context.checkout import top_of
from jit_context.compiler.problems import Level, Problem
from jit_context.compiler.rows import Report, compile_dimension
from jit_context.compiler.survey import survey
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.insight import selftest
from jit_context.insight.check.checkout import Checkout, describe_left_out
from jit_context.insight.check.citations import CitationCheck
from jit_context.insight.check.globs import GlobCheck
from jit_context.insight.check.subject import Subject
from jit_context.insight.whereabouts import project_folder
from jit_context.install import team_line
from jit_context.model.entry import DIMENSIONS, project_path
from jit_context.runtime import trees
from jit_context.sources import owned
from jit_context.sources.layers import record
from jit_context.sources.outdated import find_outdated


@dataclass
class Result:
    top: str
    trees: list[str] = field(default_factory=list)
    entries: int = 0
    problems: list[Problem] = field(default_factory=list)  # with files named from the top of the checkout
    remarks: list[str] = field(default_factory=list)

    def count(self, level: Level) -> int:
        return sum(problem.level == level for problem in self.problems)


def check(base: str | None) -> Result:
    """Check every tree of the checkout; or with `base`, the tree of that folder and those below it."""
    start = system.real(project_folder(base or "."))
    nearest = trees.nearest(start)
    checkout = Checkout(top_of(start) or (nearest.root if nearest else start))
    prefixes = checkout.tree_prefixes()
    if base:
        prefixes = [prefix for prefix in prefixes if system.relative(f"{checkout.top}/{prefix}", start) is not None]
    if nearest and (inside := system.relative(nearest.root, checkout.top)) is not None:
        prefixes = sorted({*prefixes, f"{inside}/" if inside else ""})
    if not prefixes:
        raise JitError(f"There is no .claude/jit-context in {checkout.top}. Run `jit init`, and commit that folder.")
    result = Result(checkout.top)
    tried = [example for prefix in prefixes for example in _check_tree(checkout, prefix, result)]
    result.remarks = selftest.remarks_on(tried)
    result.problems = sorted(set(result.problems), key=lambda problem: (problem.file, problem.line, problem.message))
    return result


def _check_tree(checkout: Checkout, prefix: str, result: Result) -> list[selftest.Tried]:
    """Add what is found to the result, and return the examples that were tried."""
    tree = Tree(system.absolute(f"{checkout.top}/{prefix}"))
    # In memory, because a team may have committed the indexes.
    report = Report(
        tree, {name: compile_dimension(tree, name, survey(tree, name), lambda: None) for name in DIMENSIONS}
    )
    tried = selftest.try_examples(report)
    in_tree = [*report.problems, *selftest.failures_among(tried), *_of_files(checkout, prefix, report)]
    problems = [problem._replace(file=project_path(problem.file)) for problem in in_tree if problem.level != "note"]
    problems += _of_copies(tree)
    if left_out := checkout.left_out(prefix):
        problems.append(Problem("error", left_out[0].removeprefix(prefix), 1, " ".join(describe_left_out(left_out))))
    result.trees.append(f"{prefix}.claude/jit-context")
    result.entries += len(report.entries)
    result.problems += [problem._replace(file=posixpath.normpath(prefix + problem.file)) for problem in problems]
    return tried


def _of_files(checkout: Checkout, prefix: str, report: Report) -> Iterator[Problem]:
    """An added layer is written for any project, so until an entry of it is edited, it may name files of none."""
    tree = report.tree
    try:
        layers = list(record.read(tree).values())
    except JitError as error:
        yield Problem("error", record.FILE, 1, str(error), kind="layers")
        layers = []
    copies = {
        file for layer in layers for file, as_written in owned.files_of(tree, layer.owner, layer.folder) if as_written
    }
    checks = {"glob": GlobCheck(checkout, prefix).warnings, "citation": CitationCheck(checkout, prefix).warnings}
    for entry in report.entries:
        if entry.file not in copies:
            subject = Subject(entry, user_files.decode(tree.read(entry.file)).text)
            for kind, warnings in checks.items():
                yield from (Problem("warning", entry.file, line, text, kind=kind) for line, text in warnings(subject))


def _of_copies(tree: Tree) -> Iterator[Problem]:
    """Find what was made from the tree, or the tree from, and has not kept up."""
    for path in team_line.outdated(tree.root):
        message = "It shows teammates another install command than config.env has. Run `jit rebuild`."
        yield Problem("warning", system.relative(path, tree.root) or path, 1, message, kind="outdated")
    for stale in find_outdated(tree):
        yield Problem("warning", stale.file, 1, stale.message, kind="outdated")
