"""Several trees add up. A nearer entry of the same name replaces a farther one's text, but never lifts its refusal."""

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.model import held
from jit_context.model.entry import ASK, BLOCK, MASK, REMIND
from jit_context.model.hit import Hit

_STRICTNESS = {REMIND: 0, ASK: 1, BLOCK: 2}


def hold_replaced(hits_by_tree: dict[Tree, list[Hit]]) -> None:
    """The trees go from the farthest to the nearest."""
    trees = list(hits_by_tree)
    for place, tree in enumerate(trees):
        for hit in hits_by_tree[tree]:
            replacing = [nearer for nearer in trees[place + 1 :] if _replaces(nearer, hits_by_tree[nearer], hit)]
            if replacing:
                hit.hold(held.REPLACED, replacing[-1].prefix + hit.entry.path)


def _replaces(nearer: Tree, its_hits: list[Hit], hit: Hit) -> bool:
    if hit.stops and not hit.pauses:
        return any(one.entry.id == hit.entry.id and _stands_in_for(one, hit) for one in its_hits)
    if hit.action == MASK or nearer.rules_only or not nearer.has_entry(hit.entry.id):
        return False
    return not nearer.is_nested or all(system.relative(path, nearer.base) is not None for path in hit.files)


def _stands_in_for(nearer: Hit, farther: Hit) -> bool:
    """It is the very same rule, or one that is sure to stop the call at least as firmly."""
    if nearer.held or nearer.shadow:
        return False
    if nearer.entry.digest == farther.entry.digest and nearer.action == farther.action:
        return True
    is_sure = nearer.violation or not (nearer.in_doubt or nearer.entry.once)
    return is_sure and _STRICTNESS.get(nearer.action, 0) >= _STRICTNESS[farther.action]
