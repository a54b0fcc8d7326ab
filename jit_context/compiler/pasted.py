"""Read a value as its author meant it, without what came along from a shell, a chat or a word processor.

A value is changed only where it can mean one thing. What could mean two things is left as it is, for `doubts` to
announce.
"""

import re
from collections.abc import Callable
from functools import partial

from jit_context.compiler import slips
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import Value, split_commas
from jit_context.compiler.problems import shorten
from jit_context.model import limits
from jit_context.shell.programs import Program, look_up

_COMMENT_OR_QUOTE = re.compile(
    r"""\\.|"[^"]*"|(?<!\w)'[^']*'|\[[^\[\]]*\]|(?P<comment>(?<=\S)(?:\s++#(?:\s|$)|\s{2,}+#).*)"""
)
_ONLY_WORDS = re.compile(r"(?:[^\\\[\](){}|*+^$]|\([^\\()|]*\))*")
_WRAPPED = re.compile(r"""(`+)\s*([^`]+?)\s*\1|[“„”]([^“”"]+)[”“"]|"([^“”"]+)”|‘([^‘’]+)’""")
_QUOTED = re.compile(r"""(["'])(-[^"']*)\1""")
_PROMPT_OR_BULLET = re.compile(r"^(?:[$%❯➜•-]|PS>|\S+@\S+[$%#]|PS [A-Z]:\S*>) +(?=[\w./])|^> +(?=[a-z]+ [a-z-])")
_BETWEEN_FLAGS = re.compile(r"""(?:,\s*|/|;\s*|\s+or\s+)(?=["'`]?--?[A-Za-z])""")
_LONE_FLAG = re.compile(r"""["'`]?(?:--[A-Za-z][\w*-]*|-[a-z]+|-[A-Z])["'`]?""")
_BETWEEN_COMMANDS = re.compile(r",\s*(?:(?:or|and)\s+)?|\s+(?:or|•)\s+")
_INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SMART_PAIR = re.compile(r"[“„]([^“”]*)[”“]|‘([^‘’]*)’")
_FLAG_AFTER_DASH = re.compile(r"(?<![^\s|,/])(?P<dashes>[-‐‑−–—]{1,2})(?P<name>[A-Za-z][\w-]*)")
_OWN_SUBJECT = {"bash", "shell", "read", "edit", "write", "notebookedit", "glob", "grep", "webfetch", "skill"}
_MOST_CHOICES = limits.GLOB_CHOICES.most
_CHOICE = re.compile(r"""(?<!\$)\{([^\s"'{}]*,[^\s"'{}]*)\}""")
_CHOICE_IN_COMMAND = re.compile(r"""(?<!\$)\{([^"'{}]*,[^"'{}]*)\}""")  # `git {stash drop, reset --hard}`
_IN_QUOTES = re.compile(r"""(["'])(.*)\1""")


def mend(form: Form, dimension: str) -> None:
    if dimension == "tools":
        read_match_list(form)
        _change(form, "tool", _mend_tool)
    if not reads_free_text(form, dimension):
        if "match" in form and not form.fields["match"].quoted:
            _change(form, "match", without_comment)
        for key in ("match", "unless"):
            _change(form, key, _without_wrapping)
    is_about_commands = reads_commands(form, dimension)
    for key in ("until", "command", "before", *(("match", "unless") if is_about_commands else ())):
        if key in form:
            _change(form, key, _mend_command)
            if key != "until":  # where several commands could mean all of them, or any
                _split(form, key)
    if dimension != "tools":
        return
    for key in ("require", "forbid"):
        if is_about_commands and key in form:
            program = slips.program_of(next(iter(form.texts("match")), ""))
            _change(form, key, partial(_retyped_flags, program=program))
        _change(form, key, _mend_flags)
    for key in ("match", "command", "unless"):
        _spell_out_choices(form, key)


def reads_commands(form: Form, dimension: str) -> bool:
    return not reads_free_text(form, dimension) and not {"bash", "shell"}.isdisjoint(form.names("tool"))


def reads_free_text(form: Form, dimension: str) -> bool:
    """Its subject is prose or code, in which a `#` or a backtick may be just what is looked for."""
    if dimension != "tools":
        return dimension != "paths"
    return "field" in form or form.text("scope").lower() == "text" or not _OWN_SUBJECT.issuperset(form.names("tool"))


def _change(form: Form, key: str, change: Callable[[str], str]) -> None:
    if key not in form:
        return
    field = form.fields[key]
    value: Value = field.value
    if isinstance(value, str):
        value = change(value)
    elif isinstance(value, list):
        value = [change(item) if isinstance(item, str) else item for item in value]
    form.fields[key] = field._replace(value=value)


def _split(form: Form, key: str) -> None:
    """Make a list of a text that holds several commands."""
    texts = form.texts(key)
    commands: list[Value] = [command for text in texts for command in _commands_in(text)]
    if len(commands) > len(texts):
        form.fields[key] = form.fields[key]._replace(value=commands)


def _commands_in(text: str) -> list[str]:
    """They stand one to a line, or with commas between and each starting with a program that we know."""
    if text.startswith("~") or "\\\n" in text:
        return [text]
    if "\n" in text:
        return [line.strip() for line in text.split("\n") if line.strip()]
    parts = [unwrap(part) for part in _BETWEEN_COMMANDS.split(text)]
    if len(parts) == 1 or any(sign in text for sign in "{\"'"):
        return [text]
    return parts if all(" " in part and look_up(part.split()[0]) for part in parts) else [text]


