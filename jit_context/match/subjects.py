"""The parts of a call that a tool rule is tried on: its commands, its files, or a text."""

from jit_context import system
from jit_context.index.pattern import search
from jit_context.match.call import Call, strings
from jit_context.match.names import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from jit_context.index.entry import Entry
    from jit_context.index.pattern import Pattern
    from jit_context.match.paths import Touch
    from jit_context.match.shell.rules import Found
    from jit_context.match.shell.run import Run

_SHELL_AS = {"read": {"read"}, "write": {"edit", "write"}, "": set()}  # the file tools that a command stands for


class Subject:
    def __init__(self, texts: list[str], shown: str = "", touch: "Touch | None" = None) -> None:
        self.texts = texts
        self.shown = touch.shown if touch else shown
        self.touch = touch
        self.runs: list[Run] = [touch.run] if touch and touch.run else []
        self.found: Found | None = None

    def has(self, wanted: str, required: bool) -> bool:
        return self.found.has(wanted, required) if self.found else any(wanted in text for text in self.texts)


def matched_by(entry: "Entry", call: Call) -> "Iterator[Subject]":
    """Raises TimeoutError."""
    pattern, is_for_tool = entry.match, covers(entry.tools, call.names)
    if entry.field != "subject":
        for subject in of_field(call, entry.field):
            applies = is_for_tool or (subject.touch and covers(entry.tools, _SHELL_AS["write"]))
            if applies and (not pattern or search(pattern, subject.texts[0])):
                yield subject
    elif call.is_shell:
        if is_for_tool:
            yield from _commands(pattern, call, entry.as_text)
        if not {"read", "edit", "write"}.isdisjoint(entry.tools):
            yield from _files(entry, call)
    elif call.is_about_files and call.touches:
        yield from _files(entry, call)
    elif not pattern or any(search(pattern, text) for text in call.texts()):
        yield Subject(call.texts())


def _commands(pattern: "Pattern | None", call: Call, as_text: bool) -> "Iterator[Subject]":
    from jit_context.match.shell.rules import Found, find

    if as_text or call.line.failure:  # and where the line cannot be parsed, its likely commands are tried too
        if not pattern or search(pattern, call.command) or (not as_text and find(pattern, call.line)):
            yield Subject([call.command], call.command)
        return
    for found in find(pattern, call.line) if pattern else [Found([run]) for run in call.line.runs]:
        subject = Subject([found.text], found.text)
        subject.found, subject.runs = found, found.runs
        yield subject


def _files(entry: "Entry", call: Call) -> "Iterator[Subject]":
    pattern = entry.match
    for touch in call.touches:
        if call.is_shell and not covers(entry.tools, _SHELL_AS[touch.action]):
            continue
        # A rule on every Edit is about the tool, not about a file, so a redirect is none of its business.
        if call.is_shell and touch.action == "write" and pattern and not entry.paths and search(pattern, ""):
            continue
        forms = touch.resolved_forms()
        if not pattern or any(search(pattern, form, system.WINDOWS) for form in forms):
            yield Subject(forms, touch=touch)


def of_field(call: Call, field: str) -> list[Subject]:
    if field not in call.fields:
        if field == "output":
            found = [Subject([call.event.text])]
        elif field == "content" and (call.is_shell or call.is_about_files):
            found = [Subject([touch.content], touch=touch) for touch in call.touches if touch.content is not None]
        elif call.is_shell:
            found = list(_published(call)) if any(name in call.bare_command() for name in ("git", "gh", "glab")) else []
        else:
            found = [] if call.is_about_files else [Subject(["\n".join(strings(call.event.input))])]
        call.fields[field] = found
    return call.fields[field]


def _published(call: Call) -> "Iterator[Subject]":
    from jit_context.match.shell.files import published

    if call.line.failure:
        yield Subject([call.command])
    for run in call.line.runs:
        texts, files = ([], []) if run.inside else published(run, call.line)
        for path in files:
            try:
                texts.append(call.tree.read(path).decode(errors="replace"))
            except (OSError, ValueError) as error:
                unread = f"Rules on published text could not check {path}: {getattr(error, 'strerror', error)}."
                call.tree.notices.append(f"{unread} Give the text inline, or in a file of the project.")
        if texts:
            subject = Subject(["\n\n".join(texts)])
            subject.runs = [run]
            yield subject


def for_jev(entry: "Entry", call: Call, subjects: list[Subject]) -> dict[str, str]:
    """What Jev is shown of the call."""
    if entry.field in ("output", "published"):
        return {"text" if entry.field == "published" else "output": "\n\n".join(one.texts[0] for one in subjects)}
    about = {"tool": call.event.tool}
    if call.is_shell:
        return about | {"command": call.command}
    if "webfetch" in call.names:
        return about | {"url": "\n".join(call.texts())}
    if not call.is_about_files:
        return about | {"input": system.to_json(call.event.input)}
    for touch in call.touches[:20]:
        for key, value in (touch.for_jev() | ({"content": touch.content} if touch.content else {})).items():
            about[key] = f"{about[key]}\n{value}" if key in about else value
    return about
