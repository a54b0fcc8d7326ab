"""The texts of a call beside its subject: what it writes, publishes or prints, and what Jev is shown."""

from jit_context.match.call import Call, labelled, strings
from jit_context.match.subjects import Subject

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from jit_context.model.entry import Entry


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
    from jit_context.shell.published import Published

    if call.line.failure:
        yield Subject([call.command])
    for run in (run for run in call.line.runs if not run.inside):
        found = Published(run, call.line)
        unread = [] if found.whole else ["a part that is only made when the command runs"]
        for path in found.files:
            try:
                found.texts.append(call.tree.read(path).decode(errors="replace"))
            except (OSError, ValueError) as error:
                unread.append(f"{path} ({getattr(error, 'strerror', error)})")
        if unread and (run.name != "git" or found.files):  # `git commit -m "Build $(date)"` is no news
            mend = "Give the text inline, or in a file of the project."
            call.tree.notices.append(f"Rules on published text could not check {unread[-1]}. {mend}")
        if found.texts:
            subject = Subject(["\n\n".join(found.texts)])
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
        return about | {"input": "\n".join(f"{key}: {text}" for key, text in labelled(call.event.input))}
    parts: dict[str, list[str]] = {}
    for touch in call.touches:
        texts = {key: text for key, text in (("content", touch.content), ("removed", touch.removed)) if text}
        for key, value in (touch.for_jev() | texts).items():
            parts.setdefault(key, []).append(value)
    return about | {key: "\n".join(values) for key, values in parts.items()}
