"""Which of one tree's entries does an event fire?"""

from jit_context.index import pattern
from jit_context.index.table import unescape
from jit_context.match import before, gates, knowledge
from jit_context.match.context import Context
from jit_context.match.rules import match_rules
from jit_context.match.subject import Subject
from jit_context.model.entry import Entry
from jit_context.model.event import PROMPT, REPLY, RESULT, START, TOOL
from jit_context.model.hit import Hit


def match(context: Context) -> list[Hit]:
    """At most one hit for each entry."""
    event, tree = context.event, context.tree
    rule_hits = _rules(context) if "tool" in event.parts else []
    if tree.rules_only:
        return [hit for hit in rule_hits if hit.stops or hit.entry.after or hit.entry.is_guard]
    due = before.due(context) if event.kind == TOOL and "tool" in event.parts else []
    return _first_of_each(due + _knowledge(context) + rule_hits)


def _rules(context: Context) -> list[Hit]:
    event = context.event
    if event.kind == REPLY:
        return [] if event.was_sent_back else _on_reply(context)
    if event.kind == RESULT:
        gates.track(context)
    return match_rules(context) if event.kind in (TOOL, RESULT) and context.tree.table("tools").count("entry") else []


def _knowledge(context: Context) -> list[Hit]:
    kind, parts = context.event.kind, context.event.parts
    hits = knowledge.always(context) if _brings_always(context) else []
    if kind == PROMPT:
        hits += _on_prompt(context)
    if "path" in parts and kind == TOOL:
        hits += before.foreseen(context) + knowledge.on_call(context)
    if "path" in parts and kind in (START, PROMPT, TOOL):
        hits += knowledge.in_working_folder(context)
    return hits


def _on_prompt(context: Context) -> list[Hit]:
    from jit_context.match import prompts  # with keywords and the ranking, which no tool call needs

    parts = context.event.parts
    hits = before.foreseen(context) + prompts.by_words(context) if "prompt" in parts else []
    return hits + prompts.by_paths(context) if "path" in parts else hits


def _brings_always(context: Context) -> bool:
    """A call carries the `always` entries that have not fitted yet."""
    event = context.event
    if event.kind in (START, PROMPT):
        return "prompt" in event.parts
    # Where a call takes no context before it runs, its result is matched twice, and once is enough.
    can_carry = event.kind == RESULT or (event.kind == TOOL and event.abilities.takes_context_before_call)
    return can_carry and "path" in event.parts and context.session.owes_always(context.tree.root)


def _on_reply(context: Context) -> list[Hit]:
    table, text = context.tree.table("replies"), context.event.text
    if not table.count("reply"):
        return []

    def trigger(entry: Entry, context: Context) -> list[Subject]:
        subject = Subject([text])
        subject.trigger = entry.match["text"] if entry.match else f"after {entry.after[0]['text']}"
        return [subject] if not entry.match or pattern.search(entry.match, text) else []

    ids = sorted({unescape(row[0]) for row in table.candidates("reply", pattern.fold(text))})
    hits = knowledge.try_each(ids, trigger, context)
    for hit in hits:
        hit.about = {"reply": text}
    return hits


def _first_of_each(hits: list[Hit]) -> list[Hit]:
    """An entry may have several triggers. The first that is not held stands for them all."""
    found: dict[str, Hit] = {}
    for hit in hits:
        earlier = found.get(hit.entry.id)
        if earlier is None or (earlier.held and not hit.held):
            found[hit.entry.id] = hit
    return list(found.values())
