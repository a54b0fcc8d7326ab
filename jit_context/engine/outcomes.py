"""Give each hit its outcome, and the event its decision. The strictest wins, and every refusing rule is named."""

from jit_context.engine import backlog, wording
from jit_context.engine.context import add_suggestions, fill_context
from jit_context.engine.order import most_specific_first
from jit_context.model import held
from jit_context.model.entry import ASK, BLOCK, precedence
from jit_context.model.event import REPLY, Event
from jit_context.model.hit import ASKED, DELIVERED, HELD, LISTED, REFUSED, SENT_BACK, SUGGESTED, WARNED, Hit
from jit_context.model.session import Session
from jit_context.model.verdict import ASK_USER, DENY, SEND_BACK, Verdict

_DECISIONS = {REFUSED: DENY, ASKED: ASK_USER, SENT_BACK: SEND_BACK}  # the strictest first


def settle(verdict: Verdict, event: Event, session: Session) -> None:
    for hit in verdict.hits:
        if not hit.held and not hit.stops and hit.body() is None:
            hit.hold(held.FILE_IS_GONE)  # since an index that is still being rebuilt was made
    ranked = sorted((hit for hit in verdict.hits if not hit.held), key=_rank)
    _keep_one_of_each_group([hit for hit in ranked if not hit.only_suggested])
    backlog.cut_off([hit for hit in ranked if not hit.held], verdict, session)
    for hit in verdict.hits:
        hit.outcome = _outcome(hit, event)
    acting = [hit for hit in ranked if not (hit.held or hit.shadow)]

    stopping = [hit for outcome in _DECISIONS for hit in acting if hit.outcome == outcome]
    if stopping:
        verdict.decision = _DECISIONS[stopping[0].outcome]
        verdict.reason = wording.reason(stopping)
    doubted = [wording.title(hit) for hit in acting if hit.outcome == WARNED and hit.score is not None]
    if doubted:
        verdict.tell_user(f"Jev has doubts about this call: {', '.join(doubted)}")
    if event.kind != REPLY:
        reminders = [hit for hit in acting if hit.outcome not in (*_DECISIONS, SUGGESTED)]
        if len(reminders) > 1:
            reminders = most_specific_first(reminders, event)
        fill_context(verdict, reminders, event)
    suggested = [hit for hit in acting if hit.outcome == SUGGESTED]
    if suggested:
        add_suggestions(verdict, suggested, event.abilities.context_bytes)


def remember(verdict: Verdict, session: Session) -> None:
    backlog.remember(verdict, session)
    for hit in verdict.hits:
        if hit.outcome == SUGGESTED:
            session.suggest(hit.entry)
        elif hit.entry.once and hit.outcome not in (HELD, LISTED) and not hit.violation:
            session.give(hit.entry)


def _rank(hit: Hit) -> tuple[tuple[bool, bool], bool, float]:
    return precedence(hit.entry.file), not hit.sure, -(hit.score or hit.fit)


def _keep_one_of_each_group(ranked: list[Hit]) -> None:
    taken: set[str] = set()
    for hit in ranked:
        group = hit.entry.group
        if group in taken and not hit.stops:
            hit.hold(held.LOST_IN_GROUP, group)
        elif group and not hit.shadow:
            taken.add(group)


def _outcome(hit: Hit, event: Event) -> str:
    if hit.held:
        return HELD
    if hit.only_suggested:
        return SUGGESTED
    if event.kind == REPLY:
        return SENT_BACK
    if hit.action == BLOCK:
        return REFUSED
    if hit.action != ASK:
        return DELIVERED
    if event.abilities.can_ask:
        return ASKED
    return WARNED if hit.from_judge else REFUSED
