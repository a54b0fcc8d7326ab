"""The vocabulary and path entries that a prompt or a touched file fires."""

from jit_context.match.fitting import fitting, for_edited_paths
from jit_context.match.keywords import match_keywords
from jit_context.match.mentioned import mentioned_paths
from jit_context.match.paths import match_paths
from jit_context.match.search import Search
from jit_context.match.touch import Touch
from jit_context.model import limits
from jit_context.model.call import READS, WRITES
from jit_context.model.hit import Hit


def on_prompt(search: Search) -> list[Hit]:
    event = search.event
    hits = []
    if "prompt" in event.parts:
        hits = _by_words(search)
        about = {"request": event.text}
        for hit in hits:
            hit.about = about
    if "path" in event.parts and (event.agent or "@" in event.text):
        hits += on_paths(search, [Touch(search.tree, path, event.home, READS) for path in mentioned_paths(event)])
    return hits


def _by_words(search: Search) -> list[Hit]:
    if not search.tree.table("vocabulary").count("entry"):
        return []
    text = _searched_text(search)
    fired = match_keywords(search, text)
    return fired + fitting(search, text, fired)


def _searched_text(search: Search) -> str:
    text = search.event.text
    if len(text) <= limits.PROMPT.most:
        return text
    search.verdict.tell_user(limits.PROMPT.notice())
    half = limits.PROMPT.most // 2
    return f"{text[:half]} … {text[-half:]}"


def on_edits(search: Search, touches: list[Touch]) -> list[Hit]:
    """Entries with only a description, for the paths that have not been edited before."""
    session = search.session
    new_paths = []
    for touch in touches:
        is_stray_redirect = touch.run is not None and touch.inside is None
        key = session.own(f"judged {search.tree.prefix} {touch.path}")
        if touch.action == WRITES and not is_stray_redirect and session.first_time(key):
            new_paths.append(touch.for_jev()["path"])
    if not new_paths:
        return []
    paths = "\n".join(new_paths)
    hits = for_edited_paths(search, paths)
    about = {"edited_path": paths}
    for hit in hits:
        hit.about = about
        hit.subjects = [paths]
    return hits


def on_paths(search: Search, touches: list[Touch]) -> list[Hit]:
    if not touches:
        return []
    hits = match_paths(search, "paths", touches)
    if search.tree.table("paths").meta.get("vocabulary"):
        hits += match_paths(search, "vocabulary", touches)
        for touch in touches:
            for hit in match_keywords(search, touch.shown):
                hit.about = touch.for_jev()
                hit.subjects = touch.forms
                hit.files = [touch.path]
                hits.append(hit)
    return hits
