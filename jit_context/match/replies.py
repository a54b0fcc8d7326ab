"""Entries that send the agent's final reply back."""

from jit_context.index import pattern
from jit_context.index.table import unescape
from jit_context.match.gates import describe_sleep, is_awake
from jit_context.match.search import Search
from jit_context.model import held
from jit_context.model.hit import Hit


def match_reply(search: Search) -> list[Hit]:
    tree, text = search.tree, search.event.text
    rows = tree.table("replies").candidates("reply", pattern.fold(text))
    hits = []
    for id in sorted({unescape(row[0]) for row in rows}):
        entry = tree.entry(id)
        try:
            search.check_time_left(entry)
            if entry.match and not pattern.search(entry.match, text):
                continue
        except TimeoutError:
            search.note_time_out(entry)
            continue
        hit = Hit(tree, entry, entry.match["text"] if entry.match else f"after {entry.after[0]['text']}")
        hit.about = {"reply": text}
        if entry.after and not is_awake(entry, search):
            hit.hold(held.ASLEEP, describe_sleep(entry))
        hits.append(hit)
    return hits
