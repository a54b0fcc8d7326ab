"""Which entries does an event fire? Each kind of event loads only the matchers that it needs."""

from jit_context.model.hit import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hook.session import Session
    from jit_context.index.tree import Tree
    from jit_context.match.call import Call
    from jit_context.model.event import Event

PARTS = ("prompt", "path", "tool")
_MOST_ALWAYS = 200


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
        from jit_context.match.knowledge import on_prompt

        hits += on_prompt(tree, event, session, parts)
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


def _touched(tree: "Tree", call: "Call", session: "Session") -> list[Hit]:
    table = tree.table("paths")
    by_path = (table.count("path") or table.meta.get("vocabulary")) and call.touches
    may_edit = call.names & {"edit", "write", "notebookedit"} or ">" in call.command or " -i" in call.command
    by_jev = may_edit and session.jev_mode(tree) != "off" and tree.table("vocabulary").count("judged")
    if not (by_path or by_jev):
        return []
    from jit_context.match.knowledge import on_edits, on_paths

    return on_paths(tree, call.touches, session) + (on_edits(tree, call.touches, session) if by_jev else [])


def track_edits(call: "Call", session: "Session") -> None:
    """After a call has run, wake the entries with `after`, or put them back to sleep."""
    for dimension in ("tools", "replies"):
        for id in call.tree.listed(dimension, "after"):
            from jit_context.match.conditions import track

            track(call.tree.entry(id), call, session)
