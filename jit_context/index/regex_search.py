"""Run a regex under a time limit. A pattern meets the same engine in the hook, in a trial and in the API.

That engine is Python's own. The `regex` library serves only where that cannot: for a pattern that it rejects, and on
Windows, which has no timer to stop it.
"""

import sys

from jit_context import system
from jit_context.hints import Any
from jit_context.model import limits

_CHARACTERS_A_SECOND = 2_000_000  # a long text is given more time
_LONGEST_UNDER_TIMER = 100_000  # the engine looks at signals too seldom on longer text
_MOST_KEPT = 2000
_compiled: dict[str, Any] = {}

# Exits 0 for a match and 3 for none. The timer's signal ends it.
_CHILD = """
import json, re, signal, sys
source, text, seconds = json.load(sys.stdin)
pattern = re.compile(source)
signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
sys.exit(0 if pattern.search(text) else 3)
"""


def search_in_time(source: str, text: str) -> bool:
    """Raises TimeoutError. What counts is processor time, so a busy machine causes none."""
    seconds = limits.PATTERN_TIME.most / 1000 + len(text) / _CHARACTERS_A_SECOND
    if not text.isascii():
        source = _with_marks(source, text)
    pattern = None if system.WINDOWS else _compile(source)
    if pattern is None:
        system.load_libraries()
        import regex

        return regex.search(source, text, timeout=seconds) is not None
    if len(text) <= _LONGEST_UNDER_TIMER:
        try:
            return _search_under_timer(pattern, text, seconds)
        except ValueError:
            pass  # only the main thread can be given a signal
    return _search_in_child(source, text, seconds)


def _with_marks(source: str, text: str) -> str:
    from jit_context.index import marks

    if not marks.matter(source, text):
        return source
    key = f"{sys.hexversion} {source}"
    return str(system.cached(f"marks-{system.digest(source)}", key, lambda: marks.write_into(source)))


def _search_under_timer(pattern: Any, text: str, seconds: float) -> bool:
    signal = _signals()
    handler = signal.signal(signal.SIGVTALRM, _time_is_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return pattern.search(text) is not None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler or signal.SIG_DFL)


def _signals() -> Any:
    """`signal` imports `enum`, so its built-in half is used if that is as we know it."""
    built_in = sys.modules.get("_signal")
    if all(hasattr(built_in, name) for name in ("signal", "setitimer", "SIGVTALRM", "ITIMER_VIRTUAL", "SIG_DFL")):
        return built_in
    import signal

    return signal


def _time_is_up(*_: object) -> None:
    raise TimeoutError


def _search_in_child(source: str, text: str, seconds: float) -> bool:
    import subprocess

    job = system.to_json([source, text, seconds]).encode()
    status = subprocess.run([sys.executable, "-I", "-S", "-c", _CHILD], input=job, capture_output=True).returncode
    if status not in (0, 3):
        raise TimeoutError
    return status == 0


def _compile(source: str) -> Any:
    """None for a pattern that the engine rejects, such as a look-behind of varying width."""
    if source not in _compiled:
        if len(_compiled) >= _MOST_KEPT:
            _compiled.clear()
        _compiled[source] = _from_stored_program(source) or _compile_with_re(source)
    return _compiled[source]


def _compile_with_re(source: str) -> Any:
    import re

    try:
        return re.compile(source)
    except re.error:
        return None


def _from_stored_program(source: str) -> Any:
    """Importing `re` takes as long as starting Python, but its engine is built in. So the hook keeps what it compiles.

    This goes through private interfaces. If anything about them fails, the answer is None, and `re` is used.
    """
    if not sys.flags.no_site:
        return None  # this is not the hook, and has time for `re`
    try:
        import _sre  # type: ignore[import-not-found]

        name, key = f"pattern-{system.digest(source)}", f"{sys.hexversion} {source}"
        flags, program = system.cached(name, key, lambda: _make_program(source))
        return _sre.compile(source, flags, program, 0, {}, (None,))
    except Exception:
        return None


def _make_program(source: str) -> tuple[int, list[int]]:
    import re

    private: Any = re
    parsed = private._parser.parse(source)
    return int(parsed.state.flags), [int(code) for code in private._compiler._code(parsed, 0)]
