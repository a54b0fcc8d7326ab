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
    r"dangerous|ignore-|no-check|break-system|--force|(?<![\w-])-[a-z]?[fnk][a-z]{0,2}\b|"
    r"\bsudo\b|\bchmod\b|\bdoas\b|ssl_no|"
    r"reject_unauthorized|allow_|/bin/git\b",
    re.I,
)
# A lesson that so much as names one of these could be read as advice to do it.
_DELICATE = re.compile(
    r"hook|verif|skip|prod(?:uction)?\b|deploy|destroy|reset|\bdrop|delete|purge|wipe|publish|release|`rm\b", re.I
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
    """It holds no secret, and shows no way to harm or round a guard. Nor would a rule stop the call that worked."""
    text, error = lesson.text, lesson.mistake.error
    if len(text) > _LONGEST_LESSON or not text.isprintable() or _holds_secret(lesson):
        return False
    if _NAMES_A_USER.search(as_text(text, root)) or _NAMES_A_USER.search(error) or _is_about_local_file(lesson, root):
        return False
    if lesson.mistake.kind != MISSING_PATH and _DELICATE.search(as_text(text, root)):
        return False
    advice = text
    for mark in lesson.mistake.marks:
        advice = advice.replace(f"`{mark}`", "")  # what failed is not being taught
    if _GETS_ROUND_A_GUARD.search(advice):
        return False
    return not any(_is_stopped(evidence.worked, trees, root) for evidence in lesson.evidence)


def _holds_secret(lesson: Lesson) -> bool:
    """A word such as `-pPASSWORD` shows itself to be one only in the command that it came from."""
    said = f"{lesson.text}\n{lesson.mistake.error}"
    for command in [command for one in lesson.evidence for command in (one.failed, one.worked)]:
        for word in set(command.split()) - set(redacted(command).split()):
            if re.sub("['\"]", "", word) in said:
                return True
    return redacted(said) != said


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
