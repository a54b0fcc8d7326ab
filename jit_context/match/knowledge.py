"""The vocabulary and path entries that a prompt or a touched file fires."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hook.session import Session
    from jit_context.index.tree import Tree
    from jit_context.match.paths import Touch
    from jit_context.model.event import Event
    from jit_context.model.hit import Hit

_PROMPT_END = 1_000_000
_MOST_EDITED_PATHS = 20


def on_prompt(tree: "Tree", event: "Event", session: "Session", parts: tuple[str, ...]) -> "list[Hit]":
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

        hits += on_paths(tree, mentioned_paths(tree, event.text, event.cwd), session)
    return hits


def _judged(tree: "Tree", text: str, session: "Session") -> "list[Hit]":
    if not tree.table("vocabulary").count("judged"):
        return []
    from jit_context.match.judged import shortlist

    return shortlist(tree, text, lambda id: session.seen(tree, id), everything=session.jev_mode(tree) != "off")


def on_edits(tree: "Tree", touches: "list[Touch]", session: "Session") -> "list[Hit]":
    """Judged entries, for the paths that have not been edited before."""
    edited = [touch for touch in touches if touch.action == "write" and not (touch.run and touch.inside is None)]
    new = [touch for touch in edited[:_MOST_EDITED_PATHS] if session.first_time(session.own(f"judged {touch.path}"))]
    paths = "\n".join(touch.for_jev()["path"] for touch in new)
    hits, about = _judged(tree, paths, session) if new else [], {"edited_path": paths}
    for hit in hits:
        hit.about, hit.subjects, hit.plain_fit = about, [paths], False
    return hits


def on_paths(tree: "Tree", touches: "list[Touch]", session: "Session") -> "list[Hit]":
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
