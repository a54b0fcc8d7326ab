"""`jit search`: rank the entries of every dimension against some words."""

from typing import Annotated, Any

import typer

from jit_context.cli.output import Base, Json, find_stack, print_json, say
from jit_context.compiler.problems import shorten
from jit_context.compiler.weights import weigh_for_search
from jit_context.errors import JitError
from jit_context.index.ranking import best_fits
from jit_context.index.tree import Tree
from jit_context.insight.listing import describe
from jit_context.judge.chosen import local_judge
from jit_context.judge.judge import Judge
from jit_context.model.entry import DIMENSIONS
from jit_context.model.session import Session
from jit_context.runtime import trees
from jit_context.system import printable

_LONGEST_ABOUT = 200


def command(
    words: Annotated[list[str], typer.Argument(help="What you want to know about, in any words.")],
    limit: Annotated[int, typer.Option(help="Show at most this many.", min=1, metavar="N")] = 10,
    base: Base = None,
    json: Json = False,
) -> None:
    """Find the entries that best fit some words."""
    text = " ".join(words)
    if not text.strip():
        raise JitError("Give some words to search for: jit search invoice numbers.")
    stack = find_stack(base)
    judge = local_judge(stack.main)
    found = _search([trees.load(tree) for tree in stack.trees], text, judge, limit)
    for trouble in judge.notices.take(Session()):
        typer.echo(printable(trouble), err=True)
    if json:
        print_json({"results": found})
        return
    for entry in found:
        say(f"{entry['fit']:5.2f}  {entry['path']}", bold=True)
        about = ": ".join(filter(None, [entry["title"], entry["description"]])) or entry["trigger"]
        say(f"       {shorten(about, _LONGEST_ABOUT)}")
    if not found:
        say("No entry has any of these words. The commonest, such as `how` and `fix`, do not count.")


def _search(loaded: list[Tree], words: str, judge: Judge, most: int) -> list[dict[str, Any]]:
    """Return the best entries of these trees, with the best first."""
    found = []
    for tree in loaded:
        fits = judge.rank(tree, words, most, 0.0)
        for dimension in DIMENSIONS:
            if dimension != "vocabulary":
                fits |= best_fits(weigh_for_search(tree, dimension), words, most)
        found += [(fit, tree, id) for id, fit in fits.items()]
    found.sort(key=lambda item: -item[0])
    return [
        describe(tree.entry(id)) | {"path": tree.prefix + tree.entry(id).path, "fit": round(fit, 3)}
        for fit, tree, id in found[:most]
    ]
