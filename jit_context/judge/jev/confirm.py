"""What becomes of a doubtful hit: with Jev off, with its answer, and without one.

With Jev off this is all that is loaded, so it imports nothing heavy.
"""

import time

from jit_context import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.engine import Verdict
    from jit_context.hook.session import Session
    from jit_context.index.tree import Tree
    from jit_context.judge.jev.ask import Inquiry
    from jit_context.model.event import Event
    from jit_context.model.hit import Hit


def confirm(tree: "Tree", event: "Event", session: "Session", verdict: "Verdict") -> None:
    doubtful = [hit for hit in verdict.hits if hit.in_doubt]
    mode = session.jev_mode(tree)
    if mode == "off":
        for hit in doubtful:
            _without_jev(hit)
        return
    for hit in doubtful:
        hit.shadow |= hit.entry.shadow_in_auto and event.auto_mode
    observed = [hit for hit in doubtful if mode == "shadow" or hit.shadow]
    if observed and session.is_live:
        from jit_context.judge.jev.shadow import start

        start(tree, event, observed)
        for hit in observed:
            _without_jev(hit)
            hit.held = "Jev is asked in the background" if hit.shadow or hit.held else ""
        doubtful = [hit for hit in doubtful if hit not in observed]
    asked = [hit for hit in doubtful if not _recall(hit, session)]
    if asked:
        ask(asked, verdict)
        _keep(asked, session)
    for hit in doubtful:
        apply_score(hit, event)


def ask(hits: "list[Hit]", verdict: "Verdict") -> None:
    started = time.monotonic()
    system.load_libraries()
    from jit_context.judge.jev.ask import Inquiry

    inquiry = Inquiry(started)
    inquiry.ask(hits)
    verdict.jev = inquiry.record
    unanswered = [hit for hit in hits if hit.score is None]
    for hit in unanswered:
        _without_answer(hit, inquiry)
    if inquiry.clipped and not inquiry.error and any(hit.entry.can_refuse for hit in hits):
        verdict.for_user.append("This call is long, so Jev judged only its start and its end.")
    if inquiry.error:
        passed = ", ".join(hit.entry.name for hit in unanswered if hit.action != "remind" and hit.held)
        consequence = f" This passes unjudged by {passed}." if passed else ""
        verdict.for_user.append(f"Jev did not answer: {inquiry.error}.{consequence}")
        if any(hit.entry.judged and not hit.held for hit in unanswered):
            verdict.for_agent.append("Jev did not answer, so these entries are unfiltered. Some may not apply.")


def _without_jev(hit: "Hit") -> None:
    if hit.entry.judged and not hit.plain_fit:
        hit.held = "its description does not plainly fit"
    elif hit.action != "remind":
        hit.held = "it needs Jev, which is off"


def _without_answer(hit: "Hit", inquiry: "Inquiry") -> None:
    if hit.action != "remind":
        choice = "pass" if inquiry.on_error == "ask" and not hit.entry.tools else inquiry.on_error  # nobody to ask
        hit.held = "Jev did not answer" if choice == "pass" else ""
        hit.action = "block" if choice == "refuse" and hit.action == "block" else "ask"
        hit.from_jev = choice != "refuse"
        hit.detail = f"Jev did not answer: {inquiry.error}. The user's setting is to {choice} then."
    elif hit.entry.group or hit in inquiry.unasked:
        _without_jev(hit)
    else:
        hit.listed = hit.entry.document


def apply_score(hit: "Hit", event: "Event") -> None:
    if hit.score is None or hit.held:
        return
    hit.from_jev = True
    if hit.action != "remind":
        hit.detail = f"{hit.detail}\nJev's score: {hit.score:.2f}".lstrip()
    if hit.score < hit.entry.threshold:
        if hit.action == "block" and event.kind == "tool" and hit.score >= hit.entry.ask_from:
            hit.action = "ask"
        else:
            hit.held = "Jev said no"


def _answers(hit: "Hit", session: "Session") -> tuple[str, dict[str, float]]:
    key = f"answers {system.digest(hit.about['edited_path'])}"
    try:
        return key, system.from_json(session.get(key))
    except ValueError:
        return key, {}


def _recall(hit: "Hit", session: "Session") -> bool:
    """An answer about a path holds for the whole session, through compaction and in subagents."""
    if "edited_path" in hit.about:
        hit.score = _answers(hit, session)[1].get(hit.entry.digest[:8])
    return hit.score is not None


def _keep(hits: "list[Hit]", session: "Session") -> None:
    if about_paths := [hit for hit in hits if "edited_path" in hit.about and hit.score is not None]:
        key, answers = _answers(about_paths[0], session)
        scores = {hit.entry.digest[:8]: 0 if hit.held else hit.score for hit in about_paths}
        session.set(key, system.to_json(answers | scores))
