"""`after` and `until`: an edit wakes an entry, and a command that succeeds puts it back to sleep."""

from jit_context.index.pattern import describe
from jit_context.match.call import Call
from jit_context.match.search import Search
from jit_context.match.subject import Subject
from jit_context.match.touch import Touch, is_in_globs
from jit_context.model.call import WRITES
from jit_context.model.entry import Entry, Pattern
from jit_context.shell.run import Run

_NOT_FOR_REAL = ("--help", "--version", "--dry-run", "--collect-only")


def _key(entry: Entry, search: Search) -> str:
    return f"awake {search.tree.root} {entry.id}"


def is_awake(entry: Entry, search: Search) -> bool:
    return bool(search.session.get(_key(entry, search)))


def describe_sleep(entry: Entry) -> str:
    since = f" since {describe(entry.until)} last ran" if entry.until else ""
    return f"{describe(entry.after)} was edited{since}"


def track(entry: Entry, call: Call) -> None:
    """After a call has run: wake the entry, or put it back to sleep."""
    gate = Gate(entry, call)
    awake = gate.is_awake_afterwards()
    if awake != gate.was_awake:
        call.search.session.set(_key(entry, call.search), "1" if awake else "")


class Gate:
    """One entry, followed through one call."""

    def __init__(self, entry: Entry, call: Call) -> None:
        self.was_awake = is_awake(entry, call.search)
        self._entry = entry
        self._call = call
        self._edits: set[Run | None] | None = None
        self._finishers: set[Run] | None = None

    def is_awake_at(self, subject: Subject) -> bool:
        """Commands earlier in the same line count."""
        if not subject.found or len(subject.runs) != 1:
            return self.was_awake
        run = subject.runs[0].inside or subject.runs[0]
        runs = self._call.line.runs
        return self._is_awake_after(runs[: runs.index(run)], ends_line=False)

    def is_awake_afterwards(self) -> bool:
        if self._call.is_shell:
            return self._is_awake_after(self._call.line.runs, ends_line=True)
        return self.was_awake or (not self._call.event.failed and any(map(self._wakes, self._call.touches)))

    def _wakes(self, touch: Touch) -> bool:
        return touch.action == WRITES and is_in_globs(self._entry.after, touch)

    def _is_awake_after(self, runs: list[Run], ends_line: bool) -> bool:
        if self._edits is None or self._finishers is None:
            self._edits = {touch.run for touch in self._call.touches if self._wakes(touch)}
            self._finishers = self._find_finishers()
        for at in reversed(range(len(runs))):
            if runs[at] in self._finishers and _succeeded(runs, at, ends_line):
                return False
            if runs[at] in self._edits:
                return True
        return self.was_awake

    def _find_finishers(self) -> set[Run]:
        """The commands that `until` names. If a pattern takes too long there are none, so the gate stays shut."""
        call = self._call
        if call.event.failed or call.scan.call.is_other_shell:
            return set()
        try:
            call.search.check_time_left(self._entry)
            return {run for pattern in self._entry.until for run in _really_running(pattern, call)}
        except TimeoutError:
            call.search.note_time_out(self._entry)
            return set()


def _really_running(pattern: Pattern, call: Call) -> list[Run]:
    """`just fmt-check` and `just fmt --help` match `just fmt`, and are not it."""
    last_word = pattern.get("words", ["-"])[-1]
    must_be_whole = not last_word.startswith("-") and ("command" not in pattern or "goes_on" in pattern)
    runs = []
    for run in call.scan.commands().running([pattern]):
        has_whole_word = not must_be_whole or any(word.endswith(last_word) for word in run.words)
        is_for_real = not any(flag in run.words and flag not in pattern["text"] for flag in _NOT_FOR_REAL)
        if has_whole_word and is_for_real:
            runs.append(run)
    return runs


def _succeeded(runs: list[Run], at: int, ends_line: bool) -> bool:
    """Only `&&` carries a failure on. `just fmt || true` and `just fmt | tail` succeed whatever it did."""
    if not runs[at].status_counts or runs[at].before == "||":
        return False
    connectors = [run.then for run in runs[at:] if run.status_counts]
    if ends_line and connectors[-1] == ";":
        connectors.pop()
    if any(run.name in ("exit", "return") and run.status_counts and run.before == ";" for run in runs[:at]):
        return False
    options = _shell_options(runs[:at])
    carrying = {"&&", "|"} if "pipefail" in options else {"&&"}
    if "errexit" in options and not _is_tested_by_and(connectors):
        carrying.add(";")
    return carrying.issuperset(connectors[:1]) and (carrying | {"|"}).issuperset(connectors)


def _is_tested_by_and(connectors: list[str]) -> bool:
    """Even with `set -e`, the failure of `a` in `a && b; c` does not end the line."""
    return next((connector for connector in connectors if connector != "|"), ";") == "&&"


def _shell_options(runs: list[Run]) -> set[str]:
    """Which of `errexit` and `pipefail` are on after these commands."""
    options: set[str] = set()
    for run in runs:
        if run.name != "set":
            continue
        turns_on = True
        for word in run.words[1:]:
            is_flag = word.startswith(("-", "+"))
            turns_on = word.startswith("-") if is_flag else turns_on
            option = "errexit" if is_flag and "e" in word else word
            options = options | {option} if turns_on else options - {option}
    return options
