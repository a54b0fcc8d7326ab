"""Tool rules: from the subjects that a rule matches, through its conditions, to a hit."""

from jit_context.index.pattern import fold
from jit_context.index.table import unescape
from jit_context.match.names import covers
from jit_context.model.hit import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hook.session import Session
    from jit_context.match.call import Call
    from jit_context.match.subjects import Subject

_LONGEST_DETAIL = 300


def match_rules(call: "Call", session: "Session") -> list[Hit]:
    hits = []
    for id in candidates(call):
        from jit_context.match.subjects import matched_by

        entry = call.tree.entry(id)
        hit = Hit(call.tree, entry, entry.match["text"] if entry.match else "|".join(entry.tools))
        try:
            if not (subjects := list(matched_by(entry, call))):
                continue
            _settle(hit, subjects, call, session)
        except TimeoutError:
            _time_out(hit)
        if entry.match or not hit.held.startswith(("globs", "command")):  # which without a match are its trigger
            hits.append(hit)
    return hits


def candidates(call: "Call") -> list[str]:
    """The few rules whose literals are in the call."""
    table = call.tree.table("tools")
    ids: set[str] = set()
    for field in ("output",) if call.event.kind == "result" else ("subject", "content", "published"):
        if table.count(field):
            names = call.names | ({"read", "edit", "write"} if call.is_shell else set())
            rows = table.candidates(field, fold(_all_text(call, field)))
            ids.update(unescape(id) for id, tools in rows if covers(tools.split("|"), names))
    return sorted(ids)


def _all_text(call: "Call", field: str) -> str:
    if field != "subject":
        from jit_context.match.fields import of_field

        return " ".join(subject.texts[0] for subject in of_field(call, field))
    texts = [call.bare_command()] if call.is_shell else [] if call.is_about_files else call.texts()
    if call.is_about_files or (call.is_shell and call.tree.table("tools").meta.get("files")):
        texts += [form for touch in call.touches for form in touch.resolved_forms()]
    return " ".join(texts)


def _time_out(hit: Hit) -> None:
    """A rule that could refuse does so. Any other is skipped. Either way, the user is told."""
    hit.tree.notices.append(f"{hit.entry.file}: its pattern took too long on this call. Simplify it.")
    if hit.entry.can_refuse:
        _violate(hit, ["The rule's pattern took too long to tell, so it counts as a match."])
    else:
        hit.held = "its pattern took too long"


def _violate(hit: Hit, lines: list[str]) -> None:
    hit.violation, hit.detail = True, "\n".join(lines)
    hit.action = "ask" if hit.action == "ask" else "block"


def _settle(hit: Hit, subjects: "list[Subject]", call: "Call", session: "Session") -> None:
    entry = hit.entry
    if entry.unless or entry.paths or entry.command or entry.after:
        from jit_context.match.conditions import holding

        reasons = [holding(entry, subject, call, session) for subject in subjects]
        subjects = [subject for subject, reason in zip(subjects, reasons, strict=True) if not reason]
        if not subjects:
            hit.held = reasons[0]
            return
    _judge(hit, subjects)
    if entry.until:
        commands = " or ".join(f"`{pattern['text']}`" for pattern in entry.until)
        hit.detail += f"\nUntil: {commands} has succeeded, run alone or followed by &&"
    if entry.confirm:
        from jit_context.match.fields import for_jev
        from jit_context.match.routine import is_routine

        if entry.skip_routine and is_routine(call):
            hit.held = "routine"
        else:
            hit.about = for_jev(entry, call, subjects)


def _judge(hit: Hit, subjects: "list[Subject]") -> None:
    """`require` and `forbid`, on each subject by itself."""
    entry = hit.entry
    for subject in subjects:
        if not (subject.found and subject.found.is_operand):
            faults = [f"Missing: {wanted}" for wanted in entry.require if not subject.has(wanted, required=True)]
            faults += [f"Forbidden: {wanted}" for wanted in entry.forbid if subject.has(wanted, required=False)]
            if faults:
                _violate(hit, _matched(subject) + faults)
                return
    if (entry.require or entry.forbid) and entry.action != "remind":
        hit.held = "the call satisfies " + " and ".join(key for key in ("require", "forbid") if getattr(entry, key))
    hit.detail = "\n".join(_matched(subjects[0]))


def _matched(subject: "Subject") -> list[str]:
    shown = " ".join(subject.shown[: 2 * _LONGEST_DETAIL].split())
    return [f"Matched: {shown[:_LONGEST_DETAIL]}{'…' * (len(shown) > _LONGEST_DETAIL)}"] if shown else []
