"""Rank the entries of every dimension against some words, as the hook ranks the vocabulary against a prompt."""

from typing import Any

from jit_context.index.ranking import Ranking
from jit_context.index.tree import DIMENSIONS, Tree
from jit_context.insight.listing import describe
from jit_context.judge.judge import Judge


def search(trees: list[Tree], words: str, judge: Judge, most: int) -> list[dict[str, Any]]:
    """The best first. The trees have been loaded."""
    found = []
    for tree in trees:
        fits = judge.rank(tree, words, most, 0.0)
        for dimension in DIMENSIONS:
            if dimension != "vocabulary":
                fits |= Ranking(tree.table(dimension), words).best(most)
        found += [(fit, tree, id) for id, fit in fits.items()]
    found.sort(key=lambda item: -item[0])
    return [
        describe(tree.entry(id)) | {"path": tree.prefix + tree.entry(id).path, "fit": round(fit, 3)}
        for fit, tree, id in found[:most]
    ]
