"""Find the secrets in a text, and put something else in their place."""

from jit_context.secrets import MASK_TEXT, REDACTED, named, shapes
from jit_context.secrets.found import POSSIBLE, SURE, Found, Haystack, joined

_SHORTEST_MASKED_ANYWHERE = 8


def find_secrets(text: str, least: int = SURE) -> list[Found]:
    """Give the secrets in the order of the text. Those that overlap are joined into one."""
    haystack = Haystack(text)
    found = [
        *named.after_names(haystack, least),  # first, because a name says more than a kind
        *shapes.tokens(haystack),
        *shapes.private_keys(haystack),
        *shapes.in_urls(haystack),
        *named.after_options(haystack),
    ]
    return joined([one for one in found if one.certainty >= least])


def redacted(text: str) -> str:
    """Take out all that could be a secret, for a text that is sent away or stored."""
    pieces = []
    at = 0
    for found in find_secrets(text, POSSIBLE):
        pieces += [text[at : found.start], REDACTED]
        at = found.end
    return "".join(pieces) + text[at:]


def masks_for(text: str, found: list[Found]) -> dict[str, str]:
    """Give the texts to replace, the longest first, each with its replacement.

    A host's output may be several strings, so masks are texts and not places. A short value could also be a part of
    some innocent word, so it is masked only between the characters that it was found between.
    """
    masks = {}
    for one in joined(found):
        value = text[one.start : one.end]
        before = after = ""
        if len(value) < _SHORTEST_MASKED_ANYWHERE:
            before = text[one.start - 1 : one.start].strip("\n")
            after = text[one.end : one.end + 1].strip("\r\n")
        masks[before + value + after] = before + MASK_TEXT + after
    return dict(sorted(masks.items(), key=lambda mask: -len(mask[0])))


def apply_masks(text: str, masks: dict[str, str]) -> str:
    for value, replacement in masks.items():
        text = text.replace(value, replacement)
    return text
