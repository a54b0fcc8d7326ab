"""Draft the rule that would enforce a duty which names a command or a path. Every draft is in shadow mode."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from jit_context.sources.draft import Frontmatter, Item
from jit_context.sources.instructions.drafts import Scope
from jit_context.sources.instructions.subjects import PROGRAMS, Paths, anywhere_in, command_words
from jit_context.sources.project import as_glob

_OTHER_PROGRAMS = {"python", "python3", "pip3", "node", "sudo", "rm", "curl", "wget", "chmod", "kill", "pkill", "sed"}
_OTHER_FILE = "some/other/file"
_GIT_FLAGS = {"--no-verify": "git commit", "--amend": "git commit", "--force": "git push", "--hard": "git reset"}

_NEVER = r"\b(?:never|do not|don['’]t|must not|must never)\s+(?:\w+ly\s+|ever\s+|hand-)?"
_SPANS = r"(?P<spans>`[^`]+`(?:(?:,? or |,? and |,? nor |, | ?/ ?)`[^`]+`)*)"
_NEVER_RUN = re.compile(rf"{_NEVER}(?:(?:use|run|call|invoke|execute|do)\s+(?:bare |plain |raw |the )?)?{_SPANS}", re.I)
_FORBIDDEN = re.compile(rf"^\W*(?:forbidden|prohibited):?\s+{_SPANS}", re.I)
_RUN_INSTEAD = re.compile(
    rf"\b(?:always|must) (?:use|run) `[^`]+`[^`]*?\b(?:not|instead of|rather than) {_SPANS}", re.I
)
_NEVER_RUN_ANY = re.compile(rf"{_NEVER}(?:run|execute)\s+{_SPANS}", re.I)
_NEVER_PUSH = re.compile(rf"{_NEVER}(?:commit or )?push (?:\w+ly |straight )?to (?:the )?{_SPANS}", re.I)
_NEVER_COMMIT_TO = re.compile(rf"{_NEVER}commit (?:or push )?(?:\w+ly |straight )?(?:to|on) (?:the )?{_SPANS}", re.I)
_BRANCH = re.compile(r"\w([\w/-]*\w)?")
_NEVER_FLAG = re.compile(rf"{_NEVER}[^`.;—]*`(?P<flag>--[\w-]+)`", re.I)
_FILLER = r"(?:(?:the|an?|any|anything|files?|generated|code|in|under|inside|from|to|by hand|directly|manually)\s+)*"
_NEVER_EDIT = re.compile(rf"{_NEVER}(?:edit|modify|change|touch|write|update)\s+{_FILLER}{_SPANS}", re.I)
_NEVER_DELETE = re.compile(rf"{_NEVER}(?:delete|remove)\s+{_FILLER}{_SPANS}", re.I)
_NEVER_COMMIT = re.compile(rf"{_NEVER}(?:commit|check in)\s+(?!to |directly )(?:the |a |any |your )?{_SPANS}", re.I)
_IS_GENERATED = re.compile(
    rf"^\W*?(?P<path>[\w./-]*\w/?)`?\s[^`]*generated[^`]*"
    rf"{_NEVER}(?:edit|modify)\b(?: it| them| manually| by hand|\W*$)",
    re.I,
)
_RUN_FIRST = re.compile(r"\b(?:always|must) run `(?P<command>[^`]+)`", re.I)
_BEFORE_GIT = re.compile(r"\bbefore (?:you |each |every |any |a )?(commit|push)", re.I)
_BEFORE_FINISHING = re.compile(r"\bbefore (?:you )?finish|\bafter (?:you )?(?:mak|chang|edit|any|every)", re.I)
# What follows a ban may take most of it back.
_EXCEPTION = re.compile(
    r"\s*(?:(?:\w+ )?(?:without|between|when|while|if)|with|on|against|before|after)\b(?! hand)", re.I
)


class Rule(NamedTuple):
    dimension: str
    name: str
    fields: Frontmatter
    comment: str = ""


def rules_for(duty: str, scope: Scope, paths: Paths) -> Iterator[Rule]:
    words = " ".join(re.sub(r"\*\*|__", _unless_in_code, duty).split())
    for sentence in re.split(r"(?<=\D[.!?]) (?=[A-Z])", words):
        yield from _banned_commands(sentence, scope)
        yield from _protected_branches(sentence, scope)
        yield from _protected_paths(sentence, scope, paths)
        yield from _required_commands(sentence, scope)


def as_reason(duty: str) -> str:
    """The body of its rule: the duty, without the bullet or the drawn branch that a single line starts with."""
    return duty if "\n" in duty else " ".join(re.sub(r"^\s*([-*+] |[│├└─ ]+)", "", duty).split())


def _unless_in_code(mark: re.Match[str]) -> str:
    return mark[0] if mark.string.count("`", 0, mark.start()) % 2 else ""


def _spans(pattern: re.Pattern[str], sentence: str) -> list[str]:
    found = [one for one in pattern.finditer(sentence) if not _EXCEPTION.match(sentence, one.end())]
    return [span for one in found for span in re.findall(r"`([^`]+)`", one["spans"])]


def _rule(dimension: str, title: str, trigger: Frontmatter, scope: Scope, fires: Item, quiet: Item) -> Rule:
    mode = "block, shadow" if dimension == "tools" else "shadow"
    fields = {"title": scope.label(title), **trigger, "mode": mode, "fires": [fires], "quiet": [quiet]}
    return Rule(dimension, title, fields)


def _banned_commands(sentence: str, scope: Scope) -> Iterator[Rule]:
    bans = (_NEVER_RUN, _FORBIDDEN, _RUN_INSTEAD)
    commands = [span for ban in bans for span in _spans(ban, sentence) if _is_command(span)]
    # What is said to be run is a command, whatever its program.
    commands += [span for span in _spans(_NEVER_RUN_ANY, sentence) if re.fullmatch(r"[a-z][\w ./:=@-]*\w", span)]
    flags = [found["flag"] for found in _NEVER_FLAG.finditer(sentence) if found["flag"] in _GIT_FLAGS]
    if re.search(r"\b(git|commit|push|hook|reset)", sentence, re.I):
        commands += [f"{_GIT_FLAGS[flag]} {flag}" for flag in flags]
    if re.search(rf"{_NEVER}force[- ]push(?! to)", sentence, re.I):
        commands.append("git push --force")
    go_there = _go_there(scope)
    for command in dict.fromkeys(commands):
        program = command.rpartition("/")[2].replace(".", "[.]")
        match = command if " " in command else f"~^{program}( |$)"  # as a word, `pip` is also in `uv pip`
        trigger = {"tool": "Bash", "match": match, "within": scope.as_value}
        mention = f"git commit -m {shlex.quote(f'Explain {command}')}"
        yield _rule("tools", f"No {command}", trigger, scope, go_there + command, go_there + mention)


def _protected_branches(sentence: str, scope: Scope) -> Iterator[Rule]:
    go_there = _go_there(scope)
    for branch in filter(_BRANCH.fullmatch, _spans(_NEVER_PUSH, sentence)):
        trigger = {"tool": "Bash", "match": f"~^git push .*[ :]{branch}( |$)", "within": scope.as_value}
        fires = f"{go_there}git push origin {branch}"
        yield _rule("tools", f"No pushing to {branch}", trigger, scope, fires, f"{fires}-fix")
    for branch in filter(_BRANCH.fullmatch, _spans(_NEVER_COMMIT_TO, sentence)):
        trigger = {"tool": "Bash", "match": "git commit", "branch": branch, "within": scope.as_value}
        fires, quiet = (f"{go_there}git switch {target} && git commit" for target in (branch, "-c topic"))
        yield _rule("tools", f"No committing to {branch}", trigger, scope, fires, quiet)


def _go_there(scope: Scope) -> str:
    """What an example starts with, so that it runs in the rule's folder."""
    return f"cd {shlex.quote(scope.folder)} && " if scope.folder else ""


