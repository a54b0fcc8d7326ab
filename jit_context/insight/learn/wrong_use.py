"""A command that failed on its usage or its environment, and the variant of it that then worked."""

import re
import shlex

from jit_context.compiler import slips
from jit_context.insight.learn.lesson import (
    ENVIRONMENT,
    USAGE,
    Mistake,
    Step,
    command_named,
    flags_of,
    head_of,
    settings_of,
)
from jit_context.shell.programs import look_up
from jit_context.shell.run import Run

_WORD = r"""[`'"‘]?(?P<word>-{0,2}\w[\w:.-]*\w|-?\w)[`'"’]?"""
_UNKNOWN_WORD = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|unsupported|no such)(?: shorthand)? "
        rf"(?:flag|option|switch|argument|(?:sub)?command|choice|JSON field)s?:? (?:-- )?{_WORD}",
        rf"flag provided but not defined: {_WORD}",
        rf"(?:missing script:|script not found|no rule to make target|no task) {_WORD}",
        rf"(?:command|task|script) {_WORD} (?:not found|is not defined|does not exist)",
        rf"{_WORD} is not a \w+ command",
    )
]
_MISSING_PROGRAM = [
    re.compile(pattern, re.M)
    for pattern in (
        r"command not found: (?P<word>[\w.+-]+)",
        r"(?P<word>[\w.+-]+): (?:command )?not found$",
        r"'(?P<word>[\w.+-]+)' is not recognized",
    )
]
_USAGE_TEXT = re.compile(r"^usage: ?\S+", re.I | re.M)
_WRONG_SETTING = re.compile(
    r"operation not permitted|read-only file system|externally-managed-environment|no module named|"
    r"cannot find module|cannot find main module|no configuration file provided|could not find `?cargo\.toml|"
    r"no package\.json|could not read package\.json|unsupported engine|requires (?:node|python|go|java)\b",
    re.I,
)
# Errors that have one cause, whatever the command, each with its advice.
_WELL_KNOWN = (
    (
        Mistake(ENVIRONMENT, ("zsh", "glob"), is_personal=True, error="no matches found:"),
        "The shell is zsh, where an unquoted glob that matches nothing fails the command. "
        "Quote patterns and URLs, and use `find` for files that may not exist.",
    ),
    (
        Mistake(ENVIRONMENT, ("zsh", "status"), is_personal=True, error="read-only variable: status"),
        "The shell is zsh, where `status` is read-only. Give the variable another name.",
    ),
    (
        Mistake(ENVIRONMENT, ("git", "index.lock"), is_personal=True, error="index.lock': File exists", by_chance=3),
        "Git commands that run in parallel often fail on `index.lock` here. Run them one at a time, and retry.",
    ),
)
# These differ between Linux and macOS, so a flag that they lack says nothing about the project.
_OF_THE_SYSTEM = frozenset("cat sed grep find xargs date stat ls head tail cp du ps base64 readlink sort tar".split())  # noqa: SIM905
# To drop a flag that holds a command back, or to add one that urges it on, is no lesson to give every session.
_CAUTIOUS_FLAG = re.compile(r"dry|check|simulat|preview|plan|what-?if|noop|safe|read-?only|interactive|confirm|^-[ni]$")
_ASSENTING_FLAG = re.compile(r"yes|approve|assume|force|^-y$")
_HELP_FLAGS = frozenset(["--help", "-h", "-help", "--version"])
# Only these may be taught, because any other variable or launcher could switch a guard off or reach production.
_HARMLESS_SETTING = re.compile(
    r"\w*CACHE(?:_DIR|_HOME|_FOLDER|_PATH)?=[/~.$]|(?:TMPDIR|PYTHONPATH|NODE_PATH|JAVA_HOME|GOTMPDIR|CARGO_TARGET_DIR)="
)
_LAUNCHER = re.compile(
    r"(?:uv|poetry|pipenv|pdm|hatch|pixi|conda) run|(?:bundle|pnpm|npm|yarn|asdf|rbenv|pyenv) exec|"
    r"mise (?:exec|x) --|python3? -m|npx|bunx|uvx|pnpm|yarn|corepack"
)
_LONGEST_LAUNCHER = 3  # words


