"""Jev as the judge: what becomes of a doubtful hit with its answer, and without one."""

from __future__ import annotations

import time

from jit_context import system
from jit_context.hints import TYPE_CHECKING
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge, reason_against_by_words, settle_by_words
from jit_context.model import held
from jit_context.model.entry import ASK, BLOCK
from jit_context.model.event import TOOL, Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import AGENT, Verdict

if TYPE_CHECKING:
    from jit_context.judge.jev.questions import Inquiry


class JevJudge(Judge):
    def __init__(self, mode: str = "enforce", observes_later: bool = False, ranker: Judge | None = None) -> None:
        """With `observes_later`, questions in shadow are left in the verdict, so that the host need not wait."""
        self._ranker = ranker or Judge()  # which makes the shortlist
        super().__init__(self._ranker.notices)
        self._mode = mode
        self._observes_later = observes_later

    def jev_mode(self) -> str:
        return self._mode

    def rank(self, tree: Tree, text: str, most: int, least_fit: float) -> dict[str, float]:
        return self._ranker.rank(tree, text, most, least_fit)

    def confirm(self, hits: list[Hit], event: Event, session: Session, verdict: Verdict) -> None:
        for hit in hits:
            hit.shadow = hit.shadow or (hit.entry.shadow_in_auto and event.auto_mode)
        if self._observes_later:
            verdict.to_observe = [hit for hit in hits if self._mode == "shadow" or hit.shadow]
        for hit in verdict.to_observe:
            if hit.shadow or reason_against_by_words(hit):
                hit.hold(held.JEV_IN_BACKGROUND)
            settle_by_words(hit)
        hits = [hit for hit in hits if hit not in verdict.to_observe]
        asked = [hit for hit in hits if not _recall(hit, session)]
        if asked:
            _ask(asked, session, verdict)
            _keep(asked, session)
        for hit in hits:
            _apply_score(hit, event)


def _ask(hits: list[Hit], session: Session, verdict: Verdict) -> None:
    started = time.monotonic()
    system.load_libraries()
    from jit_context.judge.jev.questions import Inquiry

    inquiry = Inquiry(started)
    inquiry.ask(hits)
    verdict.jev = inquiry.record
    unanswered = [hit for hit in hits if hit.score is None]
    for hit in unanswered:
        _without_answer(hit, inquiry)
    for limit in [] if inquiry.error else inquiry.limits_met:
        if any(hit.stops for hit in hits) or session.first_time(f"told {limit.what}"):
            verdict.notices.add(limit.notice())
    if inquiry.error:
        passed = ", ".join(hit.entry.name for hit in unanswered if hit.stops and hit.held)
        consequence = f" This passes unchecked by {passed}." if passed else ""
        verdict.notices.add(f"Jev did not answer: {inquiry.error}.{consequence}")
        if any(hit.entry.judged and not hit.held for hit in unanswered):
            verdict.notices.add(
                "Jev did not answer, so these entries are unfiltered. Some may not apply.", audience=AGENT
            )


def _without_answer(hit: Hit, inquiry: Inquiry) -> None:
    if hit.stops:
        is_reply = not hit.entry.tools
        choice = "pass" if inquiry.on_error == "ask" and is_reply else inquiry.on_error  # nobody is asked of a reply
        if choice == "pass":
            hit.hold(held.JEV_DID_NOT_ANSWER)
        hit.action = BLOCK if choice == "refuse" and hit.action == BLOCK else ASK
        hit.from_judge = choice != "refuse"
        hit.detail = f"Jev did not answer: {inquiry.error}. The user's setting is to {choice} then."
    elif hit.entry.group or hit in inquiry.unasked:
        settle_by_words(hit)
    else:
        hit.only_listed = hit.entry.document


def _apply_score(hit: Hit, event: Event) -> None:
    if hit.score is None or hit.held:
        return
    hit.from_judge = True
    if hit.stops:
        hit.detail = f"{hit.detail}\nJev's score: {hit.score:.2f}".lstrip()
    if hit.score >= hit.entry.threshold:
        return
    if hit.action == BLOCK and event.kind == TOOL and hit.score >= hit.entry.ask_from:
        hit.action = ASK
    else:
        hit.hold(held.JEV_SAID_NO)


def _answers(hit: Hit, session: Session) -> tuple[str, dict[str, float]]:
    key = f"answers {system.digest(hit.about['edited_path'])}"
    try:
        return key, system.from_json(session.get(key))
    except ValueError:
        return key, {}


def _recall(hit: Hit, session: Session) -> bool:
    """An answer about a path holds for the whole session, through compaction and in subagents."""
    if "edited_path" in hit.about:
        _, answers = _answers(hit, session)
        hit.score = answers.get(hit.entry.digest[:8])
    return hit.score is not None


def _keep(hits: list[Hit], session: Session) -> None:
    about_paths = [hit for hit in hits if "edited_path" in hit.about and hit.score is not None]
    if about_paths:
        key, answers = _answers(about_paths[0], session)
        scores = {hit.entry.digest[:8]: 0 if hit.held else hit.score for hit in about_paths}
        session.set(key, system.to_json(answers | scores))
