"""`unless`, `globs`, `command`, `after` and `until`: what holds back an entry whose trigger fired."""

from jit_context.index.pattern import search

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hook.session import Session
    from jit_context.index.pattern import Pattern
    from jit_context.match.call import Call
    from jit_context.match.paths import Touch
    from jit_context.match.subjects import Subject
    from jit_context.model.entry import Entry
    from jit_context.shell.run import Run

_NOT_FOR_REAL = ("--help", "--version", "--dry-run", "--collect-only")


def _listed(patterns: "list[Pattern]") -> str:
    return ", ".join(dict.fromkeys(pattern["text"] for pattern in patterns))


def silenced(entry: "Entry", texts: list[str]) -> str:
    found = next((pattern for pattern in entry.unless if any(search(pattern, text) for text in texts)), None)
    return f"unless: {found['text']}" if found else ""


def asleep(entry: "Entry", awake: bool) -> str:
    if awake or not entry.after:
        return ""
    since = f" since {_listed(entry.until)} last ran" if entry.until else ""
    return f"after: nothing in {_listed(entry.after)} was edited{since}"


def is_awake(entry: "Entry", session: "Session") -> bool:
    return bool(session.get(f"awake {entry.id}"))


def holding(entry: "Entry", subject: "Subject", call: "Call", session: "Session") -> str:
    """The condition that this subject of a tool rule fails, if any."""
    if reason := silenced(entry, subject.texts):
        return reason
    if entry.command and not _is_given_command(entry, subject, call):
        return f"command: it is not {_listed(entry.command)}"
    if entry.paths:
        touches = [subject.touch] if subject.touch else call.touches
        own = [touch for touch in touches if not subject.runs or any(touch.run in [r, *r.pieces] for r in subject.runs)]
        if not _in_globs(entry.paths, own):
            return f"globs: the call touches nothing in {_listed(entry.paths)}"
    if entry.after:
        awake = is_awake(entry, session)
        if subject.found and len(subject.runs) == 1:
            awake = _follow(entry, call, awake, subject.runs[0].inside or subject.runs[0])
        return asleep(entry, awake)
    return ""


def _in_globs(patterns: "list[Pattern]", touches: "list[Touch]") -> bool:
    from jit_context.match.paths import first_match

    return any(first_match(patterns, touch.forms) or first_match(patterns, touch.resolved_forms()) for touch in touches)


def _runs_matching(patterns: "list[Pattern]", call: "Call") -> "list[Run]":
    from jit_context.match.commands.find import find

    matches = [found for pattern in patterns for found in find(pattern, call.line) if not found.is_operand]
    return [run for found in matches for run in found.runs]


def _is_given_command(entry: "Entry", subject: "Subject", call: "Call") -> bool:
    runs = _runs_matching(entry.command, call) if call.is_shell else []
    return any(run in runs for run in subject.runs) if subject.runs else bool(runs)


def _follow(entry: "Entry", call: "Call", awake: bool, up_to: "Run | None") -> bool:
    """Is the entry awake when the line reaches this command, or once the whole line has succeeded?"""
    runs = call.line.runs
    runs = runs[: runs.index(up_to)] if up_to else runs
    edits = {touch.run for touch in call.touches if touch.action == "write" and _in_globs(entry.after, [touch])}
    finishing = [] if call.event.failed else [run for one in entry.until for run in _really_running(one, call)]
    for at in range(len(runs) - 1, -1, -1):
        run = runs[at]
        if run in finishing and _succeeded(run, runs, ends_line=not up_to):
            return False
        if run in edits:
            return True
    return awake


def _really_running(pattern: "Pattern", call: "Call") -> "list[Run]":
    """`just fmt-check` and `just fmt --help` match `just fmt`, and are not it."""
    last = pattern.get("words", ["-"])[-1]
    return [
        run
        for run in _runs_matching([pattern], call)
        if (last[0] == "-" or any(word.endswith(last) for word in run.words))
        and not any(flag in run.words and flag not in pattern["text"] for flag in _NOT_FOR_REAL)
    ]


def _succeeded(run: "Run", runs: "list[Run]", ends_line: bool) -> bool:
    """Only `&&` carries a failure on. `just fmt || true` and `just fmt | tail` succeed whatever it did."""
    if not run.telling or run.before == "||" or run not in runs:
        return False
    onward = [later.then for later in runs[runs.index(run) :] if later.telling]
    if ends_line and onward[-1] == ";":
        onward.pop()
    options = [word for earlier in runs[: runs.index(run)] if earlier.name == "set" for word in earlier.words[1:]]
    carrying = {"&&"} | ({"|"} if "pipefail" in options else set())
    carrying |= {";"} if any(word[0] == "-" and "e" in word for word in options if word) else set()
    return carrying.issuperset(onward[:1]) and (carrying | {"|"}).issuperset(onward)


def track(entry: "Entry", call: "Call", session: "Session") -> None:
    """After a call has run: wake the entry, or put it back to sleep."""
    was = is_awake(entry, session)
    if call.is_shell:
        now = _follow(entry, call, was, None)
    else:
        edited = [touch for touch in call.touches if touch.action == "write" and not call.event.failed]
        now = was or _in_globs(entry.after, edited)
    if now != was:
        session.set(f"awake {entry.id}", "1" * now)
