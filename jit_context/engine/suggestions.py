"""Name the few entries that may fit, a line each. A wrong one costs little, and the agent is a good judge."""

from jit_context.engine.wording import clip, size_of
from jit_context.model import held
from jit_context.model.fit import MOST_SUGGESTIONS
from jit_context.model.hit import HELD, Hit
from jit_context.model.verdict import Verdict
from jit_context.system import printable

_HEAD = "[jit-context] These entries may fit. Read any that does:"
_LONGEST_ABOUT = 140


def add_suggestions(verdict: Verdict, hits: list[Hit], most_bytes: int) -> None:
    """After all else, in the room that is left. One that is left out may be suggested another time."""
    text = f"{verdict.context}\n\n{_HEAD}" if verdict.context else _HEAD
    for place, hit in enumerate(sorted(hits, key=lambda hit: -hit.fit)):
        line = printable(f"- {hit.path}: {_about(hit)}")
        if place < MOST_SUGGESTIONS and size_of(f"{text}\n{line}") <= most_bytes:
            verdict.context = text = f"{text}\n{line}"
            hit.size = size_of(line)
        else:
            hit.hold(held.NO_ROOM_TO_SUGGEST)
            hit.outcome = HELD


def _about(hit: Hit) -> str:
    """A title that only repeats the file's name is left out."""
    entry = hit.entry
    is_file_name = f"/{entry.title.lower().replace(' ', '-')}.md" in entry.file
    if entry.title and entry.description and not is_file_name:
        return clip(f"{entry.title.rstrip('.')}. {entry.description}", _LONGEST_ABOUT)
    return clip(entry.description or entry.title or ", ".join(entry.keywords), _LONGEST_ABOUT)
