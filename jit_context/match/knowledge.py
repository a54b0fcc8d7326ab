"""The triggers of vocabulary and path entries, but for a prompt's words: `always`, paths, commands and folders."""

from jit_context.index.pattern import fold
from jit_context.index.table import unescape
from jit_context.match import within
from jit_context.match.conditions import Trigger, try_entry
from jit_context.match.context import Context
from jit_context.match.mentioned import paths_named_in
from jit_context.match.subject import Subject, of_command
from jit_context.match.touch import Touch, deciding_pattern, touch_at
from jit_context.model import held, limits
from jit_context.model.call import READS, WRITES
from jit_context.model.entry import Entry
from jit_context.model.event import PROMPT, START
from jit_context.model.hit import ALWAYS, Hit


def with_conditions(hits: list[Hit], subject: Subject, context: Context) -> list[Hit]:
    """For hits that a look-up has found by itself, all on one subject."""
    for hit in hits:
        try_entry(hit, lambda *_: [subject], context)
    return hits


def always(context: Context) -> list[Hit]:
    """They come on a prompt too, because an entry may be new. On a call, they come only while some have not fitted."""
    tree, session, kind = context.tree, context.session, context.event.kind
    ids = tree.listed("vocabulary", "always")
    if kind != START:
        ids = [id for id in ids if not context.was_given(id)]
        if kind != PROMPT:
            ids = [id for id in ids if not session.was_repeated(tree.root, id)]
        if not ids:
            session.set_owes_always(tree.root, False)
    most = limits.ALWAYS_ENTRIES.most  # more than one event could deliver or list
    if len(ids) > most:
        context.verdict.left_out += len(ids) - most
        context.notices.add(limits.ALWAYS_ENTRIES.notice())
    hits = [Hit(tree, tree.entry(id), ALWAYS) for id in ids[:most]]
    return with_conditions(hits, Subject([context.event.text]), context)


def on_paths(context: Context, touches: list[Touch]) -> list[Hit]:
    """For the paths that a call names, or that a prompt mentions."""
    hits = _by_globs(context, "paths", touches)
    if context.tree.table("paths").meta.get("vocabulary"):
        from jit_context.match.keywords import match_keywords  # which few trees need on a call

        hits += _by_globs(context, "vocabulary", touches)
        for touch in touches:
            by_keyword = match_keywords(context, touch.shown)
            for hit in by_keyword:
                hit.about = touch.for_jev()
            hits += with_conditions(by_keyword, Subject(touch.forms, touch=touch), context)
    return hits


def on_call(context: Context) -> list[Hit]:
    named = [touch for touch in context.touches if not touch.file.is_in_folder]
    hits = on_paths(context, named + _named_in_plan(context)) + _on_edits(context, named)
    for hit, touch in within.enter(context):
        hits += with_conditions([hit], Subject([], touch=touch), context)
    return hits + _by_globs(context, "vocabulary", context.touches) + _by_command(context)


def _named_in_plan(context: Context) -> list[Touch]:
    """An agent that is only planning touches no file, so the paths in its plan count as read."""
    event, plan = context.event, context.call.given.plan
    return [touch_at(context.tree, path, event.home, READS) for path in paths_named_in(plan, event)] if plan else []


def in_working_folder(context: Context) -> list[Hit]:
    """A path entry with `within` needs no file to be touched, if the agent works in its folder."""
    tree, event = context.tree, context.event
    if event.cwd in ("", tree.base) or not tree.table("paths").meta.get("within"):
        return []
    hits = _by_globs(context, "paths", [touch_at(tree, event.cwd, event.home)])
    return [hit for hit in hits if hit.entry.within]


def _by_globs(context: Context, dimension: str, touches: list[Touch]) -> list[Hit]:
    table = context.tree.table(dimension)
    if not table.count("path"):
        return []
    candidates: dict[str, list[Touch]] = {}  # for each entry, the paths that hold its literals
    for touch in touches:
        for id in sorted({unescape(row[0]) for row in table.candidates("path", fold(" ".join(touch.forms)))}):
            candidates.setdefault(id, []).append(touch)

    def trigger(entry: Entry, context: Context) -> list[Subject]:
        subjects = []
        for touch in candidates[entry.id]:
            if pattern := deciding_pattern(entry.paths, touch.forms):
                subjects.append(Subject(touch.forms, touch=touch))
                subjects[-1].trigger = pattern["text"]
        return subjects

    return try_each(list(candidates), trigger, context)


def _by_command(context: Context) -> list[Hit]:
    table, call = context.tree.table("vocabulary"), context.call
    if not (call.is_shell and table.count("command")):
        return []
    ids = sorted({unescape(row[0]) for row in table.candidates("command", fold(call.searchable_command()))})

    def trigger(entry: Entry, context: Context) -> list[Subject]:
        matched = [found for pattern in entry.command for found in call.commands().find(pattern)]
        return [of_command(found) for found in matched if not found.is_operand]

    return try_each([id for id in ids if not context.was_given(id)], trigger, context)


def try_each(ids: list[str], trigger: Trigger, context: Context) -> list[Hit]:
    """The hits of those entries whose trigger fires."""
    hits = []
    for id in ids:
        hit = Hit(context.tree, context.tree.entry(id), "")
        subjects = try_entry(hit, trigger, context)
        if subjects and (touch := subjects[0].touch):
            hit.detail = touch.shown
            hit.about = touch.for_jev()
            hit.path_forms = touch.forms
        if hit.held != held.NOT_TRIGGERED:
            hits.append(hit)
    return hits


def _on_edits(context: Context, touches: list[Touch]) -> list[Hit]:
    """Jev is asked which entries with only a description fit the paths that have not been edited before."""
    tree, session = context.tree, context.session
    edited = [touch for touch in touches if touch.action == WRITES and (touch.run is None or touch.inside is not None)]
    if not edited or not tree.table("vocabulary").count("judged") or context.judge.jev_mode() == "off":
        return []
    new = [touch for touch in edited if session.first_time(session.own(f"judged {tree.prefix} {touch.path}"))]
    if not new:
        return []
    paths = "\n".join(touch.for_jev()["path"] for touch in new)
    from jit_context.match.fitting import for_edited_paths  # which only Jev needs on a call

    hits = for_edited_paths(context, paths)
    about = {"edited_path": paths}
    for hit in hits:
        hit.about = about
    return with_conditions(hits, Subject([paths]), context)
