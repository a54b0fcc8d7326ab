"""Ask Jev in the background, and log what enforcing would have done."""

import time
from typing import Any

from jit_context.engine import outcomes
from jit_context.index.tree import Tree
from jit_context.judge.jev.confirm import JevJudge
from jit_context.model.call import ToolCall
from jit_context.model.entry import Entry
from jit_context.model.event import Abilities, Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict
from jit_context.runtime import background, log

_EVENT_FIELDS = ("kind", "name", "host", "session", "agent", "call_id", "auto_mode")


def start(tree: Tree, event: Event, verdict: Verdict) -> None:
    """`tree` is the one that keeps the log."""
    abouts = list({id(hit.about): hit.about for hit in verdict.to_observe}.values())  # many share one long prompt
    hits = [
        {
            "root": hit.tree.root,
            "prefix": hit.tree.prefix,
            "entry": vars(hit.entry),
            "why": hit.why,
            "about": abouts.index(hit.about),
            "plain_fit": hit.plain_fit,
        }
        for hit in verdict.to_observe
    ]
    job = {
        "root": tree.root,
        "event": {name: getattr(event, name) for name in _EVENT_FIELDS},
        "tool": event.call.tool if event.call else "",
        "can_ask": event.abilities.can_ask,
        "abouts": abouts,
        "hits": hits,
    }
    try:
        background.start(job)
    except OSError as error:
        verdict.for_user.append(f"Jev could not be asked in the background ({error.strerror}).")


def observe(tree: Tree, job: dict[str, Any]) -> None:
    started = time.monotonic()
    event = _event_of(job)
    verdict = Verdict()
    verdict.hits = [_hit_of(packed, job["abouts"]) for packed in job["hits"]]
    JevJudge().confirm(verdict.hits, event, Session(), verdict)
    for hit in verdict.hits:
        hit.shadow = False  # so that it is decided as if it were enforced
    outcomes.decide(verdict, event, Session())
    for hit in verdict.hits:
        hit.shadow = True
        hit.size = 0
    verdict.context = verdict.reason = ""
    log.write(tree, event, verdict, None, time.monotonic() - started, kind="shadow")


def _event_of(job: dict[str, Any]) -> Event:
    event = Event("")
    vars(event).update(job["event"])
    event.abilities = Abilities()
    event.abilities.can_ask = job["can_ask"]
    if job["tool"]:
        event.call = ToolCall(job["tool"])
    return event


def _hit_of(packed: dict[str, Any], abouts: list[dict[str, str]]) -> Hit:
    tree = Tree(packed["root"])
    tree.prefix = packed["prefix"]
    hit = Hit(tree, Entry(packed["entry"]), packed["why"])
    hit.about = abouts[packed["about"]]
    hit.plain_fit = packed["plain_fit"]
    return hit
