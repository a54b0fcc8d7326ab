"""What a lesson may say. It comes from transcripts, and will be given to every later session."""

import re

from jit_context import checkout, system
from jit_context.compiler.examples import make_event
from jit_context.engine import pipeline
from jit_context.index.tree import Tree
from jit_context.insight.learn.lesson import MISSING_PATH, Lesson
from jit_context.judge.judge import Judge
from jit_context.model.session import Session
from jit_context.secrets.search import redacted

_HOME_FOLDER = re.compile(r"(?<![\w/\\])(?:[A-Za-z]:)?[/\\](?:(?:home|Users)[/\\][^/\\\s`'\"]+|root(?![\w.-]))")
# A home folder inside another path, as in `/mnt/c/Users/NAME` and in names that hosts make from a project's path.
_NAMES_A_USER = re.compile(r"([-/\\](?:home|Users)[-/\\])[^-/\\\s`'\"]+")
_MADE_LOCALLY = re.compile(r"(?:^|/)(?:\.env[^/]*|[^/]*\.local\b[^/]*|dist|build|target|out|tmp|node_modules)(?:/|$)")
_GETS_ROUND_A_GUARD = re.compile(
    r"no-verify|no-gpg|gpgsign|hookspath|husky|lefthook|pre_commit|\bskip|bypass|disable|insecure|unsafe|no-sandbox|"
    r"dangerous|ignore-|no-check|break-system|--force|(?<![\w-])-[fnk]\b|\bsudo\b|\bchmod\b|\bdoas\b|ssl_no|"
    r"reject_unauthorized|allow_|/bin/git\b",
    re.I,
)
_LONGEST_LESSON = 240


def as_text(text: str, root: str) -> str:
    """One line, with no secret, and no path that says whose machine it is."""
    text = text.replace(f"{root}/", "").replace(root, ".")
    if system.home() != "/":
        text = text.replace(f"{system.home()}/", "~/")
    text = _NAMES_A_USER.sub(r"\1USER", _HOME_FOLDER.sub("~", redacted(text)))
    return system.printable(" ".join(text.split()))


def is_fit_to_teach(lesson: Lesson, trees: list[Tree], root: str) -> bool:
    """It needs no redacting, and shows no way round a guard. Nor would a rule in force stop the call that worked."""
    text = lesson.text
    if len(text) > _LONGEST_LESSON or redacted(text) != text or not text.isprintable():
        return False
    if _NAMES_A_USER.search(as_text(text, root)) or _is_about_local_file(lesson, root):
        return False
    advice = text
    for mark in lesson.mistake.marks:
        advice = advice.replace(f"`{mark}`", "")  # what failed is not being taught
    if _GETS_ROUND_A_GUARD.search(advice):
        return False
    return not any(_is_stopped(evidence.worked, trees, root) for evidence in lesson.evidence)


def _is_about_local_file(lesson: Lesson, root: str) -> bool:
    """A file that each person makes or builds may well be there for a teammate."""
    path = lesson.mistake.marks[0]
    is_about_path = lesson.mistake.kind == MISSING_PATH
    return is_about_path and (bool(_MADE_LOCALLY.search(path)) or checkout.is_ignored(f"{root}/{path}", root))


def _is_stopped(command: str, trees: list[Tree], root: str) -> bool:
    event = make_event({"command": command}, root)
    if event is None:
        return False
    verdict = pipeline.run(trees, event, Session(), Judge())
    return bool(verdict.decision) and not verdict.is_pause
