"""Entries that wait for room. `always` entries come with the very next events, and all of them arrive.

Entries that match every file would go on arriving for as long as the agent works, so what they add has a limit.
"""

from jit_context.engine.delivery import is_catch_all
from jit_context.model import held, limits
from jit_context.model.hit import ALWAYS, DELIVERED, LISTED, Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Notices, Verdict

_BYTES_KEY = "catch-all bytes"


def cut_off(hits: list[Hit], notices: Notices, session: Session) -> None:
    """Past the limit, a catch-all entry is listed once, and then held."""
    for hit in hits:
        if not _is_past_limit(hit, session):
            continue
        if session.get(_listed_key(hit, session)):
            hit.hold(held.PAST_BACKLOG)
        else:
            hit.only_listed = True
            notices.add(limits.BACKLOG.set_to(hit.tree.backlog_bytes(hit.entry)).notice(), once="backlog")


def remember(verdict: Verdict, session: Session) -> None:
    for hit in verdict.hits:
        if hit.has_line and _is_past_limit(hit, session):
            session.set(_listed_key(hit, session), "1")
    added = sum(hit.size for hit in verdict.hits if hit.outcome == DELIVERED and _counts(hit))
    if added:
        session.set(session.own(_BYTES_KEY), str(_bytes_given(session) + added))

    is_owed: dict[str, bool] = {}  # by the root of each tree whose `always` entries were tried
    for hit in verdict.hits:
        if hit.entry.always and hit.why == ALWAYS:
            root = hit.tree.root
            if hit.outcome == DELIVERED and not hit.entry.once:
                session.note_repeated(root, hit.entry.id)
            is_owed[root] = is_owed.get(root, verdict.left_out > 0) or hit.outcome == LISTED
    for root, owes in is_owed.items():
        session.set_owes_always(root, owes)


def _counts(hit: Hit) -> bool:
    """An entry with `before` is needed however much has been given."""
    return not (hit.shadow or hit.entry.before_edit) and is_catch_all(hit)


def _is_past_limit(hit: Hit, session: Session) -> bool:
    most = hit.tree.backlog_bytes(hit.entry)
    return 0 < most <= _bytes_given(session) and _counts(hit)


def _listed_key(hit: Hit, session: Session) -> str:
    return session.own(f"listed {hit.tree.root} {hit.entry.id}")


def _bytes_given(session: Session) -> int:
    count = session.get(session.own(_BYTES_KEY))
    return int(count) if count.isdecimal() else 0
