"""How much a word says, whatever the tree. A small tree cannot show by itself that `value` says less than `invoice`."""

from functools import cache
from pathlib import Path

from jit_context.index.terms import stem

_RARE_PER_MILLION = 30  # a word this rare keeps nine tenths of its weight
_FALL = 0.15  # and one that is a hundred times as common keeps half
_CODE_TALK = 0.7
_NUMBER = 0.4


def _lines(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if line and not line.startswith("#")]


@cache
def code_talk() -> frozenset[str]:
    """The stems of words that people use about any code base."""
    return frozenset(stem(word) for line in _lines("code_talk.txt") for word in line)


@cache
def _uses_per_million() -> dict[str, int]:
    return {word: int(uses) for uses, *words in _lines("word_counts.txt") for word in words}


def rarity(word: str) -> float:
    """Of a stem: 1 if programmers seldom use it, down to about a third."""
    if word.isdigit():
        return _NUMBER
    weight: float = (1 + _uses_per_million().get(word, 0) / _RARE_PER_MILLION) ** -_FALL
    return weight * _CODE_TALK if word in code_talk() else weight
