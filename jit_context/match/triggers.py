"""Which entries does an event fire? Each kind of event loads only the matchers that it needs."""

from jit_context.match.event import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hook.session import Session
    from jit_context.index.tree import Tree
    from jit_context.match.call import Call
    from jit_context.match.event import Event
    from jit_context.match.paths import Touch

PARTS = ("prompt", "path", "tool")
_MOST_ALWAYS = 200
_PROMPT_END = 1_000_000


def match(
    tree: "Tree", event: "Event", session: "Session", call: "Call | None", parts: tuple[str, ...] = PARTS
) -> list[Hit]:
    hits: list[Hit] = []
    if "prompt" in parts and event.kind in ("start", "prompt"):
        # On a prompt too: the entry may be new, or may not have fitted at the start.
        always = [
            id
            for id in tree.listed("vocabulary", "always", _MOST_ALWAYS)
            if event.kind == "start" or not session.seen(tree, id)
        ]
        hits += [Hit(tree, tree.entry(id), "always") for id in always]
    if event.kind == "prompt":
        hits += _prompt(tree, event, session, parts)
    elif event.kind == "reply" and "tool" in parts and tree.table("replies").count("reply") and not event.again:
        from jit_context.match.replies import match_reply

        hits += match_reply(tree, event.text, session)
    elif call and event.kind == "tool" and "path" in parts:
        hits += _touched(tree, call, session)
    for hit in hits:
        if hit.entry.unless and not hit.held:
            from jit_context.match.conditions import silenced

            try:
                hit.held = silenced(hit.entry, hit.subjects or [event.text])
            except TimeoutError:
                tree.notices.append(f"{hit.entry.file}: `unless` took too long, so it was ignored. Simplify it.")
    if call and event.kind in ("tool", "result") and "tool" in parts and tree.table("tools").count("entry"):
        from jit_context.match.tools import match_rules

        hits += match_rules(call, session)
    return _first_of_each(hits)


def _first_of_each(hits: list[Hit]) -> list[Hit]:
    found: dict[str, Hit] = {}
    for hit in hits:
        if hit.entry.id not in found or (found[hit.entry.id].held and not hit.held):
            found[hit.entry.id] = hit
    return list(found.values())


def _prompt(tree: "Tree", event: "Event", session: "Session", parts: tuple[str, ...]) -> list[Hit]:
    hits = []
    if "prompt" in parts:
        from jit_context.match.vocabulary import match_keywords

        text = event.text
        if len(text) > 2 * _PROMPT_END:
            text = f"{text[:_PROMPT_END]} … {text[-_PROMPT_END:]}"
            tree.notices.append("Only the first and last million characters of this prompt were searched for keywords.")
        hits = match_keywords(tree, text, lambda id: session.seen(tree, id))
        hits += _judged(tree, event.text, session)
        about = {"request": event.text}
        for hit in hits:
            hit.about = about
    if "path" in parts and "@" in event.text:
        from jit_context.match.paths import mentioned_paths

        hits += _paths(tree, mentioned_paths(tree, event.text, event.cwd), session)
    return hits


def _judged(tree: "Tree", text: str, session: "Session") -> list[Hit]:
    if not tree.table("vocabulary").count("judged"):
        return []
    from jit_context.match.judged import shortlist

    return shortlist(tree, text, lambda id: session.seen(tree, id), everything=session.jev_mode(tree) != "off")


def _touched(tree: "Tree", call: "Call", session: "Session") -> list[Hit]:
    table = tree.table("paths")
    hits = _paths(tree, call.touches, session) if table.count("path") or table.meta.get("vocabulary") else []
    may_edit = call.names & {"edit", "write", "notebookedit"} or (
        call.is_shell and (">" in call.command or " -i" in call.command)
    )
    if may_edit and session.jev_mode(tree) != "off" and tree.table("vocabulary").count("judged"):
        edited = [
            touch for touch in call.touches if touch.action == "write" and not (call.is_shell and touch.inside is None)
        ]
        if new := [touch for touch in edited if not session.get(session.own(f"judged {touch.path}"))][:8]:
            paths = "\n".join(touch.for_jev()["path"] for touch in new)
            for hit in _judged(tree, paths, session):
                hit.about, hit.subjects, hit.plain_fit = {"edited_path": paths}, [paths], False
                hits.append(hit)
            for touch in new:
                session.set(session.own(f"judged {touch.path}"), "1")
    return hits


def _paths(tree: "Tree", touches: "list[Touch]", session: "Session") -> list[Hit]:
    if not touches:
        return []
    from jit_context.match.paths import match_paths

    hits = match_paths(tree, "paths", touches)
    if tree.table("paths").meta.get("vocabulary"):
        from jit_context.match.vocabulary import match_keywords

        hits += match_paths(tree, "vocabulary", touches)
        for touch in touches:
            for hit in match_keywords(tree, touch.shown, lambda id: session.seen(tree, id)):
                hit.about, hit.subjects = touch.for_jev(), touch.forms
                hits.append(hit)
    return hits


def track_edits(call: "Call", session: "Session") -> None:
    """After a call has run, wake the entries with `after`, or put them back to sleep."""
    for dimension in ("tools", "replies"):
        for id in call.tree.listed(dimension, "after"):
            from jit_context.match.conditions import track

            track(call.tree.entry(id), call, session)
