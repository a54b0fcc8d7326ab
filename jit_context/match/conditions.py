"""`unless`, `command`, `globs` and `after`: what holds back a tool rule whose trigger fired."""

from jit_context.index.pattern import describe, first_found
from jit_context.match.touch import is_in_globs
from jit_context.model import held

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.match.call import Call
    from jit_context.match.gates import Gate
    from jit_context.match.subject import Subject
    from jit_context.model.entry import Entry
    from jit_context.shell.run import Run


class Conditions:
    """One rule's conditions on one call. What is true of the whole call is worked out once, not for each subject."""

    def __init__(self, entry: "Entry", call: "Call") -> None:
        self._entry = entry
        self._call = call
        self._given_runs: set[Run] | None = None
        self._runs_in_globs: set[Run | None] | None = None
        self._gate: Gate | None = None

    def failed_by(self, subject: "Subject") -> tuple[str, str] | None:
        """The reason for holding this subject, with its detail. Raises TimeoutError."""
        entry = self._entry
        silencer = first_found(entry.unless, subject.texts)
        if silencer:
            return held.UNLESS, silencer["text"]
        if entry.command and not self._is_given_command(subject):
            return held.OTHER_COMMAND, describe(entry.command)
        if entry.paths and not self._is_in_globs(subject):
            return held.OTHER_FILES, describe(entry.paths)
        if entry.after:
            from jit_context.match.gates import Gate, describe_sleep

            self._gate = self._gate or Gate(entry, self._call)
            if not self._gate.is_awake_at(subject):
                return held.ASLEEP, describe_sleep(entry)
        return None

    def _is_given_command(self, subject: "Subject") -> bool:
        if not self._call.is_shell:
            return False
        if self._given_runs is None:
            from jit_context.match.commands.runs import runs_matching

            self._given_runs = set(runs_matching(self._entry.command, self._call.line))
        return not self._given_runs.isdisjoint(subject.runs) if subject.runs else bool(self._given_runs)

    def _is_in_globs(self, subject: "Subject") -> bool:
        if subject.touch:
            return is_in_globs(self._entry.paths, subject.touch)
        if self._runs_in_globs is None:
            self._runs_in_globs = {touch.run for touch in self._call.touches if is_in_globs(self._entry.paths, touch)}
        if not subject.runs:
            return bool(self._runs_in_globs)
        return any(not self._runs_in_globs.isdisjoint([run, *run.pieces]) for run in subject.runs)
