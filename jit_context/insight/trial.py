"""Try an event on a tree, and explain the result. No session is touched, and nothing is sent unless asked."""

from collections.abc import Iterable
from typing import Any

from jit_context import engine
from jit_context.hook.session import Session
from jit_context.index.pattern import new_event, search
from jit_context.index.tree import DIMENSIONS, Tree
from jit_context.insight.scenes import make_event
from jit_context.match.call import Call
from jit_context.match.commands.mentions import explain_mention
from jit_context.match.tools import candidates
from jit_context.match.triggers import match, track_edits
from jit_context.model.event import Event
from jit_context.model.hit import Hit


def set_scene(tree: Tree, cwd: str, edited: Iterable[str], jev: str = "off") -> Session:
    """A session that has started, and in which these paths have been edited."""
    new_event()
    session = Session(jev=jev)
    for id in tree.listed("vocabulary", "always"):
        session.set(session.own(id), tree.entry(id).digest)
    for path in edited:
        if edit := make_event({"tool": "Edit", "file": path}, cwd):
            track_edits(Call(tree, edit), session)
    return session


def try_event(tree: Tree, event: Event, edited: Iterable[str] = (), jev: str = "off") -> dict[str, Any]:
    verdict = engine.run(tree, event, set_scene(tree, event.cwd, edited, jev))
    call = verdict.call if verdict.call and verdict.call.is_shell else None
    return {
        "event": event.kind,
        "verdict": verdict.decision or ("remind" if verdict.context else "none"),
        "hits": [_explain(hit) for hit in verdict.hits],
        "commands": [str(run) for run in call.line.runs if not run.inside and str(run)] if call else [],
        "unparsed": call.line.failure if call else "",
        "mentions": _mentions(call, verdict.hits) if call and event.kind == "tool" else [],
        "context": verdict.context,
        "reason": verdict.reason,
        "bytes": len((verdict.context + verdict.reason).encode(errors="replace")),
        "notices": verdict.for_user,
        "not_in_force": [problem for dimension in DIMENSIONS for problem in tree.listed(dimension, "problem")],
    }


def _explain(hit: Hit) -> dict[str, Any]:
    return {
        "entry": hit.entry.file,
        "title": hit.entry.title,
        "trigger": hit.why,
        "outcome": hit.outcome,
        "held_by": hit.held,
        "detail": hit.detail,
        "sure": hit.sure and not hit.entry.confirm,
        "shadow": hit.shadow,
        "question": hit.question,
        "score": hit.score,
        "bytes": hit.size,
    }


def _mentions(call: Call, hits: list[Hit]) -> list[dict[str, str]]:
    """The rules whose text is on the line, but only as a mention."""
    ids = set(candidates(call)) - {hit.entry.id for hit in hits}
    found = []
    for entry in (
        entry for entry in map(call.tree.entry, sorted(ids)) if "bash" in entry.tools and entry.field == "subject"
    ):
        try:
            if entry.match and search(entry.match, call.command) and (why := explain_mention(entry.match, call.line)):
                found.append({"entry": entry.file, "why": why})
        except TimeoutError:
            continue
    return found


def request_for(tree: Tree, event: Event, edited: Iterable[str]) -> str:
    """Exactly the body that Jev would be sent, or "" if there is nothing to ask."""
    from jit_context.judge.jev import questions
    from jit_context.judge.jev.ask import in_order
    from jit_context.judge.jev.config import Config

    session = set_scene(tree, event.cwd, edited, "enforce")
    call = Call(tree, event) if event.kind in ("tool", "result") else None
    hits = [hit for hit in match(tree, event, session, call) if hit.in_doubt]
    return questions.build(in_order(hits))[0].body(Config.read().connection().model).decode() if hits else ""
