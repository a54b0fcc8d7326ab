"""The vocabulary entries that fit a text by their whole wording: to deliver, to suggest, or to ask Jev about."""

from jit_context.index.ranking import Ranking
from jit_context.index.table import unescape
from jit_context.match.context import Context
from jit_context.model.entry import Entry
from jit_context.model.fit import CLOSE_TO_BEST, MAY_FIT, MOST_SUGGESTIONS, PLAIN_FIT, WORTH_A_LINE
from jit_context.model.hit import Hit

SHORTLIST = 64
_MOST_PICKS = 3  # among rivals, where they are as good as tied
_MOST_RANKED = 12
_MOST_RANKED_FOR_JEV = 5 * SHORTLIST  # some have keywords, and some have been given


def fitting(context: Context, text: str, fired: list[Hit]) -> list[Hit]:
    """For a prompt. `fired` are the hits of its keywords, which are not made again."""
    tree = context.tree
    asks_jev = bool(tree.table("vocabulary").count("judged")) and context.judge.jev_mode() != "off"
    if asks_jev:
        fits = context.judge.rank(tree, text, _MOST_RANKED_FOR_JEV, 0.0)
    else:
        fits = context.judge.rank(tree, text, _MOST_RANKED, MAY_FIT * WORTH_A_LINE)
    hits = _shortlist(context, fits) if asks_jev else {}
    if max(fits.values(), default=0.0) < MAY_FIT:
        return list(hits.values())

    taken = {hit.entry.id for hit in fired}
    leaders = [tree.entry(id) for id in list(fits)[:_MOST_RANKED]]
    picks = _picks(leaders, fits, context.judge.knows_meaning(tree))
    for entry in picks:
        if entry.id not in taken and not context.was_given(entry.id):
            hits[entry.id] = _hit(context, entry, fits[entry.id])
            hits[entry.id].plain_fit = True
    least = fits[leaders[0].id] * WORTH_A_LINE
    others = [entry for entry in leaders if entry not in picks and entry.id not in taken and not entry.always]
    for entry in others[:MOST_SUGGESTIONS]:
        if fits[entry.id] >= least and not (context.was_given(entry.id) or context.session.was_suggested(entry)):
            hits[entry.id] = _hit(context, entry, fits[entry.id])
            hits[entry.id].may_fit = True
            hits[entry.id].only_suggested = not (entry.judged and asks_jev)
    return list(hits.values())


def for_edited_paths(context: Context, paths: str) -> list[Hit]:
    """Only Jev can tell what a path is about, so none of these fits by itself."""
    fits = Ranking(context.tree.table("vocabulary"), paths, len(paths)).best(_MOST_RANKED_FOR_JEV)
    return list(_shortlist(context, fits).values())


def _picks(leaders: list[Entry], fits: dict[str, float], by_meaning: bool) -> list[Entry]:
    """Those that plainly fit, and are the best among their rivals. Entries for different folders are no rivals."""
    rivals_by_scope: dict[tuple[str, ...], list[Entry]] = {}
    for entry in leaders:
        can_be_picked = entry.judged or (by_meaning and entry.keywords and not entry.always)
        if can_be_picked and fits[entry.id] >= PLAIN_FIT:
            rivals_by_scope.setdefault(tuple(glob["text"] for glob in entry.within), []).append(entry)
    return [
        entry
        for rivals in rivals_by_scope.values()
        for entry in rivals[:_MOST_PICKS]
        if fits[entry.id] >= fits[rivals[0].id] * CLOSE_TO_BEST
    ]


def _shortlist(context: Context, fits: dict[str, float]) -> dict[str, Hit]:
    """The best entries with only a description. Where there is room, also those that share no word with the text."""
    tree = context.tree
    others = [unescape(row[0]) for row in tree.table("vocabulary").rows("judged", most=8 * SHORTLIST)]
    hits: dict[str, Hit] = {}
    for id in dict.fromkeys([*fits, *others]):
        if len(hits) == SHORTLIST:
            break
        if tree.entry(id).judged and not context.was_given(id):
            hits[id] = _hit(context, tree.entry(id), fits.get(id, 0.0))
    return hits


def _hit(context: Context, entry: Entry, fit: float) -> Hit:
    hit = Hit(context.tree, entry, "description")
    hit.sure = False
    hit.fit = fit
    return hit
