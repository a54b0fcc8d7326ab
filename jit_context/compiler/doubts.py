"""Find values that can be read as typed, but hardly mean that. The entry stays in force, and its author is told.

Each doubt is a regex for the slip and the words to say. An entry with a `fires` example has shown what it means, so
only the slips that an example would not reveal are still named.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from jit_context.compiler import pasted, slips
from jit_context.compiler.form import Form
from jit_context.compiler.patterns import looks_like_whole_glob, readings_of_glob
from jit_context.model.entry import Entry, Pattern
from jit_context.model.tools import FILE_TOOLS
from jit_context.shell.programs import look_up


class Doubt(NamedTuple):
    slip: str
    message: str


_SEVERAL = "is one text, matched as typed. For several, write a list, with each on a line that starts with a dash."
_AS_REGEX = "looks like a regex, but is matched as typed. Put ~ before a regex."
_PLACEHOLDER = "has a placeholder, which is matched as typed. Drop it: the command may go on anyway."
_IF_MEANT = "If it is meant as it is, add a `fires` example."

_TYPOGRAPHY = Doubt(
    r"[\u00ad\u200b\u200e\u200f\u2060\ufeff]|[A-Za-z].*[“”‘’‐‑–—−…\xa0]|[“”‘’‐‑–—−…\xa0].*[A-Za-z]",
    "holds a typographic quote, dash or space, or an invisible character. Retype it if an editor put it there.",
)
_IN_PLAIN_TEXT = (
    Doubt(r"^\^|\\[sbd]|\[\[:|\.[*+].|\w\|[\w-]|\(.*\|.*\)|^(?:re|regex):", _AS_REGEX),
    Doubt(r"^\[.*\S, .*\]$|\n", _SEVERAL),
    Doubt(r"^/.* .*/i?$", "has slashes around it, which are matched as typed. Drop them, and put ~ before a regex."),
)
_IN_COMMAND = (
    Doubt(r"^(?:Bash|Shell)\(.*\)$", "is another tool's spelling. Write only the command, with no * after it."),
    Doubt(
        r"^(?!rm )[^*]* \*$|:\*$|^[a-z][\w -]* [a-z]+\*$",
        "ends in *, which matches only a star. Drop it: the command may go on anyway.",
    ),
    Doubt(
        r"^\*|^(?!rm |(?i:select) )[^*]* \* |[a-z]\*[a-z-]",
        "has a *, which matches only a star. Drop it, as options may stand between the words, or write a ~regex.",
    ),
    Doubt(r"\S, +\S|(?:^| )--?[a-z-]+(?:,|/-)|^\S+ [a-z]+,[a-z]+ | or | and | \|\| |^- ", f"{_SEVERAL} {_IF_MEANT}"),
    Doubt(r"^(\S+) .*[|;] *\1 | \| (?:git|npm|pnpm|yarn|pip|rm|docker|terraform) ", f"{_SEVERAL} {_IF_MEANT}"),
    Doubt(
        r"<[\w -]+>| \.\.\.(?: |$)| \[[\w|. -]+\]| \{\{?[\w,-]+\}",
        f"{_PLACEHOLDER} {_IF_MEANT}",
    ),
    Doubt(
        r" #[A-Za-z]| // | \([A-Za-z ]+\)$",
        f"ends in a remark, which is matched as typed. Put it on a line of its own, after #. {_IF_MEANT}",
    ),
    Doubt(r"[^\s\\][,;]$| \\$| -[\w-]+\.$|\w\$$", f"ends in a sign that is matched as typed. Drop it. {_IF_MEANT}"),
    Doubt(r"^\{.*\}$", f"has braces around it, which are matched as typed. Drop them. {_IF_MEANT}"),
    Doubt(r" \$\{?(?:BRANCH|REMOTE|NAME|FILE|ARGS?|[1-9@])\}?(?: |$)", f"{_PLACEHOLDER} {_IF_MEANT}"),
    Doubt(r"&(?:amp|lt|gt|quot);|\\[-_]|`.*`", f"holds Markdown or HTML, which is matched as typed. {_IF_MEANT}"),
    Doubt(r"\w; +[\w./]|^(git|npm|docker|kubectl|terraform) \w+ .*(?<= )\1 [a-z]", f"{_SEVERAL} {_IF_MEANT}"),
)
_IN_PATH = (
    Doubt(r"\*|^\./|^\$\{?HOME|\w\\\w", "is a substring of the path from the project's root. For a glob, use `globs`."),
    Doubt(r" --?[a-z]", "looks like a command, but this tool's subject is a path. For commands, use `tool: Bash`."),
    Doubt(r"\S, +\S|\w/ \S+/$", "is one text, matched as typed. For several paths, use `globs`."),
)
_IN_REGEX = (
    Doubt(r"\\\\[sdwSDW][+*]|^\\\\b|\\\\b$", "has doubled backslashes, as JSON needs. Write each one once."),
    Doubt(r"(?:,| \|) ~\S", "is one regex, with a ~ inside it. Join regexes with a bare |."),
)
_OUTSIDE_SETS = (
    Doubt(r"\$[A-Za-z{_]", r"has a $ before more text, so that part can never match. Write \$ for the character."),
    Doubt(r"[\w ]\^", r"has a ^ after some text, so that part can never match. Write \^ for the character."),
)
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]")
_IN_COMMAND_REGEX = (
    Doubt(r"""^/.*(?: |\\s).*/[gimsux]*$|^r?(["']).*\1$""", "has slashes or quotes around it. Drop them."),
    Doubt(r"\w\\\|\w", rf"has \|, which matches a bar. For a choice, write a bare |. {_IF_MEANT}"),
)
_FORBID_AS_SWITCH = Doubt(r"^(?i:true|yes)$", "takes the flags to refuse. To refuse every match, write `mode: block`.")
_FORBID_IN_PATH = Doubt(r"^--|[(=]", "is looked for in the path. For the text being written, add `field: content`.")
_IN_FLAGS = (
    Doubt(r"^\^|\\[sbd]|\.[*+]|^\(-", "takes flags and substrings, not a regex. Put the regex in `match` or `unless`."),
    Doubt(
        r"\S, +\S|^-[\w-]+(?:[,;.]|(?: -[\w-]+)+)$", f"is one text, matched as typed. Join several with |. {_IF_MEANT}"
    ),
)
_GLOB_AS_REGEX = Doubt(r"^\^|^~[\w^.(]|\$$|(?:^|/)\.\*\\\.|/\.\+", "looks like a regex. Write it as in .gitignore.")
_IN_GLOB = (
    Doubt(r"\([^()]*\|[^()]*\)", "has a choice in parentheses, which a glob does not know. Write {one,other}."),
    Doubt(r"\.\{\w+\}$", "has braces around one choice, which are matched as typed. Drop them."),
    Doubt(r"^(?:\$\{?[A-Z_]{3,}|%[A-Z_]+%)", "starts with a variable, which is not filled in. Write the path out."),
    Doubt(r"<[\w -]+>|(?:^|/)\.\.\.(?:/|$)", "has a placeholder, which is matched as typed. Write ** for any folders."),
    Doubt(r"^- |^file:/|[:;]$", "starts or ends with a sign that is matched as typed. Give only the path."),
)