def mistake_of(step: Step) -> Mistake | None:
    """What is wrong with the way that a failed command was called, if its output says."""
    for mistake, _ in _WELL_KNOWN:
        if mistake.error in step.output:
            return mistake
    for found in filter(None, (pattern.search(step.output) for pattern in _MISSING_PROGRAM)):
        if any(run.words[run.roles.starts[0]] == found["word"] for run in step.runs):
            return Mistake(ENVIRONMENT, (found["word"],), is_personal=True, error=found[0])
    for found in filter(None, (pattern.search(step.output) for pattern in _UNKNOWN_WORD)):
        for run in step.runs:
            if word := _as_typed(found["word"], run):
                return None if _is_blamed_wrongly(run, word) else _unknown_word(run, word, found[0])
    found_setting = _WRONG_SETTING.search(step.output)
    if found_setting and len(step.runs) == 1:
        error, head = found_setting[0], head_of(step.runs[0])
        marks = (" ".join(head), error.lower())
        return Mistake(ENVIRONMENT, marks, is_personal=True, error=error, command=command_named(head))
    return None


def is_hidden_by_pipe(step: Step) -> bool:
    """The line ended well, but only because its last command did, as in `tool --wrong 2>&1 | head`."""
    if "2>&1 |" not in step.command or not any(pattern.search(step.output) for pattern in _UNKNOWN_WORD):
        return False
    mistake = mistake_of(step)
    return mistake is not None and mistake.kind == USAGE


def is_wrong_use(step: Step) -> bool:
    """The output shows this even where a pipe has hidden the failure."""
    return bool(_USAGE_TEXT.search(step.output)) or mistake_of(step) is not None


def advice_from(mistake: Mistake, failed: Step, worked: Step) -> str:
    """What a later command that worked teaches about the mistake. "" if it is no variant of the one that failed."""
    for known, advice in _WELL_KNOWN:
        if known == mistake:
            is_variant = not {run.name for run in failed.runs}.isdisjoint(run.name for run in worked.runs)
            return advice if is_variant else ""
    if any(not _HELP_FLAGS.isdisjoint(run.words) for run in worked.runs):
        return ""
    if mistake.kind == USAGE and (other := _other_end_of_pipe(mistake, failed.runs, worked.runs)):
        return f"`{mistake.marks[0]}` does not take `{mistake.marks[1]}` here. Use `{other}`."
    for wrong in failed.runs:
        for right in worked.runs:
            if mistake.kind == USAGE:
                advice = _without_word(mistake, wrong, right)
            elif len(mistake.marks) == 1:
                advice = _with_other_program(mistake.marks[0], wrong, right)
            else:
                advice = _with_other_setting(mistake, wrong, right)
            if advice:
                return advice
    return ""


def works_after_all(mistake: Mistake, worked: Step) -> bool:
    """A program that was missing has been installed since, or a flag that was unknown has been taken."""
    word = mistake.marks[-1]
    if word not in worked.command or not worked.runs or is_wrong_use(worked):
        return False
    last = worked.runs[-1]  # whose success the line's shows
    if mistake.kind == USAGE:
        return " ".join(head_of(last)).startswith(mistake.marks[0]) and bool(_as_typed(word, last))
    return len(mistake.marks) == 1 and last.words[0] == word


def _as_typed(word: str, run: Run) -> str:
    """Programs name a flag with or without its dashes. "" if the command does not hold the word."""
    spellings = (word, f"-{word}", f"--{word}")
    own_words = [piece for one in run.words[run.roles.starts[0] + 1 :] for piece in re.split("[=,]", one)]
    return next((spelling for spelling in spellings if spelling in own_words), "")


def _is_blamed_wrongly(run: Run, word: str) -> bool:
    """Git has `-C` everywhere, so the error came from something that stands in for it, such as an alias."""
    return run.tool == "git" and word in slips.flags_of(look_up("git")) and word in run.words[1:2]


def _unknown_word(run: Run, word: str, error: str) -> Mistake:
    head = head_of(run)
    if word in head:
        head = head[: head.index(word)]
    elif word in run.words and run.words.index(word) == run.roles.starts[0] + 1:
        head = head[:1]  # a flag of the program itself, whatever the subcommand
    is_personal = run.name in _OF_THE_SYSTEM
    return Mistake(USAGE, (" ".join(head), word), is_personal, error, command_named(head or [run.name]))


