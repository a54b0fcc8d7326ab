"""Fit notices and entries into the context that a host takes with one event. What does not fit is listed."""

from jit_context.engine.wording import clip, heading, size_of
from jit_context.model.hit import LISTED, NAMED
from jit_context.system import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.model.hit import Hit
    from jit_context.model.verdict import Verdict

_GAP = "\n\n"
_NOTICE_BYTES = 2500
_LIST_BYTES = 2000  # kept for naming what does not fit
_LAST_LINE_BYTES = 80
_LIST_HEAD = "[jit-context] These entries may also apply, and are not given here in full. Read any that you need:"


def fill_context(verdict: "Verdict", hits: "list[Hit]", most_bytes: int) -> None:
    """The hits come best first."""
    blocks = []
    if verdict.for_agent:
        blocks.append(clip("[jit-context] " + "\n".join(verdict.for_agent), _NOTICE_BYTES))
    room = most_bytes - sum(size_of(block + _GAP) for block in blocks)
    texts = {hit: f"{heading(hit)}\n{hit.body()}" for hit in hits if not hit.only_listed}
    sizes = {hit: size_of(text + _GAP) for hit, text in texts.items()}
    needs_list = len(texts) < len(hits) or verdict.left_out > 0 or sum(sizes.values()) > room

    listed = []
    for hit in hits:
        # The list gives way to the first entry, or a long one could never be delivered.
        list_bytes = _LIST_BYTES if blocks else _LAST_LINE_BYTES
        if hit in texts and sizes[hit] <= (room - list_bytes if needs_list else room):
            blocks.append(texts[hit])
            room -= sizes[hit]
            hit.size = size_of(texts[hit])
        else:
            is_too_long = hit in texts and sizes[hit] > most_bytes - _LAST_LINE_BYTES
            hit.outcome = NAMED if is_too_long else LISTED
            listed.append(hit)
    if listed or verdict.left_out:
        blocks.append(_list(listed, verdict.left_out, room))
    verdict.context = _GAP.join(blocks)


def _list(hits: "list[Hit]", left_out: int, room: int) -> str:
    lines = []
    room -= len(_LIST_HEAD) + _LAST_LINE_BYTES
    for hit in hits:
        share = room // len(hits) - 60  # which is about the length of a path
        about = clip(hit.entry.description or hit.entry.title, max(60, min(200, share)))
        line = printable(f"- {hit.path}: {about}" if about else f"- {hit.path}")
        if size_of(line) < room:
            lines.append(line)
            room -= size_of(line + "\n")
        else:
            hit.outcome = LISTED  # even a long one has not been named yet
            left_out += 1
    if not lines:
        return f"[jit-context] {left_out} more entries apply, but did not fit."
    if left_out:
        lines.append(f"- and {left_out} more")
    return "\n".join([_LIST_HEAD, *lines])