_CONFLICT = re.compile(r"^<{7} .*\n(?:.*\n)*?={7}\n(?:.*\n)*?>{7} ", re.M)
_FENCED = re.compile(r"^(```+|~~~+).*?^\1", re.M | re.S)
_KEY_IN_BODY = re.compile(r"(?:---\n)?(mode: *(?:block|ask)|(?:require|forbid): *-)")
_NOT_TOOLS = {"sh", "zsh", "cmd", "cli", "terminal", "command", "file", "files", "git", "npm", "docker"}


def check(form: Form, entry: Entry, body: str) -> None:
    """Leaves warnings on the form. The hook announces those of a rule that can refuse or send a reply back."""
    _check_body(form, entry, body)
    if "fires" not in form and (entry.tools or entry.command or entry.until or entry.before or entry.branch):
        _check_slips(form, entry)
    if entry.dimension == "vocabulary":
        return
    is_rule = entry.can_refuse or entry.dimension == "replies"
    for key, messages in _doubts(form, entry).items():
        if message := next(filter(None, messages), ""):
            form.say("warning", key, message, announced=is_rule)


def _check_slips(form: Form, entry: Entry) -> None:
    """A slip keeps a reminder from firing as surely as a rule, so it is announced for every entry."""
    found = {key: _slips(patterns) for key, patterns in _commands_of(form, entry).items()}
    if pasted.reads_commands(form, entry.dimension):
        command = next(iter(form.texts("match") + form.texts("command")), "")
        found["require"] = [slips.in_flags(text, command) for text in entry.require]
        found["forbid"] = [slips.in_flags(text, command) for text in entry.forbid]
    found["branch"] = [slips.in_branch(glob.removeprefix("!")) for glob in entry.branch]
    for key, of_key in found.items():
        for typed, meant in dict.fromkeys(filter(None, of_key)):
            form.say("warning", key, f'"{typed}" is not known. Did you mean "{meant}"? {_IF_MEANT}', announced=True)


def _commands_of(form: Form, entry: Entry) -> dict[str, list[Pattern]]:
    commands = {"command": entry.command, "until": entry.until, "before": entry.before}
    if pasted.reads_commands(form, entry.dimension):
        commands["unless"] = entry.unless
        commands["match"] = entry.match.get("any", [entry.match]) if entry.match else []
    return commands


def _slips(patterns: list[Pattern]) -> list[slips.Slip | None]:
    steps = [step for pattern in patterns for step in pattern.get("steps", [pattern])]
    return [slips.in_command(pattern["text"]) for pattern in steps if "regex" not in pattern]


