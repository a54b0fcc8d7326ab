"""Tool rules: from the subjects that a rule matches, through its conditions, to a hit."""

from jit_context.index.pattern import fold
from jit_context.index.table import holds_needs, unescape
from jit_context.match.call import Call
from jit_context.match.conditions import Conditions
from jit_context.match.fields import for_jev, of_field
from jit_context.match.names import covers
from jit_context.match.routine import is_routine
from jit_context.match.rule_subjects import matched_by
from jit_context.match.subject import Subject
from jit_context.match.unknown_folder import tell_once
from jit_context.model import held
from jit_context.model.entry import ASK, BLOCK, REMIND, Entry
from jit_context.model.event import RESULT
from jit_context.model.hit import Hit
from jit_context.model.tools import FILE_TOOLS, GREP, READ

Fields = dict[str, list[Subject]]

_LONGEST_DETAIL = 300
# In a rule with no `match`, these are its trigger.
_STANDING_FOR_MATCH = (held.OTHER_FILES, held.OTHER_COMMAND, held.OTHER_TEXT)
_SHOWING_VARIABLES = ("$", "env", "set", "export", "declare")  # what `scope: printed` may read as `printenv`


def match_rules(call: Call) -> list[Hit]:
    fields = _fields(call)
    entries = [call.tree.entry(id) for id in candidates(call, fields)]
    # Rules that can refuse go first, so that others' slow patterns cannot use up their time.
    hits = {entry.id: _try_rule(entry, call, fields) for entry in sorted(entries, key=lambda one: not one.can_refuse)}
    for notice in call.scan.notices + (call.line.notices if call.scan.known_line else []):
        call.search.verdict.tell_user(notice)
    if call.scan.known_line and call.line.has_guessed_files and call.tree.table("tools").meta.get("files"):
        tell_once(call.search)
    return [hit for _, hit in sorted(hits.items()) if hit]


def _fields(call: Call) -> Fields:
    """The call's subjects for each `field` that a rule of this tree has, but the usual one."""
    table = call.tree.table("tools")
    fields = {}
    for field in ("output",) if call.event.kind == RESULT else ("content", "published"):
        if table.count(field):
            fields[field] = of_field(call, field)
    return fields


def candidates(call: Call, fields: Fields) -> list[str]:
    """The few rules whose literals are in the call."""
    table = call.tree.table("tools")
    texts = {field: " ".join(subject.texts[0] for subject in subjects) for field, subjects in fields.items()}
    if call.event.kind != RESULT and table.count("subject"):
        texts["subject"] = _subject_text(call)
    may_stand_for_file_tool = call.is_shell or (not call.is_file_tool and call.scan.files)
    names = call.names | FILE_TOOLS if may_stand_for_file_tool else call.names
    if GREP in names:
        names = names | {READ}
    ids = set()
    for field, text in texts.items():
        folded = fold(text)
        for id, tools, needs in table.candidates(field, folded):
            if id not in ids and holds_needs(folded, needs) and covers(tools.split("|"), names):
                ids.add(unescape(id))
    return sorted(ids)


def _subject_text(call: Call) -> str:
    if call.is_shell:
        texts = [call.scan.bare_command(), *call.scan.call.texts]
        if call.tree.table("tools").meta.get("printed") and any(sign in texts[0] for sign in _SHOWING_VARIABLES):
            texts.append("printenv")
    else:
        texts = [] if call.is_file_tool and call.touches else list(call.scan.call.texts)
    if call.is_file_tool or call.tree.table("tools").meta.get("files"):
        texts += [form for touch in call.touches for form in touch.resolved_forms()]
    return " ".join(texts)


def _try_rule(entry: Entry, call: Call, fields: Fields) -> Hit | None:
    hit = Hit(call.tree, entry, entry.match["text"] if entry.match else "|".join(entry.tools))
    try:
        call.search.check_time_left(entry)
        subjects = matched_by(entry, call, fields)
        if not subjects:
            return None
        _settle(hit, subjects, call)
    except TimeoutError:
        call.search.note_time_out(entry)
        if entry.can_refuse:
            _violate(hit, ["The rule's pattern took too long to tell, so it counts as a match."])
        else:
            hit.hold(held.TOO_SLOW)
    return None if not entry.match and hit.held in _STANDING_FOR_MATCH else hit


def _violate(hit: Hit, lines: list[str]) -> None:
    hit.violation = True
    hit.detail = "\n".join(lines)
    hit.action = ASK if hit.action == ASK else BLOCK


def _settle(hit: Hit, subjects: list[Subject], call: Call) -> None:
    entry = hit.entry
    if entry.unless or entry.paths or entry.command or entry.within or entry.after or entry.branch or entry.contains:
        conditions = Conditions(entry, call)
        failures = [conditions.failed_by(subject) for subject in subjects]
        subjects = [subject for subject, failure in zip(subjects, failures, strict=True) if not failure]
        if not subjects and failures[0]:
            hit.hold(*failures[0])
            return
    if subjects[0].found and subjects[0].found.trigger:
        hit.why = subjects[0].found.trigger
    hit.files = [subject.touch.path for subject in subjects if subject.touch]
    _require_and_forbid(hit, subjects)
    if entry.until:
        commands = " or ".join(f"`{pattern['text']}`" for pattern in entry.until)
        hit.detail += f"\nUntil: {commands} has succeeded, run alone or followed by &&"
    if entry.confirm:
        if entry.skip_routine and is_routine(call):
            hit.hold(held.ROUTINE)
        else:
            hit.about = for_jev(entry, call, subjects)


def _require_and_forbid(hit: Hit, subjects: list[Subject]) -> None:
    """Each subject is tried by itself."""
    entry = hit.entry
    for subject in subjects:
        if subject.found and subject.found.is_operand:
            continue
        faults = [f"Missing: {wanted}" for wanted in entry.require if not subject.has(wanted, required=True)]
        faults += [f"Forbidden: {wanted}" for wanted in entry.forbid if subject.has(wanted, required=False)]
        if faults:
            _violate(hit, _matched(subject) + faults)
            return
    if (entry.require or entry.forbid) and entry.action != REMIND:
        keys = [key for key, values in (("require", entry.require), ("forbid", entry.forbid)) if values]
        hit.hold(held.SATISFIED, " and ".join(keys))
    hit.detail = "\n".join(_matched(subjects[0]))


def _matched(subject: Subject) -> list[str]:
    shown = " ".join(subject.shown[: 2 * _LONGEST_DETAIL].split())
    if len(shown) > _LONGEST_DETAIL:
        shown = shown[:_LONGEST_DETAIL] + "…"
    return [f"Matched: {shown}"] if shown else []
