"""Fit notices and entries into the context that a host takes with one event. The most specific go first."""

from jit_context.engine.wording import clip, heading, size_of
from jit_context.match.touch import deciding_pattern
from jit_context.model import held
from jit_context.model.entry import precedence
from jit_context.model.event import PROMPT, Event
from jit_context.model.fit import MOST_SUGGESTIONS
from jit_context.model.hit import ALWAYS, DELIVERED, LISTED, SUGGESTED, Hit
from jit_context.model.session import Session
from jit_context.model.verdict import AGENT, Verdict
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

# A prompt is about its words, and a call is about its files.
_ON_PROMPT = ("vocabulary", "paths", "tools", "replies")
_ON_CALL = ("tools", "replies", "paths", "vocabulary")
_NOTHING_NAMED = (0, 0)
_SPECIFIC, _ALWAYS, _CATCH_ALL = range(3)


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
                from jit_context.engine.excerpt import excerpt  # which only a long entry needs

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


def most_specific_first(hits: list[Hit], event: Event) -> list[Hit]:
    """Hits that are tied keep their order."""
    if len(hits) < 2:
        return hits
    dimensions = _ON_PROMPT if event.kind == PROMPT else _ON_CALL

    def place(hit: Hit) -> tuple[object, ...]:
        names, letters = _specificity(hit)
        layer = precedence(hit.entry.file)
        return _breadth(hit), layer, not hit.sure, dimensions.index(hit.entry.dimension), -names, -letters

    return sorted(hits, key=place)


def is_catch_all(hit: Hit) -> bool:
    """It fired on a pattern that names nothing, such as `**/*`."""
    return _is_by_pattern(hit) and _specificity(hit) == _NOTHING_NAMED


def _breadth(hit: Hit) -> int:
    if hit.entry.always and hit.why == ALWAYS:
        return _ALWAYS
    return _CATCH_ALL if is_catch_all(hit) else _SPECIFIC


def _is_by_pattern(hit: Hit) -> bool:
    is_knowledge = hit.entry.dimension in ("paths", "vocabulary")
    return is_knowledge and bool(hit.files) and any(pattern["text"] == hit.why for pattern in hit.entry.paths)


def _specificity(hit: Hit) -> tuple[int, int]:
    """The most specific of its patterns that the path fits is measured. A nested tree's own folder counts too."""
    if not _is_by_pattern(hit):
        return _NOTHING_NAMED
    others = [glob for glob in (*hit.entry.paths, *hit.entry.within) if "glob" in glob and glob["text"] != hit.why]
    texts = [hit.why]
    for glob in others:
        try:
            if deciding_pattern([glob], hit.path_forms):
                texts.append(glob["text"])
        except TimeoutError:
            break  # only the order is at stake
    folder = hit.tree.prefix if hit.tree.base != hit.tree.project else ""
    return max(specificity_of(folder + text) for text in texts)


def specificity_of(pattern: str) -> tuple[int, int]:
    """How many whole names a glob or a regex spells out, and how many letters: (1, 5) for `src/*.ts`."""
    for brackets, divider in (("{}", ","), ("()", "|")):
        pattern = _with_shortest_choices(pattern, brackets, divider)
    names = letters = 0
    for part in min(pattern.split("|"), key=len).split("/"):
        spelt = sum(char.isalnum() for char in part)
        letters += spelt
        is_whole_name = not (any(wildcard in part for wildcard in "*?+") or part.startswith("\\."))
        if spelt and is_whole_name:
            names += 1
    return names, letters


def _with_shortest_choices(pattern: str, brackets: str, divider: str) -> str:
    """`*.{ts,tsx}` says no more than `*.ts` does."""
    opening, closing = brackets[0], brackets[1]
    while opening in pattern:
        before, _, rest = pattern.rpartition(opening)
        choices, _, after = rest.partition(closing)
        pattern = before + min(choices.split(divider), key=len) + after
    return pattern
