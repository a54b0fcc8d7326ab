"""A verdict on every entry, with its own examples run."""

from typing import Any

from jit_context.compiler.examples import Example
from jit_context.compiler.rows import Compiled
from jit_context.compiler.scenes import make_event, scene_for
from jit_context.engine import pipeline
from jit_context.index.tree import Tree
from jit_context.insight.trial import set_scene
from jit_context.judge.judge import Judge
from jit_context.model.entry import Entry
from jit_context.runtime.indexer import build_all, summarise
from jit_context.runtime.stack import Stack


def check_stack(stack: Stack) -> dict[str, Any]:
    """The nearest tree's report, with the problems and verdicts of the others that are in force added to it."""
    *others, nearest = stack.trees
    compiled = build_all(nearest)
    report = summarise(nearest, compiled) | {"verdicts": check_entries(nearest, compiled)}
    for tree in others:
        compiled = build_all(tree)
        label = tree.label or f"{tree.folder}/"
        report["problems"] += [one | {"file": label + one["file"]} for one in summarise(tree, compiled)["problems"]]
        report["verdicts"] += [one | {"entry": label + one["entry"]} for one in check_entries(tree, compiled)]
    return report


def check_entries(tree: Tree, compiled: dict[str, Compiled]) -> list[dict[str, Any]]:
    verdicts = []
    for result in compiled.values():
        for entry in result.entries:
            examples = [_run(tree, entry, example) for example in result.examples[entry.id]]
            passed = all(example["passed"] is not False for example in examples)
            verdicts.append({"entry": entry.file, "verdict": "ok" if passed else "failed", "examples": examples})
        refused = dict.fromkeys(problem.file for problem in result.problems if problem.level == "error")
        verdicts += [{"entry": file, "verdict": "refused", "examples": []} for file in refused]
    return sorted(verdicts, key=lambda verdict: str(verdict["entry"]))


def _run(tree: Tree, entry: Entry, example: Example) -> dict[str, Any]:
    """`passed` is None where only Jev could tell."""
    event = make_event(scene_for(entry, example.scene), tree.root)
    session = set_scene([tree], tree.root, example.edited)
    inputs = pipeline.Inputs()
    inputs.assumes_facts = True
    hits = pipeline.match([tree], event, session, Judge(), inputs).hits if event else []
    hit = next((hit for hit in hits if hit.entry.id == entry.id), None)
    if hit is None:
        fired, found = entry.always, "it is always delivered" if entry.always else "its trigger did not fire"
    elif hit.only_suggested:
        fired, found = False, "it is only suggested"
    elif hit.held:
        fired, found = False, f"held back ({hit.held_by})"
    elif entry.can_refuse:
        fired = hit.stops
        found = "it is refused" if fired else "it is let through"
    else:
        fired, found = True, "it fired"
    unknown = entry.judged and example.fires and not fired
    return {
        "key": "fires" if example.fires else "quiet",
        "line": example.line,
        "example": example.scene.get("subject")
        or str(example.scene | {"edited": example.edited} if example.edited else example.scene),
        "passed": None if unknown else fired == example.fires,
        "found": "only Jev could tell" if unknown else found,
    }
