"""Run all the patterns over a text."""

from jit_context.secrets import REDACTED, named, shapes
from jit_context.secrets.found import POSSIBLE, SURE, Found, Haystack, joined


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
