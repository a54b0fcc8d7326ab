"""Fit notices and entries into the context that a host takes with one event. What does not fit is listed."""

from jit_context.engine.excerpt import excerpt
from jit_context.engine.wording import clip, heading, size_of
from jit_context.model import held
from jit_context.model.event import Event
from jit_context.model.fit import MOST_SUGGESTIONS
from jit_context.model.hit import DELIVERED, LISTED, SUGGESTED, Hit
from jit_context.model.notices import AGENT
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict
from jit_context.system import printable

_GAP = "\n\n"
_NOTICE_BYTES = 2500
_LIST_BYTES = 2000  # kept for naming what does not fit
_LAST_LINE_BYTES = 80
_LINE_BYTES = 260  # the most that an entry usually takes in that list
_SUGGESTION_BYTES = 600
_LEAST_EXCERPT_BYTES = 3000
_LONGEST_ABOUT = 140
_SUGGESTIONS_HEAD = "[jit-context] These entries may fit. Read any that does:"
_LIST_HEAD = "[jit-context] These entries may also apply, and are not given here in full. Read any that you need:"


def fill_context(verdict: Verdict, hits: list[Hit], event: Event, session: Session) -> None:
    """The hits come best first."""
    most_bytes = event.abilities.context_bytes
    blocks = []
    if notices := verdict.notices.take(session, AGENT):
        blocks.append(clip("[jit-context] " + "\n".join(notices), _NOTICE_BYTES))
    room = most_bytes - sum(size_of(block + _GAP) for block in blocks)
    texts = {hit: f"{heading(hit)}\n{hit.body()}" for hit in hits if not hit.only_listed}
    sizes = {hit: size_of(text + _GAP) for hit, text in texts.items()}
    needs_list = len(texts) < len(hits) or verdict.left_out > 0 or sum(sizes.values()) > room

    too_long = {hit for hit, size in sizes.items() if size > most_bytes - _LAST_LINE_BYTES}

    listed: list[Hit] = []
    for place, hit in enumerate(hits):
        # The list gives way to the first entry, or a long one could never be delivered.
        others = len(listed) + len(hits) - place - 1 + verdict.left_out
        list_bytes = _room_for_list(others) if blocks else _LAST_LINE_BYTES
        if hit in too_long:
            later = [sizes[other] for other in hits[place + 1 :] if other in sizes]
            excerpt_bytes = _room_for_excerpt(room - _room_for_list(others) - _SUGGESTION_BYTES, later)
            if excerpt_bytes >= _LEAST_EXCERPT_BYTES:
                given = session.sections_given(hit.entry) if hit.is_once else []
                texts[hit], hit.sections = excerpt(hit, event, given, excerpt_bytes - len(_GAP))
                sizes[hit] = size_of(texts[hit] + _GAP)
                list_bytes = 0  # which has been allowed for
        if hit in texts and sizes[hit] <= (room - list_bytes if needs_list else room):
            blocks.append(texts[hit])
            room -= sizes[hit]
            hit.size = size_of(texts[hit])
            hit.settle(DELIVERED)
        else:
            hit.sections = []
            hit.settle(LISTED)
            listed.append(hit)
    if listed or verdict.left_out:
        blocks.append(_list(listed, verdict.left_out, room))
    verdict.context = _GAP.join(blocks)


def _room_for_list(entries: int) -> int:
    if not entries:
        return 0
    return min(_LIST_BYTES, len(_LIST_HEAD) + _LAST_LINE_BYTES + entries * _LINE_BYTES)


def _room_for_excerpt(room: int, later_sizes: list[int]) -> int:
    """A long entry leaves up to half of the room to the short ones that come after it."""
    left_to_others = 0
    for size in later_sizes:
        if left_to_others + size <= min(room // 2, room - _LEAST_EXCERPT_BYTES):
            left_to_others += size
    return room - left_to_others


def _list(hits: list[Hit], left_out: int, room: int) -> str:
    lines = []
    room -= len(_LIST_HEAD) + _LAST_LINE_BYTES
    for hit in hits:
        share = room // len(hits) - 60  # which is about the length of a path
        about = clip(hit.entry.description or hit.entry.title, max(60, min(200, share)))
        line = printable(f"- {hit.body_path}: {about}" if about else f"- {hit.body_path}")
        if size_of(line) < room:
            lines.append(line)
            room -= size_of(line + "\n")
            hit.has_line = True
        else:
            left_out += 1
    if not lines:
        return f"[jit-context] {left_out} more entries apply, but did not fit."
    if left_out:
        lines.append(f"- and {left_out} more")
    return "\n".join([_LIST_HEAD, *lines])


def add_suggestions(verdict: Verdict, hits: list[Hit], most_bytes: int) -> None:
    """They come after all else, in the room that is left. One that is left out may be suggested another time."""
    text = f"{verdict.context}\n\n{_SUGGESTIONS_HEAD}" if verdict.context else _SUGGESTIONS_HEAD
    for place, hit in enumerate(sorted(hits, key=lambda hit: -hit.fit)):
        line = printable(f"- {hit.body_path}: {_about(hit)}")
        if place < MOST_SUGGESTIONS and size_of(f"{text}\n{line}") <= most_bytes:
            verdict.context = text = f"{text}\n{line}"
            hit.size = size_of(line)
            hit.settle(SUGGESTED)
        else:
            hit.hold(held.NO_ROOM_TO_SUGGEST)


def _about(hit: Hit) -> str:
    """A title that only repeats the file's name is left out."""
    entry = hit.entry
    is_file_name = f"/{entry.title.lower().replace(' ', '-')}.md" in entry.file
    if entry.title and entry.description and not is_file_name:
        return clip(f"{entry.title.rstrip('.')}. {entry.description}", _LONGEST_ABOUT)
    return clip(entry.description or entry.title or ", ".join(entry.keywords), _LONGEST_ABOUT)
