"""The entries that a touched or mentioned path fires."""

from jit_context.index.pattern import describe, fold
from jit_context.index.table import unescape
from jit_context.match.search import Search
from jit_context.match.touch import Touch, first_match
from jit_context.model import held
from jit_context.model.call import WRITES
from jit_context.model.hit import Hit


def match_paths(search: Search, dimension: str, touches: list[Touch]) -> list[Hit]:
    table = search.tree.table(dimension)
    hits: dict[str, Hit] = {}
    for touch in touches:
        rows = table.candidates("path", fold(" ".join(touch.forms)))
        for id in sorted({unescape(row[0]) for row in rows}):
            hit = _try_entry(search, id, touch)
            if hit is None:
                continue
            if id not in hits or hits[id].held:
                hits[id] = hit
            elif not hit.held:
                hits[id].files.append(touch.path)
    return list(hits.values())


def _try_entry(search: Search, id: str, touch: Touch) -> Hit | None:
    entry = search.tree.entry(id)
    try:
        search.check_time_left(entry)
        pattern = first_match(entry.paths, touch.forms)
    except TimeoutError:
        search.note_time_out(entry)
        return None
    if pattern is None:
        return None
    hit = Hit(search.tree, entry, pattern["text"])
    hit.detail = touch.shown
    hit.about = touch.for_jev()
    hit.subjects = touch.forms
    hit.files = [touch.path]
    if entry.on_write and touch.action != WRITES:
        hit.hold(held.NOT_AN_EDIT)
    elif entry.within and not first_match(entry.within, touch.forms):
        hit.hold(held.ELSEWHERE, describe(entry.within))
    return hit
