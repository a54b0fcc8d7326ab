"""The conditions that can hold back an entry whose trigger has fired. They are the same in every dimension.

A trigger yields subjects. `try_entry` keeps those that meet all the entry's conditions, and holds the hit if none does.
"""

from jit_context import system
from jit_context.hints import Callable
from jit_context.index.pattern import describe, first_found
from jit_context.match import within
from jit_context.match.branches import Branches
from jit_context.match.context import Context
from jit_context.match.fields import text_of
from jit_context.match.gates import Gate, describe_sleep
from jit_context.match.subject import Subject
from jit_context.match.touch import is_in_globs
from jit_context.model import held, limits
from jit_context.model.call import WRITES
from jit_context.model.entry import MAIN_AGENT, MASK, NAMED, SHOWS_SECRET, Entry
from jit_context.model.hit import Hit
from jit_context.shell.run import Run

Trigger = Callable[[Entry, Context], list[Subject]]
Failure = tuple[str, str]  # a reason from `held`, and its detail

_MOST_SUBJECTS_ASKED_ABOUT = 5  # once so many are at stake, the rest would change neither the verdict nor its text
_BINARY_WITHIN = 8000  # bytes; no text has four zero bytes in a row, and nearly every other file has them early


def try_entry(hit: Hit, trigger: Trigger, context: Context) -> list[Subject]:
    """Return the subjects that fire the entry. With none, the hit is held, or asks because a limit was met."""
    entry = hit.entry
    try:
        context.check_time_left(entry)
        subjects = trigger(entry, context)
        conditions = Conditions(hit, context)
        failures = [conditions.failed_by(subject) for subject in subjects]
    except TimeoutError:
        context.note_time_out(entry)
        if entry.can_refuse:
            hit.violate("The rule's pattern took too long to tell, so it counts as a match.")
        else:
            hit.hold(held.TOO_SLOW)
        return []
    except limits.Unchecked as limit:
        context.notices.add(str(limit))
        if entry.can_refuse:
            hit.ask_unchecked(str(limit))
        else:
            hit.hold(held.PAST_LIMIT)
        return []

    kept = [subject for subject, failure in zip(subjects, failures, strict=True) if not failure]
    if subjects:
        hit.why = (kept or subjects)[0].trigger or hit.why
    if not kept:
        hit.hold(*next(filter(None, failures), (held.NOT_TRIGGERED, "")))
    hit.files = [subject.touch.path for subject in kept if subject.touch]
    return kept


