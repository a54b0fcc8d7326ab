"""Go through past sessions once, and gather each mistake with what mended it."""

from dataclasses import dataclass, field

from jit_context.insight.learn import missing_paths, recurring, wrong_use
from jit_context.insight.learn.lesson import (
    ENVIRONMENT,
    MISSING_PATH,
    RECURRING,
    USAGE,
    Evidence,
    Lesson,
    Mistake,
    Step,
)
from jit_context.insight.transcripts.history import History
from jit_context.model.event import RESULT

_CALLS_TO_VARY = 4  # a variant comes within so many calls, or the agent has gone on to something else
_CALLS_TO_PASS = 8
_LONGEST_EVIDENCE = 2000  # characters, before it is redacted and cut for showing


@dataclass
class _Open:
    """A failure that has not been mended yet."""

    lesson: Lesson
    step: Step
    since: list[Step] = field(default_factory=list)


class Collector:
    def __init__(self, root: str) -> None:
        self.lessons: dict[Mistake, Lesson] = {}
        self.sessions = 0
        self._root = root
        self._wrong_uses: list[Lesson] = []  # those with advice, which a later success would make untrue

    def read(self, history: History) -> None:
        history.wants_results = True
        for moments in history.sessions():
            open_by_agent: dict[str, list[_Open]] = {}
            for when, event in moments:
                if event.kind == RESULT and event.call and when >= history.since:
                    still_open = open_by_agent.setdefault(event.agent, [])
                    still_open[:] = self._follow(still_open, Step(when, event))
            self.sessions += bool(open_by_agent)

    def mistake_of(self, step: Step) -> Mistake | None:
        if not step.command:
            return missing_paths.mistake_of(step, self._root)
        return wrong_use.mistake_of(step) or missing_paths.mistake_of(step, self._root) or recurring.mistake_of(step)

    def _follow(self, still_open: list[_Open], step: Step) -> list[_Open]:
        """Take one more step, and return the failures that are open after it."""
        for failure in still_open:
            failure.since.append(step)
        still_open = [failure for failure in still_open if not self._is_settled(failure, step)]
        if not (step.event.failed or wrong_use.is_hidden_by_pipe(step)):
            self._note_what_works(step, still_open)
        elif mistake := self.mistake_of(step):
            if mistake not in self.lessons:
                self.lessons[mistake] = Lesson(mistake)
            lesson = self.lessons[mistake]
            lesson.add_failure(Evidence(step.when, step.event.session, _shown(step), mistake.error))
            still_open = [failure for failure in still_open if failure.lesson is not lesson]
            still_open.append(_Open(lesson, step))
        return still_open

    def _is_settled(self, failure: _Open, step: Step) -> bool:
        """The step has mended the failure, or the agent has gone on too long without."""
        mistake = failure.lesson.mistake
        if mistake.kind == RECURRING:
            has_passed = bool(step.command) and not step.event.failed and recurring.passes(mistake, step)
            if has_passed and (found := recurring.advice_from(mistake, failure.since)):
                self._mend(failure, *found)
            # After an edit, nothing tells whether the edit or a command mended it.
            return has_passed or step.is_edit or len(failure.since) >= _CALLS_TO_PASS
        advice = ""
        if mistake.kind == MISSING_PATH and not step.event.failed:
            advice = missing_paths.advice_from(mistake, step, self._root)
        elif step.command and not step.event.failed and not wrong_use.is_wrong_use(step):
            advice = wrong_use.advice_from(mistake, failure.step, step)
        if advice:
            self._mend(failure, advice, step)
        return bool(advice) or len(failure.since) >= _CALLS_TO_VARY

    def _mend(self, failure: _Open, advice: str, worked: Step) -> None:
        step, lesson = failure.step, failure.lesson
        if not lesson.advice and lesson.mistake.kind in (USAGE, ENVIRONMENT):
            self._wrong_uses.append(lesson)
        evidence = Evidence(step.when, step.event.session, _shown(step), lesson.mistake.error, _shown(worked))
        lesson.add_mending(advice, evidence, len(failure.since) - 1)

    def _note_what_works(self, step: Step, still_open: list[_Open]) -> None:
        for mistake in missing_paths.found_by(step, self._root):
            if mistake in self.lessons:
                self.lessons[mistake].is_over = True
        unmended = [failure.lesson for failure in still_open if failure.lesson.mistake.kind in (USAGE, ENVIRONMENT)]
        for lesson in self._wrong_uses + unmended:
            lesson.is_over |= wrong_use.works_after_all(lesson.mistake, step)


def _shown(step: Step) -> str:
    text = step.command or " ".join([step.call.given.tool, *(file.path for file in step.call.files)])
    return text[:_LONGEST_EVIDENCE]
