"""The texts of a call beside its subject: what it writes, publishes or prints, and what Jev is shown."""

from jit_context.match.call import Call
from jit_context.match.subject import Subject
from jit_context.model import limits, tools
from jit_context.model.call import WRITES
from jit_context.model.entry import Entry
from jit_context.shell.published import Published
from jit_context.shell.run import Run

_PUBLISHERS = ("git", "gh", "glab")


def of_field(call: Call, field: str) -> list[Subject]:
    if field == "output":
        return [Subject([call.event.text])]
    subjects = []
    if field == "content":
        subjects = [Subject([touch.content], touch=touch) for touch in call.touches if touch.content is not None]
    elif call.is_shell and any(name in call.scan.bare_command() for name in _PUBLISHERS):
        subjects = _published(call)
    if call.scan.call.is_other_shell or not (call.is_shell or call.is_file_tool):
        texts = [value for _, value in call.scan.call.arguments if isinstance(value, str)]
        subjects.append(Subject(["\n".join(texts)]))
    return subjects


def _published(call: Call) -> list[Subject]:
    subjects = [Subject([call.command])] if call.line.failure else []
    written = {file.path for file in call.scan.files if file.action == WRITES}
    for run in call.line.runs:
        texts = [] if run.inside else _published_by(run, call, written)
        if texts:
            subject = Subject(["\n\n".join(texts)])
            subject.runs = [run]
            subjects.append(subject)
    return subjects


def _published_by(run: Run, call: Call, written: set[str]) -> list[str]:
    found = Published(run, call.line, written)
    texts = list(found.texts)
    unread = [] if found.whole else ["a part that is only made when the command runs"]
    for path in found.files:
        try:
            data = call.tree.read_in_project(path)
        except (OSError, ValueError) as error:
            unread.append(f"{path} ({getattr(error, 'strerror', error)})")
            continue
        texts.append(data.decode(errors="replace"))
        if len(data) > limits.FILE_READ.most:
            call.search.verdict.tell_user(limits.FILE_READ.notice(path))
    if unread and (run.name != "git" or found.files):  # `git commit -m "Build $(date)"` is no news
        mend = "Give the text inline, or in a file of the project."
        call.search.verdict.tell_user(f"Rules on published text could not check {unread[-1]}. {mend}")
    return texts


def for_jev(entry: Entry, call: Call, subjects: list[Subject]) -> dict[str, str]:
    """What Jev is shown of the call."""
    if entry.field in ("output", "published"):
        key = "text" if entry.field == "published" else "output"
        return {key: "\n\n".join(subject.texts[0] for subject in subjects)}
    given = call.scan.call
    about = {"tool": given.tool}
    if call.is_shell:
        return about | {"command": call.command}
    if tools.WEB_FETCH in call.names:
        return about | {"url": "\n".join(given.texts)}
    if not call.is_file_tool:
        return about | {"input": "\n".join(f"{key}: {value}" for key, value in given.arguments)}
    parts: dict[str, list[str]] = {}
    for touch in call.touches:
        texts = {key: text for key, text in (("content", touch.content), ("removed", touch.removed)) if text}
        for key, value in (touch.for_jev() | texts).items():
            parts.setdefault(key, []).append(value)
    return about | {key: "\n".join(values) for key, values in parts.items()}
