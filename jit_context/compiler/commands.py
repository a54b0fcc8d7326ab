"""Compile a plain pattern that names a program of the table into its usual spelling, and list its other spellings."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from jit_context.index.pattern import fold
from jit_context.shell.flags import is_flag
from jit_context.shell.invocation import Invocation
from jit_context.shell.programs import TABLE, Program, base_name, look_up
from jit_context.shell.roles import Roles

if TYPE_CHECKING:
    from jit_context.model.entry import Pattern

_BREAKS = re.compile(r"""[\s"'\\]+""")


def as_command(words: list[str]) -> Pattern:
    """The fields that a pattern has as a command. There are none if it names a program that the table does not know."""
    if words.count("|") == 1:
        bar = words.index("|")
        feeder, fed = as_command(words[:bar]), as_command(words[bar + 1 :])
        return {**fed, "fed_by": {**feeder, "text": " ".join(words[:bar])}} if feeder and fed else {}
    roles = Roles(words)
    chain = roles.chain
    if not chain or not chain[0].program:
        return {}
    if len(chain) > 1 and chain[0].trait("language") and roles.last.end - roles.last.start > 1:
        chain = chain[1:]  # `python -m pip install` is a spelling of `pip install`
    pattern: Pattern = {"command": [_usual_words(invocation, roles) for invocation in chain]}
    if settings := [words[at] for at in roles.having("assignment")]:
        pattern["settings"] = settings
    last = roles.last
    is_one_spelling = len(words) == 1 and base_name(last.word) != last.name  # `docker-compose`, and nothing more
    if "/" in last.word or is_one_spelling:
        pattern["typed"] = last.word.removeprefix("./")
    ends_in_known_name = roles.of[-1] in ("program", "sub") and last.program is not None and last.program.is_listed
    if not ends_in_known_name:
        pattern["goes_on"] = True
    return pattern


def _usual_words(invocation: Invocation, roles: Roles) -> list[str]:
    """The program and its subcommands, and then the rest as typed. Flags are respelt when they are compared."""
    words = [term.text for term in invocation.terms if term.role in ("program", "sub")]
    for at in range(invocation.start + 1, invocation.end):
        word = roles.words[at]
        if roles.of[at] != "sub" and word != "--":
            words.append(word)
        elif word not in words and "/" in word:
            words.append(word.partition("/")[2])  # `kubectl delete ns/shop`
    return words


def needs_of_plain(pattern: Pattern) -> list[list[str]]:
    """Lists of folded literals. Whatever the pattern matches, as a command or as text, holds one from each list."""
    # Outside a command the text is searched for as it was typed, so no literal may reach across a quote.
    typed = [word for word in _BREAKS.split(pattern["text"]) if word]
    if "command" not in pattern:
        literals = [word.partition("=")[0].rstrip("*") if word.startswith("-") else word for word in typed]
        return [[fold(text)] for text in literals if not _has_other_spellings(text)]
    needs = [[fold(setting.partition("=")[0])] for setting in pattern.get("settings", ())]
    for program, *words in pattern["command"] + pattern.get("fed_by", {}).get("command", []):
        needs.append(_spellings(program))
        for word in words:
            may_differ = is_flag(word) or re.search(r"[/*{]", word.removesuffix("-*"))  # a lister may give a path
            if not may_differ and (word in typed or word in _other_spellings()):
                needs.append(_spellings(word.removesuffix("*")))
    return needs


def _has_other_spellings(word: str) -> bool:
    """Short flags may be split or joined, and the table may know a long one by another name."""
    return word.startswith("-") and (not word.startswith("--") or word in TABLE)


def _spellings(word: str) -> list[str]:
    return sorted({fold(word), *_other_spellings().get(word, ())})


@cache
def _other_spellings() -> dict[str, set[str]]:
    """For each word of a usual spelling, the words that a line may hold in its place."""
    spellings: dict[str, set[str]] = {"run": {"pnpm", "yarn", "bun"}}  # which take a script's name with no `run`
    for before in TABLE.split(" means: ")[:-1]:
        names = before.rpartition(": ")[2]  # what follows the last field of the row above
        for name in re.findall(r"\[(.+?)\]", names):
            typed = name.split()
            for word in _program_for(typed).path:
                if word not in typed:
                    spellings.setdefault(word, set()).add(fold(typed[-1]))
    return spellings


def _program_for(words: list[str]) -> Program:
    program = look_up(words[0])
    assert program
    return program.descend(words[1:])
