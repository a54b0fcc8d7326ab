"""Rebuilding and its report, for every command that changes entries."""

from functools import partial
from typing import Any

from jit_context import system
from jit_context.cli.output import plural, progress_bar, say
from jit_context.compiler.problems import Problem
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.install.team_line import follow_settings
from jit_context.judge.judge import semantic_settings_path
from jit_context.runtime.embedding import embed_entries
from jit_context.runtime.indexer import build_all
from jit_context.sources.batch import Batch
from jit_context.sources.owned import Changes

_COLOURS = {"error": "red", "warning": "yellow", "note": None}
_MOST_SHOWN = 40

_MOST_ROUTINE_NOTES = 40


def rebuild(tree: Tree) -> dict[str, Any]:
    """Build every index, and bring up to date what follows from the entries and settings."""
    with progress_bar(long_from=2000) as update:
        report = build_all(tree, update, may_fork=True).summary()
    return report | {"hooks": follow_settings(tree.root) + _embed_if_on(tree)}


def _embed_if_on(tree: Tree) -> list[str]:
    return embed(tree) if system.exists(semantic_settings_path()) else []


def embed(tree: Tree) -> list[str]:
    """Embed what has changed, if the semantic judge is on here. Returns what there is to say."""
    try:
        with progress_bar(long_from=10) as update:
            count = embed_entries(tree, partial(update, "embedding"))
    except JitError as error:
        return [f"The {tree.label}vocabulary could not be embedded, so its words decide. {error}"]
    return [f"Embedded {plural(count, f'{tree.label}vocabulary entry')}."] if count else []


def has_failed(report: dict[str, Any], strict: bool = False) -> bool:
    problems = [Problem(**problem) for problem in report["problems"]]
    if strict and any(problem.level == "note" or problem.announced for problem in problems):
        return True
    return any(problem.level == "error" for problem in problems)


def print_problems(report: dict[str, Any], levels: tuple[str, ...] = ("note", "warning", "error")) -> None:
    for level in levels:
        problems = [Problem(**problem) for problem in report["problems"] if problem["level"] == level]
        shown = problems if level == "error" else problems[:_MOST_SHOWN]
        for problem in shown:
            say(f"{problem}" if level == "error" else f"{problem} ({level})", _COLOURS[level])
        if len(shown) < len(problems):
            say(f"... and {plural(len(problems) - len(shown), 'more ' + level)}. --json has them all.")
    for message in [*report.get("hooks", []), *report.get("remarks", [])]:
        say(message)


def print_changes(label: str, changes: Changes) -> None:
    counts = [f"{count} {fate}" for fate, count in changes.counts.items()]
    say(f"{label}: {', '.join(counts) or 'nothing to do'}")
    for file in changes.kept:
        say(f"  kept {file}: someone has edited it. Delete it to let it go.", "yellow")
    for notice in changes.notices:
        say(notice, "yellow")


def print_batch(batch: Batch, list_files: bool = False) -> None:
    """Every loss is shown. Only routine notes are cut short."""
    place = f"{batch.layer}, which git ignores" if batch.private else batch.layer
    print_changes(f"{batch.owner.partition(' ')[2]} ({place})", batch.changes)
    for file in batch.changes.written if list_files else []:
        say(f"  {file}")
    losses, routine = batch.losses_and_routine_notes()
    for note in losses + routine[:_MOST_ROUTINE_NOTES]:
        say(f"  {note['kind']}: {note['file']}: {note['message']}", "red" if note["kind"] == "failed" else "yellow")
    if hidden := routine[_MOST_ROUTINE_NOTES:]:
        say(f"  ... and {plural(len(hidden), 'more note')}. --json has them all.")
