"""Entries with only a description: shortlist them by its words."""

from jit_context.index.table import unescape
from jit_context.index.terms import terms
from jit_context.model.entry import precedence
from jit_context.model.hit import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from jit_context.index.tree import Tree

SHORTLIST = 64
_FEW = 3
_PLAIN_FIT = 1.6  # two words that few other descriptions use
_MOST_TERMS, _MOST_TERMS_WITHOUT_JEV = 400, 32  # the longest of them, which tend to say the most


def shortlist(tree: "Tree", text: str, seen: "Callable[[str], bool]", everything: bool) -> list[Hit]:
    """The best entries not yet given: all that Jev could be asked about, or only the few that plainly fit."""
    table = tree.table("vocabulary")
    fits: dict[str, float] = {}
    rarity = max(1.0, table.count("judged") / SHORTLIST)
    wanted = terms(text[:24_000])
    known = sorted(table.sift(["~" + term for term in wanted]), key=lambda key: (-len(key), key))
    for key in known[: _MOST_TERMS if everything else _MOST_TERMS_WITHOUT_JEV]:
        for uses, *ids in table.rows("term", key[1:]):
            weight = min(1.0, (rarity / int(uses)) ** 0.5) + 0.01 / int(uses)
            for id in ids:
                fits[id] = fits.get(id, 0) + weight
    # In a long prompt, any description finds a couple of its words by chance.
    enough = _PLAIN_FIT * max(1.0, len(wanted) / 25) ** 0.5
    ranked = sorted(fits, key=lambda id: (-fits[id], id))
    plain = [id for id in ranked[:_FEW] if fits[id] >= enough]
    if everything and len(ranked) < 4 * SHORTLIST:
        ranked += [row[0] for row in table.rows("judged", most=8 * SHORTLIST) if row[0] not in fits]
    hits = []
    for id in ranked if everything else plain:
        if not seen(unescape(id)):
            hit = Hit(tree, tree.entry(unescape(id)), "description")
            hit.sure, hit.plain_fit = False, id in plain
            hits.append(hit)
            if len(hits) == SHORTLIST:
                break
    return sorted(hits, key=lambda hit: precedence(hit.entry.file))
