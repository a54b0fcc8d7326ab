"""`unless`, `command`, `globs`, `contains`, `branch` and `after`: what holds back a tool rule whose trigger fired."""

from jit_context import system
from jit_context.checkout import top_of
from jit_context.index.pattern import describe, first_found
from jit_context.match.branches import branch_at, branches_of, is_on_branch
from jit_context.match.call import Call
from jit_context.match.gates import Gate, describe_sleep
from jit_context.match.subject import Subject
from jit_context.match.touch import is_in_globs
from jit_context.match.within import is_subject_within
from jit_context.model import held, limits
from jit_context.model.entry import Entry
from jit_context.shell.run import Run


class Conditions:
    """One rule's conditions on one call. What is true of the whole call is worked out once, not for each subject."""

    def __init__(self, entry: Entry, call: Call) -> None:
        self._entry = entry
        self._call = call
        self._given_runs: set[Run] | None = None
        self._runs_in_globs: set[Run | None] | None = None
        self._silenced_runs: dict[Run, str] | None = None
        self._branches: dict[Run, str] | None = None
        self._gate: Gate | None = None

    def failed_by(self, subject: Subject) -> tuple[str, str] | None:
        """The reason for holding this subject, with its detail. Raises TimeoutError."""
        entry = self._entry
        silencer = first_found(entry.unless, subject.texts)
        if silencer:
            return held.UNLESS, silencer["text"]
        if entry.command and not self._is_given_command(subject):
            return held.OTHER_COMMAND, describe(entry.command)
        if entry.paths and not self._is_in_globs(subject):
            return held.OTHER_FILES, describe(entry.paths)
        if entry.unless and (silencing_command := self._silencing_command(subject)):
            return held.UNLESS, silencing_command
        if entry.contains and not self._contains(subject):
            return held.OTHER_TEXT, describe(entry.contains)
        if entry.branch and not self._is_on_branch(subject):
            return held.OTHER_BRANCH, ", ".join(entry.branch)
        if entry.within and not is_subject_within(entry, subject, self._call):
            return held.ELSEWHERE, describe(entry.within)
        if entry.after:
            self._gate = self._gate or Gate(entry, self._call)
            if not self._gate.is_awake_at(subject):
                return held.ASLEEP, describe_sleep(entry)
        return None

    def _is_given_command(self, subject: Subject) -> bool:
        if not self._call.is_shell:
            return False
        if self._given_runs is None:
            self._given_runs = set(self._call.scan.commands().running(self._entry.command))
        return not self._given_runs.isdisjoint(subject.runs) if subject.runs else bool(self._given_runs)

    def _silencing_command(self, subject: Subject) -> str:
        """An `unless` that is a command counts in any spelling, and for the command's files and statements."""
        if len(subject.runs) != 1:
            return ""
        if self._silenced_runs is None:
            commands = [one for one in self._entry.unless if "command" in one and len(one["words"]) > 1]
            running = self._call.scan.commands().running
            self._silenced_runs = {run: command["text"] for command in commands for run in running([command])}
        run = subject.runs[0]
        client = run.inside if run.is_query else None
        return self._silenced_runs.get(client or run, "")

    def _contains(self, subject: Subject) -> bool:
        """As the file is before the call. One outside the project is never read."""
        touches = [subject.touch] if subject.touch else [one for one in self._call.touches if one.run in subject.runs]
        for touch in touches:
            if touch.inside is None or not system.exists(touch.path) or system.is_folder(touch.path):
                continue
            try:
                data = self._call.tree.read_in_project(touch.path)
            except (OSError, ValueError) as error:
                why = f"could not read {touch.shown} ({getattr(error, 'strerror', error)})"
                self._call.search.verdict.tell_user(f"{self._entry.file}: contains: {why}, so it was not checked.")
                continue
            if first_found(self._entry.contains, [data.decode(errors="replace")]):
                return True
            if len(data) > limits.FILE_READ.most:
                self._call.search.verdict.tell_user(limits.FILE_READ.notice(touch.shown))
        return False

    def _is_on_branch(self, subject: Subject) -> bool:
        if subject.runs and self._branches is None:
            self._branches = branches_of(self._call.line.runs)
        run = subject.runs[-1] if subject.runs else None
        if (
            self._branches
            and run in self._branches
            and (not subject.touch or top_of(subject.touch.path) == top_of(run.cwd))
        ):
            branch = self._branches[run]
        else:
            branch = branch_at(subject.touch.path if subject.touch else self._call.event.cwd)
        return is_on_branch(self._entry, branch, self._call.search)

    def _is_in_globs(self, subject: Subject) -> bool:
        if subject.touch:
            return is_in_globs(self._entry.paths, subject.touch)
        if self._runs_in_globs is None:
            self._runs_in_globs = {touch.run for touch in self._call.touches if is_in_globs(self._entry.paths, touch)}
        if not subject.runs:
            return bool(self._runs_in_globs)
        return any(not self._runs_in_globs.isdisjoint([run, *run.pieces]) for run in subject.runs)
