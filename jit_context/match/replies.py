"""Entries that send the agent's final reply back."""

from jit_context.index.pattern import fold, search
from jit_context.index.table import unescape
from jit_context.match.conditions import asleep, is_awake
from jit_context.model.hit import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hook.session import Session
    from jit_context.index.tree import Tree


def match_reply(tree: "Tree", text: str, session: "Session") -> list[Hit]:
    hits = []
    for id in sorted({unescape(row[0]) for row in tree.table("replies").candidates("reply", fold(text))}):
        entry = tree.entry(id)
        try:
            if not entry.match or search(entry.match, text):
                hit = Hit(tree, entry, entry.match["text"] if entry.match else f"after {entry.after[0]['text']}")
                hit.held, hit.about = asleep(entry, is_awake(entry, session)), {"reply": text}
                hits.append(hit)
        except TimeoutError:
            tree.notices.append(f"{entry.file}: its pattern took too long, so it was skipped. Simplify it.")
    return hits
