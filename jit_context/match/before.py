"""`before`: the agent must have an entry before some command runs, or before it edits the entry's files.

The entry is given on an earlier sign of that call, where there is one. Otherwise the call is paused once, with the
entry as the reason. Reading a file is a sign of editing it, and needs no code here, because the entry's globs fire.
"""

from jit_context.index.pattern import fold
from jit_context.index.table import unescape
from jit_context.match.commands.find import Commands
from jit_context.match.context import Context
from jit_context.match.knowledge import try_each
from jit_context.match.prompt_text import own_words
from jit_context.match.subject import Subject, of_command
from jit_context.match.touch import deciding_pattern
from jit_context.model.call import WRITES
from jit_context.model.entry import BLOCK, Entry, Pattern
from jit_context.model.event import PROMPT
from jit_context.model.hit import Hit
from jit_context.shell.line import Line

_DIMENSIONS = ("paths", "vocabulary")
_PULL_REQUEST = "git push; gh pr create; glab mr create"
# The commands that usually follow one of git's subcommands, and those that a prompt asks for with a few words.
_AFTER_GIT = {"status": "git commit", "diff": "git commit", "add": "git commit", "push": _PULL_REQUEST}
_ASKED_FOR_BY = {
    **dict.fromkeys(["commit", "commits", "committing"], "git commit"),
    **dict.fromkeys(["pr", "pull request", "merge request"], _PULL_REQUEST),
    "push": "git push",
    "rebase": "git rebase",
}
_PROMPT_READ = 8000  # characters
_BETWEEN_WORDS = str.maketrans("`'\"()[],;!?*&|", " " * 14)


def due(context: Context) -> list[Hit]:
    """The entries that this call must wait for. Those that the agent already has are held later."""
    call = context.call
    edited = [touch for touch in context.touches if touch.action == WRITES and not touch.file.is_in_folder]

    def trigger(entry: Entry, context: Context) -> list[Subject]:
        subjects = _running(entry, call.commands())
        for touch in edited if entry.before_edit else []:
            if pattern := deciding_pattern(entry.paths, touch.forms):
                subjects.append(Subject(touch.forms, touch=touch))
                subjects[-1].trigger = pattern["text"]
        return subjects

    ids = _filed_under(context, "before", call.searchable_command()) if call.is_shell else []
    if edited:
        ids += _filed_under(context, "before edit", " ".join(form for touch in edited for form in touch.forms))
    hits = try_each(list(dict.fromkeys(ids)), trigger, context)
    for hit in hits:
        hit.action = BLOCK
        hit.pauses = True
        hit.about = {}  # no judge is asked: the author has said when the entry is needed
    return hits


def foreseen(context: Context) -> list[Hit]:
    """The entries for the commands that this prompt or call is a sign of."""
    if not any(context.tree.table(dimension).count("before") for dimension in _DIMENSIONS):
        return []
    words = _words_of(own_words(context.event.text)) if context.event.kind == PROMPT else ""
    coming = [command for sign, command in _ASKED_FOR_BY.items() if f" {sign} " in words]
    for run in context.call.line.runs:
        subcommands = [run.words[at] for at in run.roles.having("sub")]
        if run.tool == "git" and not run.inside and subcommands and subcommands[0] in _AFTER_GIT:
            coming.append(_AFTER_GIT[subcommands[0]])
    line = "; ".join(dict.fromkeys(coming))
    if not (line or words):
        return []
    commands = Commands(Line(line, context.event.cwd))

    def trigger(entry: Entry, context: Context) -> list[Subject]:
        subjects = _running(entry, commands)
        for pattern in entry.before:
            if _is_named(pattern, words):
                subjects.append(Subject([context.event.text]))
                subjects[-1].trigger = pattern["text"]
        return subjects

    ids = _filed_under(context, "before", f"{line} {words}")
    return try_each([id for id in ids if not context.was_given(id)], trigger, context)


def _filed_under(context: Context, kind: str, text: str) -> list[str]:
    tables = [context.tree.table(dimension) for dimension in _DIMENSIONS]
    return sorted(
        {unescape(row[0]) for table in tables if table.count(kind) for row in table.candidates(kind, fold(text))}
    )


def _running(entry: Entry, commands: Commands) -> list[Subject]:
    return [of_command(found) for pattern in entry.before for found in commands.find(pattern) if not found.is_operand]


def _words_of(prompt: str) -> str:
    """In lower case, with one space before and after each word."""
    words = [word.rstrip(".:") for word in fold(prompt[:_PROMPT_READ]).translate(_BETWEEN_WORDS).split()]
    return f" {' '.join(words)} "


def _is_named(pattern: Pattern, words: str) -> bool:
    """The prompt spells the command out, with or without its flags."""
    wanted = [fold(word) for word in pattern.get("words", []) if not word.startswith("-")]
    return bool(wanted) and f" {' '.join(wanted)} " in words