def find_comment(text: str) -> str:
    """Return the end of the text, from a `#` that is set off as a comment is. In `issue #12` it is not."""
    if "#" not in text:
        return ""
    return next((found["comment"] for found in _COMMENT_OR_QUOTE.finditer(text) if found["comment"]), "")


def without_comment(text: str) -> str:
    """A comment with a regex's signs in it may be a part of the regex."""
    comment = find_comment(text)
    return text.removesuffix(comment) if _ONLY_WORDS.fullmatch(comment) else text


def unwrap(text: str) -> str:
    """Take off the backticks or typographic quotes that stand around the whole of it."""
    wrapped = _WRAPPED.fullmatch(text)
    return wrapped[wrapped.lastindex or 0] if wrapped else text


def _mend_command(text: str) -> str:
    text = _without_wrapping(text)
    return text if text.startswith("~") or text.isascii() else _retyped(text, slips.program_of(text))


def _retyped(text: str, program: Program | None) -> str:
    """Undo what a word processor does to a command."""
    text = _SMART_PAIR.sub(lambda pair: f"'{pair[2]}'" if pair[1] is None else f'"{pair[1]}"', text)
    return _retyped_flags(re.sub(r"(?<=\w)[‐‑](?=\w)", "-", text), program)


def _retyped_flags(text: str, program: Program | None) -> str:
    text = _INVISIBLE.sub("", unwrap(text)).replace("\xa0", " ")
    text = re.sub(r"[“‘]([-–—][\w*-]+)[”’]", r"\1", text)
    return _FLAG_AFTER_DASH.sub(lambda flag: _dashes(flag["dashes"], flag["name"], program) + flag["name"], text)


def _dashes(typed: str, name: str, program: Program | None) -> str:
    """A long dash stands for one hyphen or for two, which the flag's name tells."""
    if len(typed) == 2 or typed in "-‐‑":
        return "-" * len(typed)
    known = slips.flags_of(program)
    if f"--{name}" in known:
        return "--"
    takes_one = f"-{name}" in known or (program is not None and "one-dash" in program.traits)
    return "-" if takes_one or len(name) <= 3 else "--"


def _without_wrapping(text: str) -> str:
    if text.startswith("~`"):
        return "~" + unwrap(text[1:])
    return _PROMPT_OR_BULLET.sub("", unwrap(text))


def _mend_flags(text: str) -> str:
    """`--force/-f` and `"--force", "-f"` are both `--force|-f`."""
    items = [item.strip() for item in unwrap(text).split("|")]
    flags = [flag for item in items for flag in _BETWEEN_FLAGS.split(item)]
    if all(_LONE_FLAG.fullmatch(flag) for flag in flags):
        return "|".join(_QUOTED.sub(r"\2", unwrap(flag)) for flag in flags)
    return unwrap(text)


def _mend_tool(text: str) -> str:
    names = re.split(r"\s*/\s*|\s+", text.replace("`", ""))
    return "|".join(names) if all(name.strip().lower() in _OWN_SUBJECT for name in names) else text.replace("`", "")


def read_match_list(form: Form) -> None:
    """Make `match: [a, b]` a list. `[Tt]ests` and `[skip ci]` stay the texts that they are."""
    field = form.fields.get("match")
    if not field or field.quoted or not isinstance(field.value, str):
        return
    inside = re.fullmatch(r"\[(.*)\]", field.value)
    if not inside or re.match(r"[^\[]*\]", inside[1]):
        return
    items = split_commas(inside[1])
    is_one_command = len(items) == 1 and bool(_IN_QUOTES.fullmatch(items[0]) or _is_command(items[0]))
    if len(items) > 1 or is_one_command:
        texts: list[Value] = [quoted[2] if (quoted := _IN_QUOTES.fullmatch(item)) else item for item in items]
        form.fields["match"] = field._replace(value=texts)


def _is_command(text: str) -> bool:
    return " " in text and look_up(text.split()[0]) is not None


def _spell_out_choices(form: Form, key: str) -> None:
    """Replace each item that has braces with the items that it stands for. A regex keeps its braces."""
    field = form.fields.get(key)
    if not field or not isinstance(field.value, list):
        return
    items: list[Value] = []
    for item in field.value:
        items += choices_in(form, key, item) if isinstance(item, str) and not item.startswith("~") else [item]
    form.fields[key] = field._replace(value=items)


def choices_in(form: Form, key: str, text: str) -> list[Value]:
    texts = [""]
    for place, part in enumerate(_split_at_choices(text)):
        choices = [choice.strip() for choice in part.split(",")] if place % 2 else [part]
        if len(texts) * len(choices) > _MOST_CHOICES:
            raise form.broken(key, f'"{shorten(text)}" stands for more than {_MOST_CHOICES} patterns. Split it.')
        texts = [start + choice for start in texts for choice in choices]
    return list(texts)


def _split_at_choices(text: str) -> list[str]:
    """Every second part is a choice. Only a command's may hold spaces, since `import {a, b}` is code."""
    program = look_up(text.lstrip("{").replace(",", " ").partition(" ")[0])
    is_command = program is not None and program.operands[0] != "text"
    return (_CHOICE_IN_COMMAND if is_command else _CHOICE).split(text)