def _without_word(mistake: Mistake, wrong: Run, right: Run) -> str:
    head, word = mistake.marks
    if word in head_of(wrong) and right.words[:2] == wrong.words[wrong.words.index(word) :][:2]:
        return f"`{head}` cannot run `{word}`. Run `{word}` by itself."
    has_same_head = f"{' '.join(head_of(right))} ".startswith(f"{head} ")
    if not (has_same_head and _as_typed(word, wrong)) or _as_typed(word, right):
        return ""
    if word in head_of(wrong):
        # Another subcommand is a variant only if its name is related: `test:unit` for `test`, not `status`.
        other = head_of(right)[len(head.split()) :][:1]
        is_related = bool(other) and (word[:4] in other[0] or other[0][:4] in word)
        return f"`{head} {word}` does not exist. Use `{head} {other[0]}`." if is_related else ""
    if head_of(right) != head_of(wrong) and not set(right.operands) & set(wrong.operands):
        return ""
    if word.startswith("-"):
        new = [flag for flag in flags_of(right) if flag not in flags_of(wrong)]
        if _CAUTIOUS_FLAG.search(word) or any(map(_ASSENTING_FLAG.search, [word, *new])):
            return ""
        instead = f"Use `{new[0]}`." if len(new) == 1 else "Leave it out."
        return f"`{head}` does not take `{word}` here. {instead}"
    new = [field for field in _listed_words(right) if field not in _listed_words(wrong)]
    instead = f"Use `{new[0]}`." if len(new) == 1 else "Leave it out."
    return f"`{head}` does not know `{word}`. {instead}"


def _other_end_of_pipe(mistake: Mistake, wrong: list[Run], right: list[Run]) -> str:
    """The same output was piped to another program, as to `od -c` in place of `cat -A`."""
    if len(wrong) < 2 or len(right) < 2 or wrong[0].words != right[0].words or right[1].before != "|":
        return ""
    is_replaced = wrong[1].name == mistake.marks[0] != right[1].name
    return " ".join([right[1].name, *flags_of(right[1])]) if is_replaced else ""


def _listed_words(run: Run) -> list[str]:
    """The fields in a list such as `--json title,body`."""
    after_flags = [word for flag, word in zip(run.words, run.words[1:], strict=False) if flag.startswith("--")]
    return [field for word in after_flags for field in word.split(",") if field.isidentifier()]


def _with_other_program(program: str, wrong: Run, right: Run) -> str:
    """The same arguments were given to another program, or to this one by another way."""
    start = wrong.roles.starts[0]
    if wrong.words[start] != program or right.words[right.roles.starts[0]] in (program, "which", "command", "type"):
        return ""
    if len(wrong.roles.starts) > 1:  # a wrapper, such as `timeout`
        is_unwrapped = right.words == wrong.words[wrong.roles.starts[1] :]
        return f"`{program}` is not installed. Run the command without it." if is_unwrapped else ""
    first_argument = wrong.words[start + 1 : start + 2]
    for length in range(_LONGEST_LAUNCHER + 1):
        launcher, rest = right.words[:length], right.words[length:]
        if not rest or rest[1:2] != first_argument or (launcher and not _LAUNCHER.fullmatch(" ".join(launcher))):
            continue
        has_same_arguments = bool(first_argument) and rest[1:] == wrong.words[start + 1 :]
        if program.rstrip("0123456789.") in rest[0] or has_same_arguments:
            return f"`{program}` is not on the PATH. Use `{shlex.join([*launcher, rest[0]])}`."
    return ""


def _with_other_setting(mistake: Mistake, wrong: Run, right: Run) -> str:
    """The same command worked with a variable set, or behind a launcher such as `uv run`."""
    head = head_of(wrong)
    problem = f'`{" ".join(head)}` fails here with "{mistake.error}".'
    new_settings = [setting for setting in settings_of(right) if setting not in settings_of(wrong)]
    own_words = wrong.words[wrong.roles.starts[0] :]
    if not all(map(_HARMLESS_SETTING.match, new_settings)):
        return ""
    if new_settings and right.words[right.roles.starts[-1] :][: len(head)] == head:
        return f"{problem} Set `{shlex.join(new_settings)}` for it."
    launcher = right.words[: -len(own_words)]
    if _LAUNCHER.fullmatch(" ".join(launcher)) and right.words[len(launcher) :] == own_words:
        return f"{problem} Run it as `{shlex.join([*launcher, *head])}`."
    return ""
