"""`after` and `until`: an edit wakes an entry, and a command that succeeds puts it back to sleep."""

from jit_context.index.pattern import describe
from jit_context.match.context import Context
from jit_context.match.subject import Subject
from jit_context.match.touch import Touch, is_in_globs
from jit_context.model.call import WRITES
from jit_context.model.entry import GUARDING_DIMENSIONS, Entry, Pattern
from jit_context.shell.run import ERREXIT, PIPEFAIL, Run

_NOT_FOR_REAL = ("--help", "--version", "--dry-run", "--collect-only")
_AWAKE = "awake"  # in the session, followed by a line for each step of `until` that has passed since

Passed = frozenset[str]  # the steps of `until` that have succeeded since the last edit, by their texts


def describe_sleep(entry: Entry) -> str:
    since = f" since {describe(entry.until)} last ran" if entry.until else ""
    return f"{describe(entry.after)} was edited{since}"


def track(context: Context) -> None:
    """After a call has run: wake the entries whose files it edited, and put to sleep those whose commands passed."""
    tree = context.tree
    for dimension in GUARDING_DIMENSIONS:
        for id in tree.listed(dimension, "after") if tree.table(dimension).count("after") else []:
            Gate(tree.entry(id), context).remember_call()


class Gate:
    """One entry, followed through one call. Its state is None while it sleeps."""

    def __init__(self, entry: Entry, context: Context) -> None:
        self._entry = entry
        self._context = context
        self._key = f"awake {context.tree.root} {entry.id}"
        stored = context.session.get(self._key)
        self._before: Passed | None = frozenset(stored.split("\n")[1:]) if stored else None
        self._edits = {touch.run for touch in context.touches if self._wakes(touch)}
        self._steps_run: dict[Run, set[str]] | None = None

    def is_awake_at(self, subject: Subject) -> bool:
        """Commands earlier in the same line count."""
        if not subject.found or len(subject.runs) != 1:
            return self._before is not None
        run = subject.runs[0].inside or subject.runs[0]
        runs = self._context.call.line.runs
        return self._state_after(runs[: runs.index(run)], ends_line=False) is not None

    def remember_call(self) -> None:
        call = self._context.call
        if call.is_shell:
            state = self._state_after(call.line.runs, ends_line=True)
        else:
            state = frozenset() if self._edits and not self._context.event.failed else self._before
        if state != self._before:
            self._context.session.set(self._key, "" if state is None else "\n".join([_AWAKE, *sorted(state)]))

    def _wakes(self, touch: Touch) -> bool:
        return touch.action == WRITES and is_in_globs(self._entry.after, touch)

    def _state_after(self, runs: list[Run], ends_line: bool) -> Passed | None:
        if self._steps_run is None:
            self._steps_run = self._find_steps()
        state = self._before
        for at, run in enumerate(runs):
            if run in self._edits:
                state = frozenset()
            if state is None or run not in self._steps_run:
                continue
            if self._context.event.failed or not _succeeded(runs, at, ends_line):
                state = state - self._steps_run[run]  # an earlier pass no longer shows that it passes
                continue
            state = state | self._steps_run[run]
            if any(state.issuperset(step["text"] for step in _steps_of(one)) for one in self._entry.until):
                state = None
        return state

    def _find_steps(self) -> dict[Run, set[str]]:
        """The commands that `until` names. If a pattern takes too long there are none, so the gate stays shut."""
        context = self._context
        if context.call.given.is_other_shell:
            return {}
        found: dict[Run, set[str]] = {}
        try:
            context.check_time_left(self._entry)
            for step in [step for pattern in self._entry.until for step in _steps_of(pattern)]:
                for run in _really_running(step, context):
                    found.setdefault(run, set()).add(step["text"])
        except TimeoutError:
            context.note_time_out(self._entry)
            return {}
        return found


def _steps_of(pattern: Pattern) -> list[Pattern]:
    """`./fmt && ./lint` has two steps, which may pass in one call or in two."""
    return pattern.get("steps", [pattern])


def _really_running(pattern: Pattern, context: Context) -> list[Run]:
    """`just fmt-check` and `just fmt --help` match `just fmt`, and are not it."""
    last_word = pattern.get("words", ["-"])[-1]
    must_be_whole = not last_word.startswith("-") and ("command" not in pattern or "goes_on" in pattern)
    runs = []
    for run in context.call.commands().running([pattern]):
        has_whole_word = not must_be_whole or any(word.endswith(last_word) for word in run.words)
        is_for_real = not any(flag in run.words and flag not in pattern["text"] for flag in _NOT_FOR_REAL)
        if has_whole_word and is_for_real:
            runs.append(run)
    return runs


def _succeeded(runs: list[Run], at: int, ends_line: bool) -> bool:
    """A failure of this command would have kept the later ones from running, or made the whole line fail.

    `just fmt || true` and `just fmt | tail` succeed whatever it did.
    """
    if not runs[at].status_counts or _may_be_skipped(runs, at):
        return False
    chain = [run for run in runs[at:] if run.status_counts]
    if ends_line and chain[-1].then == ";":
        chain.pop()
    # Even with `set -e`, the failure of `a` in `a && b; c` does not end the line.
    is_tested = next((run.then for run in chain if run.then != "|"), ";") == "&&"
    for run in chain:
        carries_by_pipe = run.then == "|" and (run is not chain[0] or PIPEFAIL in run.options)
        carries_by_exit = run.then == ";" and ERREXIT in run.options and not is_tested
        if not (run.then == "&&" or carries_by_pipe or carries_by_exit):
            return False
    return True


def _may_be_skipped(runs: list[Run], at: int) -> bool:
    """The line can succeed without running this command: it follows an `||`, or an `exit` that reports success."""
    earlier = [run for run in runs[: at + 1] if run.status_counts]
    if next((run.before for run in reversed(earlier) if run.before not in ("&&", "|")), ";") == "||":
        return True
    exits = [run for run in earlier if run.name in ("exit", "return")]
    return any(
        run.words[1:] == ["0"] or (run.before != "||" and not run.words[1:]) or run.before == ";" for run in exits
    )
