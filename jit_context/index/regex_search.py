"""Run a regex with a time-out: on the interpreter's own engine under an alarm, or else on the `regex` library."""

import sys
import time

from jit_context import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SEARCH_SECONDS = 0.25
EVENT_SECONDS = 2.0  # once searches have lost this long to time-outs, each further one gets a hundredth of its time
_LONGEST_UNDER_ALARM = 20_000  # the built-in engine looks at signals too seldom on longer text
_compiled: "dict[str, Any]" = {}


def run(source: str, text: str, lost: list[float]) -> bool:
    seconds = SEARCH_SECONDS + len(text) / 2e6
    started = time.monotonic()
    try:
        return _search(source, text, seconds if lost[0] < EVENT_SECONDS else seconds / 100)
    except TimeoutError:
        lost[0] += time.monotonic() - started
        raise


def _search(source: str, text: str, seconds: float) -> bool:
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
