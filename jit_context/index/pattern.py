"""Try a compiled pattern: by string search if it is simple, and on a regex engine only if its literals are there."""

from jit_context.index.regex_search import search_in_time
from jit_context.model.entry import Pattern as Pattern

APOSTROPHES = "'’ʼ"


def fold(text: str) -> str:
    """Lose every difference that a case-blind pattern ignores, Turkish i's and the kinds of apostrophe included."""
    if text.isascii():
        return text.lower()
    return _with_apostrophe("'", text.casefold().replace("ı", "i").replace("\u0307", ""))


def _with_apostrophe(wanted: str, text: str) -> str:
    for apostrophe in APOSTROPHES:
        text = text.replace(apostrophe, wanted)
    return text


def could_match(pattern: Pattern, text: str, by_words: bool = False) -> bool:
    """The text holds a regex's literals; or with `by_words`, their words, for text that may yet be rearranged."""
    folded = fold(text)
    if by_words:
        return all(any(all(word in folded for word in one.split()) for one in choice) for choice in pattern["needs"])
    return all(any(literal in folded for literal in choice) for choice in pattern["needs"])


def search(pattern: Pattern, text: str, any_case: bool = False) -> bool:
    """Raises TimeoutError for a pattern that backtracks badly."""
    if "any" in pattern:
        return any(search(one, text, any_case) for one in pattern["any"])
    if "apostrophe" in pattern:
        text = _with_apostrophe(pattern["apostrophe"], text)
    if "regex" not in pattern:
        return fold(pattern["text"]) in fold(text) if any_case else pattern["text"] in text
    if "simple" in pattern and any_case:
        return any(has_pieces([fold(piece) for piece in pieces], fold(text)) for pieces in pattern["simple"])
    if "simple" in pattern:
        return any(has_pieces(pieces, text) for pieces in pattern["simple"])
    if not could_match(pattern, text):
        return False
    flags = "(?i)" if any_case else ""
    return search_in_time(flags + pattern["regex"], text)


def first_found(patterns: list[Pattern], texts: list[str]) -> Pattern | None:
    """The first pattern that is in any of the texts."""
    return next((pattern for pattern in patterns if any(search(pattern, text) for text in texts)), None)


def describe(patterns: list[Pattern]) -> str:
    return ", ".join(dict.fromkeys(pattern["text"] for pattern in patterns))


def has_pieces(pieces: list[str], text: str) -> bool:
    if len(pieces) == 1:
        return text == pieces[0]
    first, *middle, last = pieces
    at, end = len(first), len(text) - len(last)
    if at > end or not text.startswith(first) or not text.endswith(last):
        return False
    for piece in middle:
        at = text.find(piece, at, end)
        if at < 0:
            return False
        at += len(piece)
    return True
