"""The vocabulary entries that fit a text by their whole wording: to deliver, to suggest, or to ask Jev about."""

from jit_context.index.ranking import best_fits
from jit_context.index.table import unescape
from jit_context.match.context import Context
from jit_context.model.entry import Entry
from jit_context.model.fit import MAY_FIT, MOST_SUGGESTIONS, NEAR_THE_BEST, PLAIN_FIT, SUPPORTING_FIT, WORTH_A_LINE
from jit_context.model.hit import Hit

SHORTLIST = 64
_MOST_PICKS = 3  # among rivals that are tied
_MOST_RANKED = 12
_MOST_RANKED_FOR_JEV = 5 * SHORTLIST  # some have keywords, and some have been given


def with_fitting(context: Context, text: str, by_keyword: list[Hit], weak: list[Hit]) -> list[Hit]:
    """Return a prompt's keyword hits, and the hits that its ranking adds.

    `weak` are those of the keyword hits that are only suggested, unless the ranking supports them.
    """
    tree = context.tree
    asks_jev = bool(tree.table("vocabulary").count("judged")) and context.judge.jev_mode() != "off"
    if asks_jev:
        fits = context.judge.rank(tree, text, _MOST_RANKED_FOR_JEV, 0.0)
    else:
        fits = context.judge.rank(tree, text, _MOST_RANKED, MAY_FIT * WORTH_A_LINE)
    best_fit = max(fits.values(), default=0.0)
    leaders = [tree.entry(id) for id in list(fits)[:_MOST_RANKED]] if best_fit >= MAY_FIT else []
    picks = _picks(leaders, fits) + _jev_rules_without_jev(context)

    hits = {hit.entry.id: hit for hit in by_keyword}
    others = [entry for entry in leaders if entry not in picks and entry.id not in hits and not entry.always]
    for entry in picks:
        if entry.id in hits or not context.was_given(entry.id):
            hits.setdefault(entry.id, _hit(context, entry, fits.get(entry.id, 0.0))).plain_fit = True
    for entry in others[:MOST_SUGGESTIONS]:
        if fits[entry.id] >= best_fit * WORTH_A_LINE and _is_news(entry, context):
            hits[entry.id] = _hit(context, entry, fits[entry.id])
            _suggest(hits[entry.id], asks_jev=entry.judged and asks_jev)
    for hit in weak:
        if not hit.plain_fit and fits.get(hit.entry.id, 0.0) < max(SUPPORTING_FIT, best_fit * NEAR_THE_BEST):
            _suggest(hit, asks_jev=context.judge.jev_mode() != "off")
            if context.judge.jev_mode() != "enforce" and not _is_news(hit.entry, context):
                del hits[hit.entry.id]
    shortlist = _shortlist(context, fits) if asks_jev else {}
    return [*hits.values(), *[hit for id, hit in shortlist.items() if id not in hits]]


def for_edited_paths(context: Context, paths: str) -> list[Hit]:
    """Only Jev can tell what a path is about, so none of these fits by itself."""
    fits = best_fits(context.tree.table("vocabulary"), paths.replace("\n", " "), _MOST_RANKED_FOR_JEV)
    return list(_shortlist(context, fits).values())


def _picks(leaders: list[Entry], fits: dict[str, float]) -> list[Entry]:
    """Return those that plainly fit, and are the best of their rivals. Entries for different folders are no rivals."""
    rivals_by_scope: dict[tuple[str, ...], list[Entry]] = {}
    for entry in leaders:
        if (entry.judged or entry.keywords) and not entry.always and fits[entry.id] >= PLAIN_FIT:
            rivals_by_scope.setdefault(tuple(glob["text"] for glob in entry.within), []).append(entry)
    return [
        entry
        for rivals in rivals_by_scope.values()
        for entry in rivals[:_MOST_PICKS]
        if fits[entry.id] == fits[rivals[0].id]
    ]


def _jev_rules_without_jev(context: Context) -> list[Entry]:
    """jev-rules, the tool whose folder we read in place, gives every rule when it cannot ask Jev."""
    tree = context.tree
    first = tree.table("vocabulary").rows("judged", most=1)  # the files outside the tree's folder sort first
    if not (first and first[0][0].startswith("../")) or context.judge.jev_mode() == "enforce":
        return []
    outside = [tree.entry(id) for id in tree.listed("vocabulary", "judged") if id.startswith("../")]
    return [entry for entry in outside if entry.is_jev_rule]


def _is_news(entry: Entry, context: Context) -> bool:
    return not (context.was_given(entry.id) or context.session.was_suggested(entry))


def _suggest(hit: Hit, asks_jev: bool) -> None:
    """Where Jev is asked, the judge settles the hit later."""
    hit.may_fit = True
    hit.only_suggested = not asks_jev


def _shortlist(context: Context, fits: dict[str, float]) -> dict[str, Hit]:
    """Return the best entries with only a description, and where there is room, those that share no word."""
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
