"""Try a compiled pattern: by string search if it is simple, and on a regex engine only if its literals are there."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Pattern(TypedDict, total=False):
        text: str  # as its author wrote it
        words: list[str]  # a plain match: its words, unquoted
        regex: str  # otherwise: in Python's spelling
        needs: list[list[str]]  # every match contains one literal of each list, folded
        simple: list[list[str]]  # alternatives, each of literals with gaps between; "" leaves that end unanchored
        anchored: bool
        glob: bool
        exclude: bool


_lost = [0.0]  # seconds that this event has lost to time-outs


def fold(text: str) -> str:
    """Lose every difference that a case-blind pattern ignores, Turkish dotted and dotless i included."""
    return text.lower() if text.isascii() else text.casefold().replace("ı", "i").replace("\u0307", "")


def new_event() -> None:
    _lost[0] = 0.0


def could_match(pattern: "Pattern", text: str, by_words: bool = False) -> bool:
    """The text holds a regex's literals; or with `by_words`, their words, for text that may yet be rearranged."""
    folded = fold(text)
    if by_words:
        return all(any(all(word in folded for word in one.split()) for one in choice) for choice in pattern["needs"])
    return all(any(literal in folded for literal in choice) for choice in pattern["needs"])


def search(pattern: "Pattern", text: str, any_case: bool = False) -> bool:
    """Raises TimeoutError for a pattern that backtracks badly."""
    if "regex" not in pattern:
        return fold(pattern["text"]) in fold(text) if any_case else pattern["text"] in text
    if "simple" in pattern and not any_case:
        return any(has_pieces(pieces, text) for pieces in pattern["simple"])
    if not could_match(pattern, text):
        return False
    from jit_context.index.regex_search import run

    return run("(?i)" * any_case + pattern["regex"], text, _lost)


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
