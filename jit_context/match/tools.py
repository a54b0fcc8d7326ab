"""Tool rules: find the subjects of a call that a rule matches, and judge `require` and `forbid` on each."""

from jit_context import system
from jit_context.index.pattern import fold, search
from jit_context.index.table import unescape
from jit_context.match.call import Call, strings
from jit_context.match.event import Hit
from jit_context.match.names import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from jit_context.index.entry import Entry
    from jit_context.index.pattern import Pattern
    from jit_context.match.paths import Touch
    from jit_context.match.shell.rules import Found
    from jit_context.match.shell.run import Run

_SHELL_AS = {"read": {"read"}, "write": {"edit", "write"}, "": set()}
_LONGEST_DETAIL = 300


class Subject:
    """Something in a call that a rule matched."""

    found: "Found | None" = None
    touch: "Touch | None" = None
    runs: "list[Run]" = []

    def __init__(self, texts: list[str], shown: str = "") -> None:
        self.texts = texts
        self.shown = shown

    def has(self, wanted: str, required: bool) -> bool:
        return self.found.has(wanted, required) if self.found else any(wanted in text for text in self.texts)


def match_tools(call: Call) -> "list[tuple[Hit, list[Subject]]]":
    """Each rule that matches, with where it does. Its conditions are still to be judged."""
    tree = call.tree
    table = tree.table("tools")
    matches: list[tuple[Hit, list[Subject]]] = []
    for field in ("output",) if call.event.kind == "result" else ("subject", "content", "published"):
        if not table.count(field):
            continue
        as_files = {"read", "edit", "write"} if call.is_shell and field in ("subject", "content") else set()
        rows = table.candidates(field, fold(_all_text(call, field)))
        for id in sorted({unescape(row[0]) for row in rows if covers(row[1].split("|"), call.names | as_files)}):
            entry = tree.entry(id)
            hit = Hit(tree, entry, entry.match["text"] if entry.match else "|".join(entry.tools))
            try:
                subjects = list(_subjects(entry, call))
            except TimeoutError:
                matches.append((timed_out(hit), []))
                continue
            if subjects:
                matches.append((hit, subjects))
    return matches


def timed_out(hit: Hit) -> Hit:
    """A rule that could refuse does so. Any other is skipped. Either way, the user is told."""
    hit.tree.notices.append(f"{hit.entry.file}: its pattern took too long on this call. Simplify it.")
    if hit.entry.can_refuse:
        hit.action = "ask" if hit.action == "ask" else "block"
        hit.violation, hit.detail = True, "The rule's pattern took too long to tell, so it counts as a match."
    else:
        hit.held = "its pattern took too long"
    return hit


def _all_text(call: Call, field: str) -> str:
    """Whatever any rule on this field could match, for picking the few rules to try."""
    if field != "subject":
        return " ".join(text for subject in _texts_of(call, field) for text in subject.texts)
    texts = [call.bare_command()] if call.is_shell else [] if call.is_about_files else call.texts()
    if call.is_about_files or (call.is_shell and call.tree.table("tools").meta.get("files")):
        texts += [form for touch in call.touches for form in touch.resolved_forms()]
    return " ".join(texts)


def _subjects(entry: "Entry", call: Call) -> "Iterator[Subject]":
    pattern = entry.match
    itself = covers(entry.tools, call.names)
    if entry.field != "subject":
        for subject in _texts_of(call, entry.field):
            applies = itself or (subject.touch and covers(entry.tools, _SHELL_AS["write"]))
            if applies and (not pattern or search(pattern, subject.texts[0])):
                yield subject
        return
    if call.is_shell and itself:
        yield from commands_matching(pattern, call, entry.as_text)
    if call.is_about_files or (
        call.is_shell and any(covers([name], {"read", "edit", "write"}) and "*" not in name for name in entry.tools)
    ):
        yield from _files(entry, call)
    elif itself and not call.is_shell:
        texts = call.texts()
        if not pattern or any(search(pattern, text) for text in texts):
            yield Subject(texts)


