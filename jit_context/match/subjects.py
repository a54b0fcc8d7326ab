"""The parts of a call that a tool rule is tried on: its commands, its files, or a text."""

from jit_context import system
from jit_context.index.pattern import search
from jit_context.match.call import Call
from jit_context.match.names import covers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from jit_context.index.pattern import Pattern
    from jit_context.match.commands.find import Found
    from jit_context.match.paths import Touch
    from jit_context.model.entry import Entry
    from jit_context.shell.run import Run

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
        from jit_context.match.fields import of_field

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
    from jit_context.match.commands.find import Found, find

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
