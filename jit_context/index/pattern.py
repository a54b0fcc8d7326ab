"""Run a compiled pattern on the cheapest engine that can.

In order: the literals that every match must contain, plain string search, the interpreter's own regex engine under
an alarm, and the `regex` library where there is no alarm to be had.
"""

import sys
import time

from jit_context import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypedDict

    class Pattern(TypedDict, total=False):
        text: str  # as its author wrote it
        words: list[str]  # a plain match: its words, unquoted
        regex: str  # otherwise: in Python's spelling
        needs: list[list[str]]  # every match contains one literal of each list, folded
        simple: list[list[str]]  # alternatives, each of literals with gaps between; "" leaves that end unanchored
        anchored: bool
        glob: bool
        exclude: bool


SEARCH_SECONDS = 0.25
EVENT_SECONDS = 2.0  # once searches have lost this long to time-outs, each further one gets a hundredth of its time
_LONGEST_UNDER_ALARM = 20_000  # the built-in engine looks at signals too seldom on longer text
_compiled: "dict[str, Any]" = {}
_lost = [0.0]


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
    seconds = SEARCH_SECONDS + len(text) / 2e6
    started = time.monotonic()
    try:
        source = "(?i)" + pattern["regex"] if any_case else pattern["regex"]
        return _run(source, text, seconds if _lost[0] < EVENT_SECONDS else seconds / 100)
    except TimeoutError:
        _lost[0] += time.monotonic() - started
        raise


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


def _run(source: str, text: str, seconds: float) -> bool:
    if sys.platform != "win32" and system.owns_process and len(text) <= _LONGEST_UNDER_ALARM:
        if source not in _compiled:
            _compiled[source] = _compile_built_in(source)
        if _compiled[source]:
            import _signal as signal  # type: ignore[import-not-found]

            signal.signal(signal.SIGVTALRM, _time_is_up)
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)  # processor time, so a busy machine is no time-out
            try:
                return _compiled[source].search(text) is not None
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    system.load_libraries()
    import regex

    return regex.search(source, text, timeout=seconds) is not None


def _time_is_up(*_: object) -> None:
    raise TimeoutError


def _compile_built_in(source: str) -> "Any":
    """Importing `re` takes as long as starting Python, but its engine is built in. So keep what it compiles."""
    import _sre as engine  # type: ignore[import-not-found]

    program = system.cached(f"pattern-{system.digest(source)}", f"{sys.hexversion} {source}", lambda: _program(source))
    return program and engine.compile(source, program[0], program[1], 0, {}, (None,))


def _program(source: str) -> tuple[int, list[int]] | None:
    import re

    private: Any = re
    try:
        parsed = private._parser.parse(source)
        return int(parsed.state.flags), [int(code) for code in private._compiler._code(parsed, 0)]
    except (re.error, AttributeError):  # a look-behind of varying width, or a Python whose `re` is laid out anew
        return None