def commands_matching(pattern: "Pattern | None", call: Call, as_text: bool = False) -> "Iterator[Subject]":
    if as_text or call.line.failure:
        # Where the line cannot be parsed, its likely commands are tried as well.
        from jit_context.match.shell.rules import find

        if not pattern or search(pattern, call.command) or (not as_text and find(pattern, call.line)):
            yield Subject([call.command], call.command)
        return
    from jit_context.match.shell.rules import Found, find

    for found in find(pattern, call.line) if pattern else [Found([run], str(run)) for run in call.line.runs]:
        subject = Subject([found.text], found.text)
        subject.found, subject.runs = found, found.runs
        yield subject


def _files(entry: "Entry", call: Call) -> "Iterator[Subject]":
    pattern = entry.match
    if not call.touches and not call.is_shell and (not pattern or search(pattern, "")):
        yield Subject([""])
    for touch in call.touches:
        if call.is_shell and not covers(entry.tools, _SHELL_AS[touch.action]):
            continue
        # A rule on every Edit is about the tool, not about a file, so a redirect is none of its business.
        if call.is_shell and touch.action == "write" and pattern and not entry.paths and search(pattern, ""):
            continue
        forms = touch.resolved_forms()
        if not pattern or any(search(pattern, form, system.WINDOWS) for form in forms):
            subject = Subject(forms, touch.shown)
            subject.touch, subject.runs = touch, [touch.run] if touch.run else []
            yield subject


def _texts_of(call: Call, field: str) -> list[Subject]:
    if field not in call.fields:
        call.fields[field] = list(_find_texts(call, field))
    return call.fields[field]


def _find_texts(call: Call, field: str) -> "Iterator[Subject]":
    if field == "output":
        yield Subject([call.event.text])
    elif field == "published" and call.is_shell:
        yield from _published(call)
    elif field == "content" and (call.is_shell or call.is_about_files):
        for touch in call.touches:
            if touch.content is not None:
                subject = Subject([touch.content], touch.shown)
                subject.touch, subject.runs = touch, [touch.run] if touch.run else []
                yield subject
    elif not call.is_about_files:
        yield Subject(["\n".join(strings(call.event.input))])


def _published(call: Call) -> "Iterator[Subject]":
    if not any(name in call.bare_command() for name in ("git", "gh", "glab")):
        return
    from jit_context.match.shell.files import published

    if call.line.failure:
        yield Subject([call.command])
    for run in call.line.runs:
        texts, files = ([], []) if run.inside else published(run, call.line)
        for path in files:
            try:
                texts.append(call.tree.read(path).decode(errors="replace"))
            except OSError as error:
                unread = f"Rules on published text could not check {path}: {error.strerror}."
                call.tree.notices.append(f"{unread} Give the text inline, or in a file of the project.")
        if texts:
            subject = Subject(["\n\n".join(texts)])
            subject.runs = [run]
            yield subject


def judge(hit: Hit, subjects: list[Subject]) -> Subject:
    """Apply `require` and `forbid`. Returns the subject that decides."""
    entry = hit.entry
    for subject in subjects:
        if subject.found and subject.found.is_operand:
            continue
        faults = [f"Missing: {wanted}" for wanted in entry.require if not subject.has(wanted, True)]
        faults += [f"Forbidden: {wanted}" for wanted in entry.forbid if subject.has(wanted, False)]
        if faults:
            hit.violation, hit.action = True, "ask" if entry.action == "ask" else "block"
            hit.detail = "\n".join([*_matched(subject), *faults])
            return subject
    if (entry.require or entry.forbid) and entry.action != "remind":
        hit.held = "the call satisfies " + " and ".join(key for key in ("require", "forbid") if getattr(entry, key))
    hit.detail = "\n".join(_matched(subjects[0]))
    return subjects[0]


def _matched(subject: Subject) -> list[str]:
    shown = " ".join(subject.shown[: 2 * _LONGEST_DETAIL].split())
    return [f"Matched: {shown[:_LONGEST_DETAIL]}{'…' * (len(shown) > _LONGEST_DETAIL)}"] if shown else []
