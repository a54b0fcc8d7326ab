"""Run the entries' own examples, and give a verdict on each entry."""

import copy
from typing import Any, NamedTuple

from jit_context.compiler.examples import Example, make_event, scene_for
from jit_context.compiler.problems import Problem
from jit_context.compiler.rows import Report
from jit_context.engine import pipeline
from jit_context.index.tree import Tree
from jit_context.insight.trial import set_scene
from jit_context.judge.judge import Judge
from jit_context.model.entry import MAIN_AGENT, Entry
from jit_context.model.hit import Hit
from jit_context.runtime.indexer import build_all
from jit_context.runtime.stack import Stack


class Tried(NamedTuple):
    """One example of an entry, and what came of it."""

    file: str
    key: str  # fires or quiet
    line: int
    example: str
    passed: bool | None  # None where only Jev could tell
    found: str
    taught: bool  # it passed by its fit, which proves little, because it was itself ranked with the entry


def try_examples(report: Report) -> list[Tried]:
    """What the user has switched off with `jit off` has no bearing on whether an entry is right."""
    tree = copy.copy(report.tree)
    tree.switched_off = {}
    return [_try(tree, entry, example) for entry in report.entries for example in report.examples_of(entry)]


def failures_among(tried: list[Tried]) -> list[Problem]:
    return [
        Problem(
            "error", one.file, one.line, f'{one.key}: the example "{one.example}" fails: {one.found}.', kind="example"
        )
        for one in tried
        if one.passed is False
    ]


def remarks_on(tried: list[Tried]) -> list[str]:
    taught = sum(one.taught for one in tried)
    if not taught:
        return []
    return [
        f"`fires` prompts that pass only by their fit: {taught}. They are ranked with their entries, so this shows "
        "only that no other entry takes them. Try a new wording with `jit dry-run --prompt`."
    ]


def check_stack(stack: Stack) -> dict[str, Any]:
    """Return the nearest tree's summary and verdicts, with those of the other trees in force added to it."""
    *others, nearest = [build_all(tree) for tree in stack.trees]
    tried = try_examples(nearest)
    summary = nearest.summary() | {"verdicts": _verdicts(nearest, tried, "")}
    for report in others:
        label = report.tree.label or f"{report.tree.folder}/"
        tried_there = try_examples(report)
        summary["problems"] += [problem._replace(file=label + problem.file)._asdict() for problem in report.problems]
        summary["verdicts"] += _verdicts(report, tried_there, label)
        tried += tried_there
    return summary | {"remarks": remarks_on(tried)}


def _verdicts(report: Report, tried: list[Tried], label: str) -> list[dict[str, Any]]:
    verdicts = dict.fromkeys((entry.file for entry in report.entries), "ok")
    examples: dict[str, list[dict[str, Any]]] = {}
    for one in tried:
        examples.setdefault(one.file, []).append(
            {name: value for name, value in one._asdict().items() if name != "file"}
        )
        if one.passed is False:
            verdicts[one.file] = "failed"
    verdicts |= dict.fromkeys(report.broken_files, "refused")
    return [
        {"entry": label + file, "verdict": verdicts[file], "examples": examples.get(file, [])}
        for file in sorted(verdicts)
    ]


def _try(tree: Tree, entry: Entry, example: Example) -> Tried:
    hit = _hit_on(tree, entry, example)
    fired, found = _outcome(entry, hit)
    passed: bool | None = fired == example.fires
    taught = example.fires and fired and hit is not None and hit.why == "description"
    if taught:
        found = "it fits, but was itself ranked with the entry"
    elif entry.judged and example.fires and not fired:
        passed, found = None, "only Jev could tell"
    scene = example.scene | {"edited": example.edited} if example.edited else example.scene
    shown = example.scene.get("subject") or str(scene)
    return Tried(entry.file, "fires" if example.fires else "quiet", example.line, shown, passed, found, taught)


def _hit_on(tree: Tree, entry: Entry, example: Example) -> Hit | None:
    """Play the example on the entry's first host, as its first agent, and with its `branch` and `only_if` holding."""
    event = make_event(scene_for(entry, example.scene), tree.root)
    if event is None:
        return None
    if entry.hosts:
        event.host = entry.hosts[0]
    if entry.agents and MAIN_AGENT not in entry.agents:
        event.agent_kind = entry.agents[0]
    inputs = pipeline.Inputs()
    inputs.assumes_facts = inputs.assumes_branch = True
    hits = pipeline.match([tree], event, set_scene([tree], tree.root, example.edited), Judge(), inputs).hits
    return next((hit for hit in hits if hit.entry.id == entry.id), None)


def _outcome(entry: Entry, hit: Hit | None) -> tuple[bool, str]:
    """Return whether the entry fired, and that in words. A rule that can refuse has fired only if it refuses."""
    if hit is None:
        return entry.always, "it is always delivered" if entry.always else "its trigger did not fire"
    if hit.only_suggested:
        return False, "it is only suggested"
    if hit.held:
        return False, f"held back ({hit.held_by})"
    if entry.can_refuse:
        return hit.stops, "it is refused" if hit.stops else "it is let through"
    return True, "it fired"
