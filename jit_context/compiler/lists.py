"""Patterns that are given as a list, in which braces stand for a choice: `git stash {drop,clear}`."""

import re

from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import Value, split_commas
from jit_context.compiler.problems import shorten
from jit_context.model import limits
from jit_context.shell.programs import look_up

MOST_CHOICES = limits.GLOB_CHOICES.most
_CHOICE = re.compile(r"""(?<!\$)\{([^\s"'{}]*,[^\s"'{}]*)\}""")
_CHOICE_IN_COMMAND = re.compile(r"""(?<!\$)\{([^"'{}]*,[^"'{}]*)\}""")  # `git {stash drop, reset --hard}`
_QUOTED = re.compile(r"""(["'])(.*)\1""")


def read_match_list(form: Form) -> None:
    """Make `match: [a, b]` a list. `[Tt]ests` and `[skip ci]` stay the texts that they are."""
    field = form.fields.get("match")
    if not field or field.quoted or not isinstance(field.value, str):
        return
    inside = re.fullmatch(r"\[(.*)\]", field.value)
    if not inside or re.match(r"[^\[]*\]", inside[1]):
        return
    items = split_commas(inside[1])
    is_one_command = len(items) == 1 and bool(_QUOTED.fullmatch(items[0]) or _is_command(items[0]))
    if len(items) > 1 or is_one_command:
        texts: list[Value] = [quoted[2] if (quoted := _QUOTED.fullmatch(item)) else item for item in items]
        form.fields["match"] = field._replace(value=texts)


def _is_command(text: str) -> bool:
    return " " in text and look_up(text.split()[0]) is not None


def spell_out_choices(form: Form, key: str) -> None:
    """Replace each item that has braces with the items that it stands for. A regex keeps its braces."""
    field = form.fields.get(key)
    if not field or not isinstance(field.value, list):
        return
    items: list[Value] = []
    for item in field.value:
        items += _choices(form, key, item) if isinstance(item, str) and not item.startswith("~") else [item]
    form.fields[key] = field._replace(value=items)


def _choices(form: Form, key: str, text: str) -> list[Value]:
    texts = [""]
    for place, part in enumerate(_split_at_choices(text)):
        choices = [choice.strip() for choice in part.split(",")] if place % 2 else [part]
        if len(texts) * len(choices) > MOST_CHOICES:
            raise form.broken(key, f'"{shorten(text)}" stands for more than {MOST_CHOICES} patterns. Split it.')
        texts = [start + choice for start in texts for choice in choices]
    return list(texts)


def _split_at_choices(text: str) -> list[str]:
    """Every second part is a choice. Only a command's may hold spaces, since `import {a, b}` is code."""
    program = look_up(text.lstrip("{").replace(",", " ").partition(" ")[0])
    is_command = program is not None and program.operands[0] != "text"
    return (_CHOICE_IN_COMMAND if is_command else _CHOICE).split(text)


def branch_globs(form: Form) -> list[str]:
    words = [word for item in form.commas("branch") for word in re.split(r"[|\s]+", item.strip("`")) if word]
    for word in words:
        if re.search(r"[~^:\\]", word):
            raise form.broken("branch", f'"{shorten(word)}" cannot be a branch. Write globs, such as main, release/*.')
    return [str(glob).replace("refs/heads/", "", 1) for word in words for glob in _choices(form, "branch", word)]
