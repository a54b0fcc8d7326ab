"""Turn hits into one verdict, and word it for the agent. The strictest wins, and every refusing rule is named."""

from jit_context.model.entry import CONTEXT_BYTES, precedence
from jit_context.system import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.engine import Verdict
    from jit_context.model.event import Event
    from jit_context.model.hit import Hit

_REASON_BYTES = 24_000
_LIST_BYTES = 2000  # kept for naming what does not fit
_NOTICE_BYTES = 2500
_LAST_LINE_BYTES = 80
_LIST_HEAD = "[jit-context] These entries may also apply, and are not given here in full. Read any that you need:"


def decide(verdict: "Verdict", event: "Event", left_out: int = 0) -> None:
    for hit in verdict.hits:
        if not hit.held and hit.action == "remind" and hit.body() is None:
            hit.held = "its file is gone"  # since an index that is still being rebuilt was made
    live = sorted((hit for hit in verdict.hits if not hit.held), key=_rank)
    groups: set[str] = set()
    for hit in live:
        if hit.entry.group in groups and hit.action == "remind":
            hit.held = f"another entry of the group {hit.entry.group} won"
        elif hit.entry.group and not hit.shadow:
            groups.add(hit.entry.group)
    for hit in verdict.hits:
        hit.outcome = "held" if hit.held else _outcome(hit, event)
    acting = [hit for hit in live if not (hit.held or hit.shadow)]
    refusing = [hit for outcome in ("refused", "asked", "sent back") for hit in acting if hit.outcome == outcome]
    if refusing:
        verdict.decision = {"refused": "deny", "asked": "ask", "sent back": "send back"}[refusing[0].outcome]
        verdict.reason = _reason(refusing)
    if doubts := [_title(hit) for hit in acting if hit.outcome == "warned" and hit.score is not None]:
        verdict.for_user.append(f"Jev has doubts about this call: {', '.join(doubts)}")
    if event.kind != "reply":
        verdict.context = _context([hit for hit in acting if hit not in refusing], verdict.for_agent, left_out)


def _rank(hit: "Hit") -> tuple[tuple[bool, bool], bool, float]:
    return precedence(hit.entry.file), not hit.sure, -(hit.score or hit.plain_fit)


def _outcome(hit: "Hit", event: "Event") -> str:
    if event.kind == "reply":
        return "sent back"
    if hit.action == "ask" and event.host == "codex":  # which discards a reply that asks
        return "warned" if hit.from_jev else "refused"
    return {"remind": "delivered", "ask": "asked", "block": "refused"}[hit.action]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _clip(text: str, most: int) -> str:
    return text if _size(text) <= most else text.encode(errors="replace")[: most - 3].decode(errors="ignore") + "…"


def _title(hit: "Hit") -> str:
    return _clip(hit.entry.title or hit.entry.file.rpartition("/")[2][:-3], 120)


def _heading(hit: "Hit", verb: str = "") -> str:
    why = hit.why if _size(hit.why) <= 80 else "its pattern"  # of which a part would only confuse
    return printable(f"[jit-context] {verb}{_title(hit)} ({hit.entry.path}, fired on: {why})")


def _reason(hits: "list[Hit]") -> str:
    verbs = {"refused": "Refused: ", "asked": "Needs the user's approval: ", "sent back": "Before you finish: "}
    room = _REASON_BYTES - sum(_size(_heading(hit)) + 40 for hit in hits)
    blocks = []
    for hit in hits:
        heading = _heading(hit, verbs["asked" if hit.action == "ask" else hit.outcome])
        may_retry = hit.entry.once and hit.entry.can_refuse and hit.action == "block" and not hit.violation
        text = "\n".join(filter(None, [hit.detail, "Read this, then make the call again." * may_retry, hit.body()]))
        text = _clip(text, room) if room > 100 else ""
        room -= _size(text)
        blocks.append(f"{heading}\n{text}".rstrip())
        hit.size = _size(blocks[-1])
    return "\n\n".join(blocks)


def _context(hits: "list[Hit]", notices: list[str], left_out: int) -> str:
    blocks = [_clip("[jit-context] " + "\n".join(notices), _NOTICE_BYTES)] if notices else []
    room = CONTEXT_BYTES - sum(_size(block) + 2 for block in blocks)
    texts = {hit: f"{_heading(hit)}\n{hit.body()}" for hit in hits if not hit.listed}
    all_fit = len(texts) == len(hits) and not left_out and sum(_size(text) + 2 for text in texts.values()) <= room
    listed = []
    for hit in hits:
        size = _size(texts[hit]) + 2 if hit in texts else CONTEXT_BYTES
        # The list gives way to the first entry, or a long one could never be delivered.
        kept_back = 0 if all_fit else _LIST_BYTES if room < CONTEXT_BYTES else _LAST_LINE_BYTES
        if size <= room - kept_back:
            blocks.append(texts[hit])
            room, hit.size = room - size, size - 2
        else:
            too_long = hit in texts and size > CONTEXT_BYTES - _LAST_LINE_BYTES
            hit.outcome = "named" if too_long else "listed"
            listed.append(hit)
    if listed or left_out:
        blocks.append(_list(listed, left_out, room))
    return "\n\n".join(blocks)


def _list(hits: "list[Hit]", left_out: int, room: int) -> str:
    lines = [_LIST_HEAD]
    room -= len(_LIST_HEAD) + _LAST_LINE_BYTES
    for hit in hits:
        about = _clip(hit.entry.description or hit.entry.title, max(60, min(200, room // len(hits) - 60)))
        line = printable(f"- {hit.entry.path}: {about}".removesuffix(": "))
        if _size(line) < room:
            lines.append(line)
            room -= _size(line) + 1
        else:
            hit.outcome = "listed"
            left_out += 1
    if len(lines) == 1:
        return f"[jit-context] {left_out} more entries apply, but did not fit."
    return "\n".join(lines + [f"- and {left_out} more"] * bool(left_out))
