"""What takes a secret's place in a call's output."""

from jit_context.secrets import MASK_TEXT
from jit_context.secrets.found import Found, joined

_SHORTEST_MASKED_ANYWHERE = 8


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
