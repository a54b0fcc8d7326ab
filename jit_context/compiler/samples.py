"""Texts that a pattern is likely to match, the most obvious first. The same pattern always gives the same ones."""

import random
import re
from collections.abc import Iterator
from functools import lru_cache

from jit_context.compiler import ere
from jit_context.compiler.patterns import expand_braces
from jit_context.model.pattern import Pattern

FILLERS = ("example", "z9")  # two, in case a rule makes an exception for one
_TRIES = 12
_LIKELY_CHARACTERS = "a1 /.-_A=:,;|&\n"


def of_text(pattern: Pattern) -> Iterator[str]:
    if "regex" not in pattern:
        yield pattern["text"]
        if " * " in pattern["text"]:  # which may stand for a program's subcommands
            yield pattern["text"].replace(" * ", f" {FILLERS[0]} ")
        return
    tree = ere.Parser(pattern["text"]).tree
    chance = random.Random(0)
    for number in range(_TRIES):
        yield _spell_out(tree, chance, gap=(" ", " example ", "", "z9")[number % 4])


def _spell_out(node: ere.Node, chance: random.Random, gap: str) -> str:
    """`gap` stands for each `.*`."""
    if node.kind == "char":
        return node.text
    if node.kind == "any":
        return "a"
    if node.kind == "set":
        return _member(node.text)
    if node.kind == "repeat":
        repeated = node.branches[0][0]
        if repeated.kind == "any" and node.most is None and len(gap) >= node.least:
            return gap
        times = node.least if node.least == node.most else node.least + chance.randint(0, 1)
        return "".join(_spell_out(repeated, chance, gap) for _ in range(times))
    if node.kind == "group" and node.text in ("?:", "?i:"):
        return "".join(_spell_out(part, chance, gap) for part in chance.choice(node.branches))
    return ""  # an anchor or a look-around


@lru_cache(maxsize=256)
def _member(spelling: str) -> str:
    return next((char for char in _LIKELY_CHARACTERS + spelling if re.fullmatch(spelling, char, re.S)), "")


def of_glob(glob: str) -> Iterator[str]:
    """Paths as the glob spells them: each match itself, and a file in it and below it, should it be a folder."""
    for single in expand_braces(glob):
        for filler in FILLERS:
            path = _fill_in(single, filler)
            if not path.endswith("/"):
                yield path
            yield f"{path.rstrip('/')}/{filler}.txt"
            yield f"{path.rstrip('/')}/{filler}/{filler}"


def _fill_in(glob: str, filler: str) -> str:
    def stand_in(found: re.Match[str]) -> str:
        wildcard = found[0]
        if wildcard.startswith("\\"):
            return wildcard[1]
        if wildcard.startswith("[") and wildcard[1] not in "!^":
            return wildcard[1]
        return filler if wildcard.startswith("*") else filler[0]

    return re.sub(r"\\.|\*+|\?|\[[^\]]+\]", stand_in, glob)
