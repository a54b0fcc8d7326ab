"""The entries that a prompt fires: by its words, and by the paths that it mentions."""

from jit_context.index.passages import start_and_end
from jit_context.match import knowledge
from jit_context.match.context import Context
from jit_context.match.fitting import with_fitting
from jit_context.match.keywords import match_in_prompt
from jit_context.match.mentioned import mentioned_paths
from jit_context.match.prompt_text import own_words
from jit_context.match.subject import Subject
from jit_context.match.touch import touch_at
from jit_context.model import limits
from jit_context.model.call import READS
from jit_context.model.hit import Hit


def by_words(context: Context) -> list[Hit]:
    """Return the vocabulary entries that the person's own words fire, by a keyword or by their fit."""
    request = own_words(context.event.text)
    if not (request and context.tree.table("vocabulary").count("entry")):
        return []
    text = _searched_text(request, context)
    by_keyword, weak = match_in_prompt(context, text)
    hits = with_fitting(context, text, by_keyword, weak)
    about = {"request": request}
    for hit in hits:
        hit.about = about
    return knowledge.with_conditions(hits, Subject([request]), context)


def by_paths(context: Context) -> list[Hit]:
    """Return the entries for the paths that the person names in a prompt."""
    event = context.event
    touches = [touch_at(context.tree, path, event.home, READS) for path in mentioned_paths(event)]
    return knowledge.on_paths(context, touches)


def _searched_text(text: str, context: Context) -> str:
    if len(text) > limits.PROMPT.most:
        context.notices.add(limits.PROMPT.notice())
    return start_and_end(text, limits.PROMPT.most)