class Conditions:
    """One entry's conditions on one event. What is true of the whole call is worked out once, not for each subject."""

    def __init__(self, hit: Hit, context: Context) -> None:
        self._hit = hit
        self._entry = hit.entry
        self._context = context
        self._call = context.call
        self._branches = Branches(context)
        self._gate: Gate | None = None
        self._given_runs: set[Run] | None = None
        self._runs_in_globs: set[Run | None] | None = None
        self._silenced_runs: dict[Run, str] | None = None
        self._subjects_at_stake = 0

    def failed_by(self, subject: Subject) -> Failure | None:
        """Return the first condition that this subject does not meet. Raises TimeoutError and Unchecked."""
        entry = self._entry
        if entry.hosts and self._context.event.host not in entry.hosts:
            return held.OTHER_HOST, ", ".join(entry.hosts)
        if entry.agents and not self._is_for_this_agent():
            return held.OTHER_AGENT, ", ".join(entry.agents)
        if not subject.is_unread and (failure := self._failed_by_content(subject)):
            return failure
        if entry.branch and not self._branches.allow(entry, subject):
            return held.OTHER_BRANCH, ", ".join(entry.branch)
        if entry.after and not self._is_awake(subject):
            return held.ASLEEP, describe_sleep(entry)
        if entry.only_if and not self._is_at_stake(subject):  # last, because it may have to ask git
            return held.NOTHING_AT_STAKE, entry.only_if
        return None

    def _failed_by_content(self, subject: Subject) -> Failure | None:
        """Try the conditions on what the subject says and touches."""
        entry = self._entry
        if entry.on_write and not entry.before_edit and not (subject.touch and subject.touch.action == WRITES):
            return held.NOT_AN_EDIT, ""
        unless = [] if entry.action == MASK else entry.unless  # a mask tries it on each match, and not on the whole
        if silencer := first_found(unless, subject.texts):
            return held.UNLESS, silencer["text"]
        # In an entry that is not a rule, `command` and `globs` are triggers.
        if entry.tools and entry.command and not self._is_given_command(subject):
            return held.OTHER_COMMAND, describe(entry.command)
        if entry.tools and entry.paths and not self._is_in_globs(subject):
            return held.OTHER_FILES, describe(entry.paths)
        if unless and (silencing_command := self._silencing_command(subject)):
            return held.UNLESS, silencing_command
        if entry.contains and not self._contains(subject):
            return held.OTHER_TEXT, describe(entry.contains)
        if entry.within and not within.is_met(self._hit, subject, self._context):
            return held.ELSEWHERE, describe(entry.within)
        return None

    def _is_at_stake(self, subject: Subject) -> bool:
        """A mask needs no fact, since it replaces only what it finds."""
        context = self._context
        if context.assumes_facts or subject.is_unread or self._entry.action == MASK:
            return True
        if self._entry.field == "output" and self._entry.only_if == SHOWS_SECRET:
            from jit_context.secrets.search import find_secrets

            return bool(find_secrets(subject.texts[0]))
        if self._subjects_at_stake >= _MOST_SUBJECTS_ASKED_ABOUT:
            return True
        from jit_context.match.facts import only_if  # few calls come this far
        from jit_context.match.facts.inquiry import Inquiry

        call = self._call
        if call.inquiry is None:
            line = call.line if call.is_shell else None
            call.inquiry = Inquiry(call.given, context.event.cwd, line, call.files, context.session)
        is_at_stake = only_if.holds(self._entry.only_if, subject, call.inquiry)
        if is_at_stake and not (self._entry.require or self._entry.forbid):
            self._subjects_at_stake += 1
        return is_at_stake

    def _is_for_this_agent(self) -> bool:
        """Where the host does not say which agent is calling, the entry holds for all that it may be."""
        event, wanted = self._context.event, self._entry.agents
        if not event.abilities.names_agent_kinds and self._entry.can_refuse:
            return True
        kind = event.agent_kind.lower()
        is_named = kind in wanted or kind.rpartition(":")[2] in wanted  # a plugin's agent is `plugin:name`
        if not event.agent:
            return MAIN_AGENT in wanted or is_named
        if kind:
            return is_named
        return wanted != [MAIN_AGENT]

    def _is_awake(self, subject: Subject) -> bool:
        self._gate = self._gate or Gate(self._entry, self._context)
        return self._gate.is_awake_at(subject)

    def _is_given_command(self, subject: Subject) -> bool:
        if self._entry.scope == NAMED and subject.touch and subject.touch.file.is_redirect:
            return False  # in `git checkout main > log`, it is the shell that writes the log
        if self._given_runs is None:
            self._given_runs = set(self._call.commands().running(self._entry.command))
        return not self._given_runs.isdisjoint(subject.runs) if subject.runs else bool(self._given_runs)

    def _is_in_globs(self, subject: Subject) -> bool:
        globs = self._entry.paths
        if subject.touch:
            return is_in_globs(globs, subject.touch)
        if self._runs_in_globs is None:
            self._runs_in_globs = {touch.run for touch in self._context.touches if is_in_globs(globs, touch)}
        if not subject.runs:
            return bool(self._runs_in_globs)
        return any(not self._runs_in_globs.isdisjoint([run, *run.pieces]) for run in subject.runs)

    def _silencing_command(self, subject: Subject) -> str:
        """An `unless` that is a command counts in any spelling, and for the command's files and statements."""
        if len(subject.runs) != 1:
            return ""
        if self._silenced_runs is None:
            commands = [one for one in self._entry.unless if "command" in one and len(one["words"]) > 1]
            running = self._call.commands().running
            self._silenced_runs = {run: command["text"] for command in commands for run in running([command])}
        run = subject.runs[0]
        client = run.inside if run.is_query else None
        return self._silenced_runs.get(client or run, "")

    def _contains(self, subject: Subject) -> bool:
        """The file is read as it is before the call. One outside the project is never read."""
        context = self._context
        touches = [subject.touch] if subject.touch else [one for one in context.touches if one.run in subject.runs]
        for touch in touches:
            if touch.inside is None or not system.exists(touch.path) or system.is_folder(touch.path):
                continue
            try:
                data = _read_in_project(touch.path, context.tree.project)
            except (OSError, ValueError) as error:
                why = f"could not read {touch.shown} ({getattr(error, 'strerror', error)})"
                context.notices.add(f"{self._entry.file}: contains: {why}, so it was not checked.")
                continue
            is_binary = b"\0\0\0\0" in data[:_BINARY_WITHIN]
            if first_found(self._entry.contains, [data.decode(errors="replace") if is_binary else text_of(data)]):
                return True
            if len(data) > limits.FILE_READ.most and not is_binary:
                raise limits.Unchecked(limits.FILE_READ.notice(touch.shown))
        return False


def _read_in_project(path: str, project: str) -> bytes:
    """Read a little past the limit, to show that there is more: a whole character, in any encoding."""
    target = system.real(path)
    if system.relative(target, system.real(project)) is None:
        raise OSError(0, "It is outside the project", path)
    return system.read(target, limits.FILE_READ.most + 4)