def _has_conflict_markers(text: str) -> bool:
    """Outside a code block, where an entry may well show what they look like."""
    return "<<<<<<< " in text and bool(_CONFLICT.search(_FENCED.sub("", text)))


def _check_body(form: Form, entry: Entry, body: str) -> None:
    if _has_conflict_markers(body):
        form.say("warning", "body", "holds git's conflict markers. Finish the merge.", announced=True)
    if entry.tools and (key := _KEY_IN_BODY.match(body)):
        message = f'starts with "{key[1]}", which has no effect there. Move it up, between the --- lines.'
        form.say("warning", "body", message, announced=True)


def _doubts(form: Form, entry: Entry) -> dict[str, list[str]]:
    """For each key, what there is to say of each of its texts."""
    listed = ("unless", "until", "command", "require", "forbid")
    texts = {key: form.alternatives(key) for key in listed}
    texts |= {"match": form.texts("match"), "globs": form.commas("globs"), "after": form.commas("after")}
    texts["contains"] = form.texts("contains")
    found = {key: [_first([_TYPOGRAPHY], text) for text in texts[key] if not text.isascii()] for key in texts}
    found["tool"] = [_tool(name) for name in entry.tools]
    for key in ("until", "command"):
        found[key] += map(_command, texts[key])
    found["unless"] += [_first(_IN_PLAIN_TEXT, text) for text in texts["unless"] if not text.startswith("~")]
    if "fires" in form:
        return found
    found["match"] += [_match(form, entry, text) for text in texts["match"]]
    found["require"] += [_first(_IN_FLAGS, text) for text in texts["require"]]
    found["forbid"] += [_first([*_IN_FLAGS, _FORBID_AS_SWITCH], text) for text in texts["forbid"]]
    if _is_about_paths(form, entry):
        found["forbid"] += [_first([_FORBID_IN_PATH], text) for text in texts["forbid"]]
    for key in ("globs", "after"):
        found[key] += map(_glob, texts[key])
    return found


def _is_about_paths(form: Form, entry: Entry) -> bool:
    return bool(entry.tools) and "field" not in form and FILE_TOOLS.issuperset(entry.tools)


def _first(doubts: Iterable[Doubt], text: str) -> str:
    return next((doubt.message for doubt in doubts if re.search(doubt.slip, text)), "")


def _match(form: Form, entry: Entry, text: str) -> str:
    is_regex = text.startswith("~") or not entry.tools
    is_free_text = pasted.reads_free_text(form, entry.dimension)
    if not form.fields["match"].quoted:
        if pasted.find_comment(text):
            return "ends in what looks like a comment, but is matched as typed. Drop it, or put the value in quotes."
        if pasted.unwrap(text) != text:
            return "has marks around it, which are matched as typed. Drop them, or put the value in quotes."
    if "bash" in entry.tools and not is_free_text:
        return _command(text)
    if is_regex:
        return _regex(text.removeprefix("~"))
    if _is_about_paths(form, entry):
        return _first(_IN_PLAIN_TEXT + _IN_PATH, text)
    return _first(_IN_PLAIN_TEXT, text)


def _regex(text: str) -> str:
    return _first(_IN_REGEX, text) or _first(_OUTSIDE_SETS, _ESCAPE_OR_SET.sub(".", text))


def _command(text: str) -> str:
    if text.startswith("~"):
        return _regex(text[1:].lstrip()) or _first(_IN_COMMAND_REGEX, text[1:].lstrip())
    program = text.partition(" ")[0]
    if program.istitle() and program.isalpha() and look_up(program.lower()):
        return f'starts with "{program}", and case counts. Write "{program.lower()}". {_IF_MEANT}'
    if look_up(program):  # after which a star stands for subcommands
        text = re.sub(r" \* (\w[\w-]*)\*?", r" \1", text)
    outside_quotes = re.sub(r""" ("[^"]*"|'[^']*')""", " text", text)
    return _first(_IN_PLAIN_TEXT, text) or _first(_IN_COMMAND, outside_quotes)


def _glob(text: str) -> str:
    glob = readings_of_glob(text)[-1].removeprefix("!")
    words = re.split(r"(?<!\\) +", glob)
    has_bare_words = glob.islower() and not any(map(looks_like_whole_glob, words))
    if len(words) > 1 and (looks_like_whole_glob(words[0]) or has_bare_words):
        return f"is one path with a space in it. Put commas between several. {_IF_MEANT}"
    return _first([_GLOB_AS_REGEX], text.removeprefix("!")) or _first(_IN_GLOB, glob)


def _tool(name: str) -> str:
    if name in ("all", "any"):
        return f'no tool is called "{name}". For every tool, write *.'
    if name in _NOT_TOOLS:
        return f'no tool is called "{name}". Commands are run by Bash, and files are changed by Edit and Write.'
    if name.startswith("mcp__") and name.count("__") == 1 and "*" not in name:
        return f'"{name}" is a server, not a tool. For all of its tools, write {name}__*.'
    return ""