def _is_command(span: str) -> bool:
    is_known = span.partition(" ")[0] in PROGRAMS | _OTHER_PROGRAMS or bool(command_words(span))
    return is_known and bool(re.fullmatch(r"[\w ./:=@-]+", span)) and "..." not in span


def _protected_paths(sentence: str, scope: Scope, paths: Paths) -> Iterator[Rule]:
    generated = [found["path"] for found in _IS_GENERATED.finditer(sentence)]
    for cited in _spans(_NEVER_EDIT, sentence) + generated:
        if place := _place(cited, scope, paths):
            trigger = {"tool": "Edit|Write", "globs": place.glob}
            yield place.explain(_rule("tools", f"No edits to {cited}", trigger, scope, place.inside, _OTHER_FILE))
    for verb, pattern, command in (("deleting", _NEVER_DELETE, "rm"), ("committing", _NEVER_COMMIT, "git add")):
        for cited in _spans(pattern, sentence):
            if place := _place(cited, scope, paths):
                trigger = {"tool": "Bash", "match": command, "globs": place.glob}
                fires, quiet = (f"{command} {shlex.quote(path)}" for path in (place.inside, _OTHER_FILE))
                yield place.explain(_rule("tools", f"No {verb} {cited}", trigger, scope, fires, quiet))


class _Place(NamedTuple):
    glob: str
    inside: str  # a file that it matches
    is_tracked: bool

    def explain(self, rule: Rule) -> Rule:
        """`jit check` would take a glob that matches no tracked file for a slip."""
        return rule if self.is_tracked else rule._replace(comment=f"check-ignore: {self.glob}")


def _place(cited: str, scope: Scope, paths: Paths) -> _Place | None:
    glob = paths.glob(cited, scope.folder)
    is_tracked = glob is not None
    if glob is None and re.fullmatch(r"(\.?\w[\w-]*/)+|\.env[\w.]*", cited):  # such as what git ignores
        glob = anywhere_in(scope.folder, as_glob(cited))
    if glob is None or "{" in glob:
        return None
    example = glob.replace("\\", "").lstrip("/").replace("**/", "").replace("**", "*").replace("*", "example")
    return _Place(glob, f"{example}example.txt" if example.endswith("/") else example, is_tracked)


def _required_commands(sentence: str, scope: Scope) -> Iterator[Rule]:
    """Such a rule sleeps until a file is edited, and again once the command has passed."""
    before_git = _BEFORE_GIT.search(sentence)
    if not (before_git or _BEFORE_FINISHING.search(sentence)):
        return
    # "Before committing, always run:" is followed by a list of them.
    listed = (
        re.findall(r"`([^`]+)`", sentence.partition("run:")[2]) if re.search(r"(always|must) run:", sentence) else []
    )
    commands = [found["command"] for found in _RUN_FIRST.finditer(sentence)] + listed
    edited = f"{scope.folder}/example.txt".lstrip("/")
    for command in filter(_is_command, commands):
        sleep = {"after": scope.as_value or "**", "until": " ".join(command_words(command)) or command}
        if before_git:
            action = f"git {before_git[1].lower()}"
            trigger = {"tool": "Bash", "match": action, **sleep}
            fires, quiet = ({"command": line, "edited": edited} for line in (action, f"{command} && {action}"))
            yield _rule("tools", f"{command} before {action}", trigger, scope, fires, quiet)
        else:
            fires, quiet = {"reply": "Done.", "edited": edited}, {"reply": "Done."}
            yield _rule("replies", f"{command} before finishing", sleep, scope, fires, quiet)
