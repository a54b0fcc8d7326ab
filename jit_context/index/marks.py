"""Count combining marks as part of a word, which Python's `re` does not.

A mark is the accent of a decomposed é, or a vowel sign in Hindi. The list of them is long, so it is written into a
regex only for a text that holds one.
"""

import re
import unicodedata

_WORD_ESCAPES = (r"\w", r"\W", r"\b", r"\B")
_LAST_SCRIPT = 0x1EFFF  # beyond it, the only marks are variation selectors


def _is_mark(char: str) -> bool:
    """Variation selectors are marks too, but follow an emoji more often than a letter."""
    return unicodedata.category(char) in ("Mn", "Mc") and not "\ufe00" <= char <= "\ufe0f"


def matter(source: str, text: str) -> bool:
    return any(escape in source for escape in _WORD_ESCAPES) and any(map(_is_mark, set(text)))


def _as_ranges() -> str:
    ranges: list[list[str]] = []
    for char in filter(_is_mark, map(chr, range(_LAST_SCRIPT + 1))):
        if ranges and ord(ranges[-1][1]) + 1 == ord(char):
            ranges[-1][1] = char
        else:
            ranges.append([char, char])
    return "".join(f"{first}-{last}" for first, last in ranges)


def write_into(source: str) -> str:
    """`source` is as the compiler spells a regex, with each bracket that stands for itself escaped."""
    marks = _as_ranges()
    word = rf"[\w{marks}]"
    boundary = f"(?:(?<={word})(?!{word})|(?<!{word})(?={word}))"
    alone = {r"\w": word, r"\W": rf"[^\w{marks}]", r"\b": boundary, r"\B": f"(?!{boundary})"}

    def respell(found: re.Match[str]) -> str:
        token = found[0]
        if not token.startswith("["):
            return alone.get(token, token)
        escapes = re.findall(r"\\.", token)
        if r"\w" in escapes:
            return f"{token[:-1]}{marks}]"
        if r"\W" in escapes:
            return f"(?:{token}|[{marks}])" if token.startswith("[^") else f"(?:(?![{marks}]){token})"
        return token

    return re.sub(r"\[(?:\\.|[^\]\\])*\]|\\.", respell, source, flags=re.S)
