"""Entries that wait for room. `always` entries come with the very next events, and no backlog goes on for ever."""

from jit_context.engine.order import matches_everything
from jit_context.engine.wording import size_of
from jit_context.model import held, limits
from jit_context.model.hit import ALWAYS, DELIVERED, LISTED, Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict

_BYTES_KEY = "bytes given"


def cut_off(hits: list[Hit], verdict: Verdict, session: Session) -> None:
    """Once the agent has been given its fill, an entry that matches everything is listed once, and then held."""
    given = _bytes_given(session)
    for hit in hits:
        most = hit.tree.backlog_bytes(hit.entry)
        if not most or given < most or hit.shadow or not _matches_everything(hit):
            continue
        if session.fate_of(hit.tree.root, hit.entry.id) == LISTED:
            hit.hold(held.PAST_BACKLOG)
            continue
        hit.only_listed = hit.past_backlog = True
        if session.first_time("told backlog"):
            verdict.tell_user(limits.BACKLOG.set_to(most).notice())


def remember(verdict: Verdict, session: Session) -> None:
    if verdict.context:
        session.set(session.own(_BYTES_KEY), str(_bytes_given(session) + size_of(verdict.context)))
    is_owed: dict[str, bool] = {}  # by the root of each tree whose `always` entries were tried
    for hit in verdict.hits:
        root = hit.tree.root
        is_settled_by_list = hit.past_backlog and hit.has_line
        if is_settled_by_list:
            session.set_fate(root, hit.entry.id, LISTED)
        if hit.entry.always and hit.why == ALWAYS:
            if hit.outcome == DELIVERED and not hit.entry.once:
                session.set_fate(root, hit.entry.id, DELIVERED)
            waits = hit.outcome == LISTED and not is_settled_by_list
            is_owed[root] = is_owed.get(root, verdict.left_out > 0) or waits
    for root, owes in is_owed.items():
        session.set_owes_always(root, owes)


def _bytes_given(session: Session) -> int:
    count = session.get(session.own(_BYTES_KEY))
    return int(count) if count.isdecimal() else 0


def _matches_everything(hit: Hit) -> bool:
    return matches_everything(hit)
