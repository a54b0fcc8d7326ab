"""Give each hit its outcome, and the event its decision. The strictest wins, and every refusing rule is named."""

from jit_context.engine import backlog, wording
from jit_context.engine.delivery import add_suggestions, fill_context, most_specific_first
from jit_context.model import held
from jit_context.model.entry import BLOCK, precedence
from jit_context.model.event import REPLY, Event
from jit_context.model.hit import ASKED, DELIVERED, HELD, LISTED, PAUSED, REFUSED, SENT_BACK, SUGGESTED, WARNED, Hit
from jit_context.model.session import Session
from jit_context.model.verdict import ASK_USER, DENY, SEND_BACK, Verdict

_DECISIONS = {REFUSED: DENY, PAUSED: DENY, ASKED: ASK_USER, SENT_BACK: SEND_BACK}  # the strictest first
_MOST_RULES_NAMED = 8


def decide(verdict: Verdict, event: Event, session: Session) -> None:
    """The session is told what the agent now has."""
    ranked = sorted(verdict.hits, key=_rank)
    _hold_needless(ranked, verdict, event, session)
    acting = [hit for hit in ranked if not hit.held]
    for hit in acting:
        if outcome := _outcome_known_at_once(hit, event):
            hit.settle(outcome)
    acting = [hit for hit in acting if not hit.shadow]

    _stop(acting, verdict)
    doubted = [wording.title(hit) for hit in acting if hit.outcome == WARNED and hit.score is not None]
    if doubted:
        verdict.notices.add(f"Jev has doubts about this call: {', '.join(doubted)}")
    if event.kind != REPLY:
        reminders = [hit for hit in acting if hit.outcome in ("", WARNED) and not hit.only_suggested]
        fill_context(verdict, most_specific_first(reminders, event), event, session)
    suggested = [hit for hit in acting if hit.only_suggested and not hit.outcome]
    add_suggestions(verdict, suggested, event.abilities.context_bytes)
    _tell_of_overrides(verdict)
    _remember(verdict, session)


def _rank(hit: Hit) -> tuple[tuple[bool, bool], bool, float]:
    return precedence(hit.entry.file), not hit.sure, -(hit.score or hit.fit)


def _hold_needless(ranked: list[Hit], verdict: Verdict, event: Event, session: Session) -> None:
    for hit in ranked:
        if hit.outcome or (hit.stops and not hit.pauses):
            continue
        if hit.body() is None:
            hit.hold(held.FILE_IS_GONE)  # since an index that is still being rebuilt was made
        elif hit.is_once and not hit.pauses and not _has_news(hit, event, session):
            hit.hold(held.ALREADY_DELIVERED)
    _keep_one_of_each_group([hit for hit in ranked if not (hit.held or hit.only_suggested)])
    backlog.cut_off([hit for hit in ranked if not hit.held], verdict.notices, session)


def _has_news(hit: Hit, event: Event, session: Session) -> bool:
    """The agent has no part of the entry yet, or lacks the one that this event needs."""
    given = session.sections_given(hit.entry)
    if not given:
        return True
    from jit_context.engine.excerpt import has_new_section  # which only a long entry needs

    return has_new_section(hit, event, given)


def _keep_one_of_each_group(ranked: list[Hit]) -> None:
    taken: set[str] = set()
    for hit in ranked:
        group = hit.entry.group
        if group in taken and not hit.stops:
            hit.hold(held.LOST_IN_GROUP, group)
        elif group and not hit.shadow:
            taken.add(group)


def _outcome_known_at_once(hit: Hit, event: Event) -> str:
    """The outcome of a hit that needs no room in the agent's context. "" for any other."""
    if hit.only_suggested:
        return SUGGESTED if hit.shadow else ""
    if event.kind == REPLY:
        return SENT_BACK
    if hit.pauses:
        return PAUSED if hit.shadow else ""
    if not hit.stops:
        return DELIVERED if hit.shadow else ""
    if hit.action == BLOCK:
        return REFUSED
    if event.abilities.can_ask:
        return ASKED
    return WARNED if hit.from_judge else REFUSED


def _stop(acting: list[Hit], verdict: Verdict) -> None:
    """Entries that the call must wait for share the reason with any refusal. One with no room waits for the retry."""
    stopping = [hit for outcome in _DECISIONS for hit in acting if hit.outcome == outcome]
    refusal = wording.reason(stopping)
    due = [hit for hit in acting if hit.pauses]
    pause, given = wording.pause(due, refusal if any(hit.outcome == REFUSED for hit in stopping) else "")
    for hit in due:
        hit.settle(PAUSED if hit in given else LISTED)
    outcomes = {hit.outcome for hit in [*stopping, *given]}
    if outcomes:
        verdict.decision = next(decision for outcome, decision in _DECISIONS.items() if outcome in outcomes)
        verdict.is_pause = PAUSED in outcomes and REFUSED not in outcomes
        verdict.reason = pause if verdict.is_pause else "\n\n".join(filter(None, [refusal, pause]))


def _tell_of_overrides(verdict: Verdict) -> None:
    """Say how to let a refused call through, or that it has been. A `once` rule lets the retry through by itself."""
    lasting = [hit for hit in verdict.hits if hit.outcome == REFUSED and not (hit.shadow or hit.is_once)]
    if lasting:
        names = ", ".join(dict.fromkeys(hit.entry.file.rpartition("/")[2] for hit in lasting[:_MOST_RULES_NAMED]))
        verdict.notices.add(f"refused a call ({names}). To let it through once, run `jit allow` in a terminal.")
    elif verdict.decision != DENY and any(hit.held == held.ALLOWED for hit in verdict.hits):
        verdict.notices.add("let this call through, as you allowed. The next one like it will be refused again.")


def _remember(verdict: Verdict, session: Session) -> None:
    backlog.remember(verdict, session)
    for hit in verdict.hits:
        was_not_shown = hit.outcome in (HELD, LISTED) or (verdict.is_pause and hit.outcome == ASKED)
        if hit.outcome == SUGGESTED:
            session.suggest(hit.entry)
        elif hit.sections:
            session.give_sections(hit.entry, hit.sections)
        elif (hit.is_once or hit.entry.before or hit.entry.before_edit) and not was_not_shown:
            session.give(hit.entry)
