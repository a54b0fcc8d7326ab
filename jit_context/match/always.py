"""The `always` entries that an event brings."""

from jit_context.match.search import Search
from jit_context.model import limits
from jit_context.model.event import PROMPT, START
from jit_context.model.hit import ALWAYS, LISTED, Hit


def match_always(search: Search) -> list[Hit]:
    """On a prompt too, for an entry may be new. On a call, only while some have not fitted."""
    tree, session = search.tree, search.session
    ids = tree.listed("vocabulary", "always")
    if search.event.kind != START:
        fates = {id: session.fate_of(tree.root, id) for id in ids if not search.was_given(id)}
        repeats = search.event.kind == PROMPT
        ids = [id for id, fate in fates.items() if not fate or (repeats and fate != LISTED)]
        if not ids:
            session.set_owes_always(tree.root, False)
    most = limits.ALWAYS_ENTRIES.most  # more than one event could deliver or list
    if len(ids) > most:
        search.verdict.left_out += len(ids) - most
        search.verdict.tell_user(limits.ALWAYS_ENTRIES.notice())
    return [Hit(tree, tree.entry(id), ALWAYS) for id in ids[:most]]
