"""Try an event on some trees, and explain the result. No session is touched, and nothing is sent unless asked."""

from collections.abc import Iterable
from typing import Any

from jit_context.compiler.examples import make_event
from jit_context.engine import pipeline
from jit_context.index.pattern import search
from jit_context.index.tree import Tree
from jit_context.insight.why import Explainer
from jit_context.judge.chosen import local_judge
from jit_context.judge.jev import questions
from jit_context.judge.jev.config import Config
from jit_context.judge.jev.confirm import JevJudge
from jit_context.judge.judge import Judge
from jit_context.match.commands.find import explain_mention
from jit_context.match.context import Context
from jit_context.match.fields import Fields
from jit_context.match.parsed_call import ParsedCall
from jit_context.match.rules import candidates
from jit_context.model import tools
from jit_context.model.entry import DIMENSIONS
from jit_context.model.event import RESULT, TOOL, Event
from jit_context.model.hit import SUGGESTED, Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict
from jit_context.runtime import allowance
from jit_context.secrets.search import apply_masks


def set_scene(trees: list[Tree], cwd: str, edited: Iterable[str] = ()) -> Session:
    """A session that has started, and in which these paths have been edited."""
    session = Session()
    for tree in trees:
        for id in tree.listed("vocabulary", "always"):
            session.give(tree.entry(id))
    for path in edited:
        edit = make_event({"tool": "Edit", "file": path}, cwd)
        if edit:
            edit.kind = RESULT
            session.update(pipeline.match(trees, edit, session, Judge()).session_changes)
    return session


def try_event(
    trees: list[Tree], event: Event, edited: Iterable[str] = (), judge: Judge | None = None, why: str = ""
) -> dict[str, Any]:
    """The trees have been loaded. `why` names an entry whose fate is to be explained."""
    judge = judge or local_judge(trees[-1])
    call = ParsedCall(event)
    inputs = pipeline.Inputs(call, judge.notices)
    inputs.allowed = allowance.allowed_rules(event)
    verdict = pipeline.run(trees, event, set_scene(trees, event.cwd, edited), judge, inputs)
    line = call.line
    mentions = []
    if call.is_shell and event.kind == TOOL:
        contexts = [Context(tree, event, call, Session(), Judge(), Verdict()) for tree in trees]
        mentions = [mention for context in contexts for mention in _mentions(context, verdict.hits)]
    trial: dict[str, Any] = {
        "event": event.kind,
        "verdict": _name_of(verdict),
        "paused": verdict.is_pause,
        "hits": [_explain(hit) for hit in verdict.hits],
        "commands": [str(run) for run in line.runs if not run.inside and str(run)],
        "unparsed": line.failure,
        "mentions": mentions,
        "context": verdict.context,
        "reason": verdict.reason,
        "bytes": len((verdict.context + verdict.reason).encode(errors="replace")),
        "notices": verdict.for_user,
        "not_in_force": [problem for tree in trees for problem in problems_of(tree)],
    }
    if verdict.masks:
        trial["output"] = apply_masks(event.text, verdict.masks)
    if why:
        trial["why"] = Explainer(event, call, verdict.hits, judge).explain(trees, why, mentions)
    return trial


def _name_of(verdict: Verdict) -> str:
    """A suggestion is no entry firing, so with nothing else the verdict is `none`."""
    if verdict.decision:
        return verdict.decision
    if verdict.masks:
        return "mask"
    outcomes = {hit.outcome for hit in verdict.hits if not (hit.held or hit.shadow)}
    return "remind" if verdict.context and outcomes != {SUGGESTED} else "none"


def problems_of(tree: Tree) -> list[str]:
    return [tree.label + problem for dimension in DIMENSIONS for problem in tree.listed(dimension, "problem")]


def _explain(hit: Hit) -> dict[str, Any]:
    return {
        "entry": hit.entry.file,
        "tree": hit.tree.prefix,
        "title": hit.entry.title,
        "trigger": hit.why,
        "outcome": hit.outcome,
        "held_by": hit.held_by,
        "detail": hit.detail,
        "sure": hit.sure and not hit.entry.confirm,
        "shadow": hit.shadow,
        "question": hit.question,
        "score": hit.score,
        "fit": round(hit.fit, 3) or None,
        "bytes": hit.size,
    }


def _mentions(context: Context, hits: list[Hit]) -> list[dict[str, str]]:
    """The rules whose text is on the line, but only as a mention."""
    tree, call = context.tree, context.call
    ids = set(candidates(context, Fields(context))) - {hit.entry.id for hit in hits}
    found = []
    for entry in map(tree.entry, sorted(ids)):
        if tools.BASH not in entry.tools or not entry.match or entry.field != "subject":
            continue
        try:
            why = search(entry.match, call.command) and explain_mention(entry.match, call.line)
        except TimeoutError:
            continue
        if why:
            found.append({"entry": entry.file, "why": why})
    return found


def jev_judge(trees: list[Tree]) -> Judge:
    return JevJudge(ranker=local_judge(trees[-1]))


def request_for(trees: list[Tree], event: Event, edited: Iterable[str]) -> str:
    """Exactly the body that Jev would be sent, or "" if there is nothing to ask."""
    verdict = pipeline.match(trees, event, set_scene(trees, event.cwd, edited), jev_judge(trees))
    hits = [hit for hit in verdict.hits if hit.in_doubt]
    if not hits:
        return ""
    request, _ = questions.build(questions.in_order(hits))
    return request.body(Config.read().connection().model).decode()
