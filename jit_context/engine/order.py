"""Which entry goes first when not all may fit? The one whose trigger says most about this event."""

from jit_context.match.touch import deciding_pattern
from jit_context.model.entry import precedence
from jit_context.model.event import PROMPT, Event
from jit_context.model.hit import ALWAYS, Hit

# A prompt is about its words, and a call is about its files.
_ON_PROMPT = ("vocabulary", "paths", "tools", "replies")
_ON_CALL = ("tools", "replies", "paths", "vocabulary")
_NOTHING_NAMED = (0, 0)
_SPECIFIC, _ALWAYS, _CATCH_ALL = range(3)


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
