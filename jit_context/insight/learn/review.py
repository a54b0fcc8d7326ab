"""Set lessons beside the entries that are written already, and find the entries that are not working."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from jit_context.index.pattern import search
from jit_context.index.tree import Tree, label_of
from jit_context.insight.figures import all_entries
from jit_context.insight.learn.lesson import MISSING_PATH, RECURRING, Lesson
from jit_context.insight.learn.safety import as_text
from jit_context.insight.records import Log
from jit_context.model.entry import Entry
from jit_context.model.hit import DELIVERED, PAUSED, REFUSED
from jit_context.runtime import log

_LEAST_TIMES = 2  # that a failure went on, or that a refusal was let through
_LEAST_SHARE_ALLOWED = 0.25  # of a rule's refusals


class Written:
    """The entries in force, and what the log says of them. An entry is named by its tree's label and its file."""

    def __init__(self, trees: list[Tree], main: Tree) -> None:
        self._project = main.project
        self._entries = {
            tree.label + file: (entry, tree.body(entry) or "")
            for tree in trees
            for file, entry in all_entries(tree).items()
        }
        self._first_given: dict[tuple[str, str], float] = {}  # by entry and session
        self._refusals: Counter[str] = Counter()
        records = Log.of(main)
        for record in records.read():
            for hit in record.get("hits", []):
                if hit["outcome"] in (DELIVERED, PAUSED) and not hit.get("shadow"):
                    self._first_given.setdefault((_name(hit), record.get("session", "")), record["time"])
                elif hit["outcome"] == REFUSED and not hit.get("shadow"):
                    self._refusals[_name(hit)] += 1
        allowances = [record for record in records.overrides if record["event"] == log.ALLOW]
        self._allowed = Counter(_name(hit) for record in allowances for hit in record.get("hits", []))

    def entries_about(self, lesson: Lesson) -> list[str]:
        """The entries that cover this mistake already."""
        return [name for name, (entry, body) in self._entries.items() if _covers(entry, body, lesson, self._project)]

    def not_working(self, lessons: list[Lesson]) -> list[dict[str, Any]]:
        went_on: Counter[str] = Counter()
        for lesson in lessons:
            if len(lesson.failures) >= _LEAST_TIMES and (names := self.entries_about(lesson)):
                went_on[names[0]] += sum(self._had_come(names[0], *failure) for failure in lesson.failures)
        found = [
            _finding(
                name, times, f"its failure came {times} more times after it was delivered. Reword it, or add a rule."
            )
            for name, times in went_on.items()
            if times >= _LEAST_TIMES
        ]
        for name, times in self._allowed.items():
            if name in self._entries and times >= max(_LEAST_TIMES, self._refusals[name] * _LEAST_SHARE_ALLOWED):
                problem = f"{times} of its refusals were let through with `jit allow`. Narrow it, or use `mode: ask`."
                found.append(_finding(name, times, problem))
        return found

    def _had_come(self, name: str, session: str, failed_at: float) -> bool:
        """An entry that fires on an error comes a moment after it, which is too late for that failure."""
        return self._first_given.get((name, session), failed_at) < failed_at


def _name(hit: dict[str, Any]) -> str:
    return label_of(hit.get("tree", "")) + str(hit["entry"])


def _finding(name: str, times: int, problem: str) -> dict[str, Any]:
    return {"entry": name, "times": times, "problem": problem}


def _covers(entry: Entry, body: str, lesson: Lesson, project: str) -> bool:
    """The entry fires on the mistake's error, or one of its paragraphs or list items names all that the lesson does."""
    mistake = lesson.mistake
    commands = [f"{pattern['text']} " for pattern in entry.command]
    is_on_its_command = not commands or f"{mistake.command} ".startswith(tuple(commands))
    if entry.field == "output" and entry.match and is_on_its_command and mistake.kind != MISSING_PATH:
        with suppress(TimeoutError):
            if search(entry.match, mistake.error) and not search(entry.match, "error"):
                return True
    marks = list(mistake.marks)
    if lesson.advice and (mistake.kind == RECURRING or len(marks) == 1):
        marks = list(lesson.quoted)  # one name alone stands in too many entries
    marks = [as_text(mark, project) for mark in marks]
    if not all(mark.lower() in body.lower() for mark in marks):
        return False
    passages = re.split(r"\n\s*\n|\n\s*[-*] ", body.lower())
    return any(all(_has_word(passage, mark.lower()) for mark in marks) for passage in passages)


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None
