"""How a hit is put to the agent."""

from jit_context.model.entry import ASK, BLOCK, REASON_BYTES
from jit_context.model.hit import ASKED, REFUSED, SENT_BACK, Hit
from jit_context.system import printable

MOST_NAMED = 8  # files, in one notice
_LEAST_WORTH_GIVING = 100  # bytes of a rule's text
_LONGEST_TITLE = 120
_LONGEST_TRIGGER = 80
# Ranges of control characters, and of those that change the direction of text.
_CONTROLS = (("\x00", "\x1f"), ("\x7f", "\x9f"), ("\u202a", "\u202e"), ("\u2066", "\u2069"))
_PAUSE_HEAD = (
    "[jit-context] This call has not run yet. Nothing is wrong with it, but the project has instructions for it. "
    "Read them, then make the call again, changed if they ask for that."
)
_HEAD_AFTER_REFUSAL = "[jit-context] The project also has these instructions for such a call:"
_VERBS = {REFUSED: "Refused: ", ASKED: "Needs the user's approval: ", SENT_BACK: "Before you finish: "}


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def clip(text: str, most_bytes: int) -> str:
    if size_of(text) <= most_bytes:
        return text
    return text.encode(errors="replace")[: most_bytes - size_of("…")].decode(errors="ignore") + "…"


def title(hit: Hit) -> str:
    file_name = hit.entry.file.rpartition("/")[2]
    return clip(hit.entry.title or file_name[: -len(".md")], _LONGEST_TITLE)


def heading(hit: Hit, verb: str = "") -> str:
    why = hit.why if size_of(hit.why) <= _LONGEST_TRIGGER else "its pattern"  # of which a part would only confuse
    place = hit.path if hit.body_path == hit.path else f"{hit.path}, from {hit.body_path}"
    return printable(f"[jit-context] {verb}{title(hit)} ({place}, fired on: {why})")


def reason(hits: list[Hit]) -> str:
    """Every rule gets its heading. Their texts share the room that is left."""
    headings = [heading(hit, _VERBS[ASKED if hit.action == ASK else hit.outcome]) for hit in hits]
    room = REASON_BYTES - sum(size_of(f"{one}\n\n\n") for one in headings)
    blocks = []
    for hit, its_heading in zip(hits, headings, strict=True):
        text = clip(_explanation(hit), room) if room > _LEAST_WORTH_GIVING else ""
        room -= size_of(text)
        block = f"{its_heading}\n{text}".rstrip()
        hit.size = size_of(block)
        blocks.append(block)
    return "\n\n".join(blocks)


def pause(hits: list[Hit], refusal: str) -> tuple[str, list[Hit]]:
    """The text of the entries that a call must wait for, and those that it holds. It follows any `refusal`."""
    blocks = [_HEAD_AFTER_REFUSAL if refusal else _PAUSE_HEAD]
    given: list[Hit] = []
    room = REASON_BYTES - size_of(refusal + _PAUSE_HEAD)
    for hit in hits:
        block = _without_controls(f"{heading(hit)}\n{hit.body()}")
        if size_of(block) > room and not (given or refusal):
            ending = printable(f"[jit-context] Read the rest in {hit.body_path}.")
            block = f"{clip(block, room - size_of(ending))}\n{ending}"
        elif size_of(block) > room:
            continue
        blocks.append(block)
        given.append(hit)
        hit.size = size_of(block)
        room -= size_of(f"{block}\n\n")
    return "\n\n".join(blocks) if given else "", given


def named(label: str, files: list[str]) -> str:
    """Some files of the tree with this label, for a notice."""
    text = ", ".join(label + file for file in files[:MOST_NAMED])
    return f"{text} and {len(files) - MOST_NAMED} more" if len(files) > MOST_NAMED else text


def _explanation(hit: Hit) -> str:
    lines = [hit.detail]
    if hit.is_once and hit.entry.can_refuse and hit.action == BLOCK:
        lines.append("Read this, then make the call again.")
    if hit.action == ASK and hit.outcome == REFUSED:
        lines.append("This host cannot ask. Tell the user: if they run `jit allow` in a terminal, make the call again.")
    lines.append(hit.body() or "")
    return _without_controls("\n".join(line for line in lines if line))


def _without_controls(text: str) -> str:
    """The host shows a reason in the user's terminal, where these could hide or reorder what is being approved."""
    if text.replace("\n", "").isprintable():
        return text
    controls = [char for char in set(text) - {"\t", "\n"} if any(low <= char <= high for low, high in _CONTROLS)]
    return text.translate({ord(char): printable(char) for char in controls})
