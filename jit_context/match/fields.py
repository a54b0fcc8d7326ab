"""The texts of a call beside its subject: what it writes, publishes or prints, and what Jev is shown."""

from jit_context import system
from jit_context.match.context import Context
from jit_context.match.subject import Subject
from jit_context.model import limits, tools
from jit_context.model.call import WRITES
from jit_context.model.entry import Entry
from jit_context.model.event import RESULT
from jit_context.shell.published import Published
from jit_context.shell.run import Run


class Fields:
    """A call's subjects for each `field` that a rule of the tree has, but the usual one."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.unread: dict[str, str] = {}  # by field: the notice of a limit past which its text was not read
        table = context.tree.table("tools")
        fields = ("output",) if context.event.kind == RESULT else ("content", "published")
        self.subjects = {field: self._of_field(field) for field in fields if table.count(field)}

    def _of_field(self, field: str) -> list[Subject]:
        context, call = self._context, self._context.call
        if field == "output":
            return [Subject([context.event.text])]
        if field == "content":
            written = [(touch, touch.file.content) for touch in context.touches]
            subjects = [Subject([content], touch=touch) for touch, content in written if content is not None]
        else:
            subjects = self._published()
        if call.given.is_other_shell or not (call.is_shell or call.is_file_tool):
            texts = [value for _, value in call.given.arguments if isinstance(value, str)]
            subjects.append(Subject(["\n".join(texts)]))
        return subjects

    def _published(self) -> list[Subject]:
        call = self._context.call
        written = {file.path for file in call.files if file.action == WRITES}
        subjects = []
        for run in call.line.runs:
            texts = [] if run.inside else self._published_by(run, written)
            if texts:
                subject = Subject(["\n\n".join(texts)])
                subject.runs = [run]
                subjects.append(subject)
        if call.line.failure and any(name in call.command for name in ("git", "gh", "glab")):
            subjects.append(Subject([call.command]))
        return subjects

    def _published_by(self, run: Run, written: set[str]) -> list[str]:
        """A file is read wherever it is, because the call itself is about to send it."""
        found = Published(run, self._context.call.line, written)
        texts = list(found.texts)
        unread = [] if found.whole else ["a part that is only made when the command runs"]
        for path in found.files:
            try:
                data = system.read(system.real(path), limits.FILE_READ.most + 1)
            except (OSError, ValueError) as error:
                unread.append(f"{path} ({getattr(error, 'strerror', error)})")
                continue
            texts.append(text_of(data))
            if len(data) > limits.FILE_READ.most:
                self.unread["published"] = limits.FILE_READ.notice(path)
        if unread and (run.name != "git" or found.files):  # `git commit -m "Build $(date)"` is no news
            mend = "Give the text inline, or in a file that is there before the call."
            self._context.notices.add(f"Rules on published text could not check {unread[-1]}. {mend}")
        return texts


def for_jev(entry: Entry, context: Context, subjects: list[Subject]) -> dict[str, str]:
    """What Jev is shown of the call."""
    if entry.field in ("output", "published"):
        key = "text" if entry.field == "published" else "output"
        return {key: "\n\n".join(subject.texts[0] for subject in subjects)}
    call = context.call
    about = {"tool": call.given.tool}
    if call.is_shell:
        return about | {"command": call.command}
    if tools.WEB_FETCH in call.names:
        return about | {"url": "\n".join(call.given.texts)}
    if not call.is_file_tool:
        return about | {"input": "\n".join(f"{key}: {value}" for key, value in call.given.arguments)}
    parts: dict[str, list[str]] = {}
    for touch in context.touches:
        texts = {key: text for key, text in (("content", touch.file.content), ("removed", touch.file.removed)) if text}
        for key, value in (touch.for_jev() | texts).items():
            parts.setdefault(key, []).append(value)
    return about | {key: "\n".join(values) for key, values in parts.items()}


def text_of(data: bytes) -> str:
    """Decode a file however it was saved. The reader for that is loaded only for a file that is not plain UTF-8."""
    text = data.decode(errors="replace")
    if "\ufffd" not in text[:-1] and "\0" not in text:
        return text.removeprefix("\ufeff").replace("\r\n", "\n")
    system.load_libraries()
    from jit_context import user_files

    try:
        return user_files.decode(data).text
    except user_files.Unreadable:
        return text.replace("\0", "")  # which leaves the ASCII of UTF-16 that has no byte order mark
