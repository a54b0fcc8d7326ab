"""Ask in the background, and log what enforcing would have done."""

import time
from typing import Any

from jit_context.decide import decide
from jit_context.engine import Verdict
from jit_context.index.tree import Tree
from jit_context.judge.jev.confirm import apply_score, ask
from jit_context.model.entry import Entry
from jit_context.model.event import Event
from jit_context.model.hit import Hit
from jit_context.runtime import background, log


def start(tree: Tree, event: Event, hits: list[Hit]) -> None:
    abouts = list({id(hit.about): hit.about for hit in hits}.values())  # many hits share one long prompt
    packed = [(vars(hit.entry), hit.why, abouts.index(hit.about), hit.plain_fit) for hit in hits]
    try:
        background.start(
            {"root": tree.root, "event": vars(event) | {"input": {}, "text": ""}, "abouts": abouts, "hits": packed}
        )
    except OSError as error:
        tree.notices.append(f"Jev could not be asked in the background ({error.strerror}).")


def observe(tree: Tree, job: dict[str, Any]) -> None:
    started = time.monotonic()
    event = Event("")
    vars(event).update(job["event"])
    verdict = Verdict()
    for fields, why, about, plain_fit in job["hits"]:
        hit = Hit(tree, Entry(fields), why)
        hit.about, hit.plain_fit, hit.shadow = job["abouts"][about], plain_fit, False
        verdict.hits.append(hit)
    ask(verdict.hits, verdict)
    for hit in verdict.hits:
        apply_score(hit, event)
    decide(verdict, event)
    for hit in verdict.hits:
        hit.shadow, hit.size = True, 0
    verdict.context = verdict.reason = ""
    log.write(tree, event, verdict, time.monotonic() - started, kind="shadow")
