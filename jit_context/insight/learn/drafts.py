"""Choose the lessons to offer, and write those that are kept as entries.

The agent mends most of these failures with its next call, so a lesson saves something only if it comes beforehand.
Those that recur therefore share one short `always` entry in each tree. The others fire on their error.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from jit_context import system, user_files
from jit_context.checkout import project_of
from jit_context.index.places import cache_path
from jit_context.index.tree import Tree
from jit_context.insight.learn.lesson import MISSING_PATH, Lesson
from jit_context.insight.learn.safety import as_text
from jit_context.model.entry import MANUAL
from jit_context.sources import manual
from jit_context.sources.draft import render, slug

SHARED_FILE = f"vocabulary/{MANUAL}/lessons.md"
MOST_SHARED_BYTES = 1000
_SHARED_HEAD = render({"title": "Lessons from earlier sessions", "always": "true"}, "").rstrip() + "\n"
# A personal entry of the same name as the project's would be replaced by it.
_PERSONAL_FILE = f"vocabulary/{MANUAL}/lessons-of-this-machine.md"


@dataclass
class Draft:
    lesson: Lesson
    text: str  # the lesson, as it is written
    root: str  # of the tree that it goes to
    file: str
    addition: str  # a line of the shared entry, or a whole entry

    @property
    def is_shared(self) -> bool:
        return self.file in (SHARED_FILE, _PERSONAL_FILE)

    @property
    def is_personal(self) -> bool:
        return self.root == system.home()

    @property
    def path(self) -> Path:
        return Path(Tree(self.root).folder, self.file)


class Drafter:
    """It keeps count of the room that is left in the shared entries."""

    def __init__(self, project: str) -> None:
        self._project = project
        self._sizes: dict[Path, int] = {}

    def draft(self, lesson: Lesson) -> Draft:
        text = as_text(lesson.text, self._project)
        is_personal = lesson.mistake.is_personal or "~/" in text
        root = system.home() if is_personal else self._project
        shared = Draft(lesson, text, root, _PERSONAL_FILE if is_personal else SHARED_FILE, f"- {text}\n")
        if shared.path not in self._sizes:
            self._sizes[shared.path] = len(_shared_text(shared.path).encode())
        size = self._sizes[shared.path] + len(shared.addition.encode())
        if lesson.sessions > 1 and size <= MOST_SHARED_BYTES:
            self._sizes[shared.path] = size
            return shared
        return Draft(lesson, text, root, *_on_error(lesson, text, self.name_on_error(lesson)))

    def name_on_error(self, lesson: Lesson) -> str:
        words = slug(as_text(" ".join(lesson.mistake.marks), self._project))
        return f"{words[:40].strip('-')}-{lesson.id[:4]}"


def one_of_each_gist(lessons: list[Lesson], dropped: list[str]) -> list[Lesson]:
    unwanted = {lesson.gist for lesson in lessons if lesson.id in dropped}
    by_gist: dict[tuple[str, ...], Lesson] = {}
    for lesson in lessons:
        by_gist.setdefault(lesson.gist, lesson)
    return [lesson for gist, lesson in by_gist.items() if gist not in unwanted]


def keep(draft: Draft) -> None:
    tree = Tree(draft.root)
    if not draft.is_shared:
        manual.add_entry(tree, draft.file, draft.addition)
        return
    with user_files.locked(draft.root):
        user_files.write({draft.path: _shared_text(draft.path) + draft.addition})


def read_dropped(project: str) -> list[str]:
    """The ids of the lessons that this user does not want to see again."""
    try:
        return list(map(str, json.loads(system.read_text(_dropped_path(project)))))
    except (ValueError, TypeError):
        return []


def drop(project: str, lesson: Lesson) -> None:
    system.replace(_dropped_path(project), json.dumps([*read_dropped(project), lesson.id]).encode())


def _dropped_path(project: str) -> str:
    return cache_path(project_of(project), "dropped-lessons.json")


def _shared_text(path: Path) -> str:
    file = user_files.read(path, missing_ok=True)
    return file.text.rstrip("\n") + "\n" if file.exists else _SHARED_HEAD


def _on_error(lesson: Lesson, text: str, name: str) -> tuple[str, str]:
    """The file and text of an entry that only reminds, when the mistake is made again."""
    mistake = lesson.mistake
    if mistake.kind == MISSING_PATH:
        fields = {"globs": ["/" + re.sub(r"([][*?{}!\\])", r"\\\1", mistake.marks[0])]}
        return f"paths/{MANUAL}/{name}.md", render(fields, text)
    pattern = "~" + re.sub(r"([][\\.^$*+?(){}|])", r"\\\1", mistake.error)
    rule = {"tool": "Bash", "field": "output", "match": pattern, "mode": "once"}
    if mistake.command:
        rule["command"] = mistake.command
    return f"tools/{MANUAL}/{name}.md", render(rule, text)
