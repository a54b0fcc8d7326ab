"""Weigh each term of each entry, so that ranking a prompt is only looking up and adding. See `index.ranking`.

No number here belongs to one collection. They were fitted together, on whole collections, subsets, mixtures and
entries cut to their descriptions. After changing one, run `python -m benchmarks.relevance --variants`.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from jit_context import system
from jit_context.compiler.common_words import rarity
from jit_context.compiler.index_writer import IndexWriter
from jit_context.index import ranking
from jit_context.index.terms import stem, telling_words, terms_of
from jit_context.model.entry import Entry

_HEAD_USES = 2  # a use in the name, or in the description, counts as this many in the body
_PAIR_WEIGHT = 0.35  # its two words have each counted already
_PAIR_RARITY = 0.3  # the power of the product of its words' rarities
_SHARED_FLOOR = 0.45  # a term that every entry has keeps this much, beside 1 more for a term that one entry has
_EVENING = 0.7  # how far an entry's weights are scaled towards the usual length: 0 not at all, 1 all the way
_ALONE_POWER = 1.5  # of a word's rarity, for an entry that shares no other word with a prompt
_MOST_NAMED = 48  # entries in a term's row, or adding up would take longer in a larger tree
_MOST_NAMED_AMONG_TRIGGERS = 16  # where over three in four have a trigger, and the ranking matters less

# The calibration. Longer entries, and more of them, collect more weight from any prompt by chance.
_BASE_SCALE = 215.0
_LENGTH_POWER = 0.88
_COUNT_POWER = 0.07

# Indexing takes time, so a tree's bodies share a number of characters. Each is read from its start.
_CHARACTERS_FOR_DESCRIBED = 20_000_000
_CHARACTERS_FOR_OTHERS = 300_000
_LEAST_CHARACTERS, _MOST_CHARACTERS = 200, 50_000

_EXCLUSION = re.compile(r"\b(do not use|don't use|not for)\b.*?(\.\s|$)", re.I)
_Stemmer = Callable[[str], str]


@dataclass
class _Counted:
    id: str
    uses: dict[str, int]
    head: set[str]  # the terms of its name and description


def ranked_part(entry: Entry, text: str, files: int) -> str:
    """As much of an entry's body as is ranked, in a dimension of so many files."""
    shared = _CHARACTERS_FOR_DESCRIBED if entry.judged else _CHARACTERS_FOR_OTHERS
    room = min(shared // max(files, 1), _MOST_CHARACTERS)
    return text[:room] if room >= _LEAST_CHARACTERS else ""


def add_weights(writer: IndexWriter, entries: list[Entry], texts: dict[str, str]) -> None:
    """`texts` has the ranked part of each entry's body, by id."""
    writer.meta[ranking.ENTRIES_DIGEST] = system.digest(" ".join(f"{entry.id} {entry.digest}" for entry in entries))
    stemmer = cache(stem)
    counted = [_count(entry, texts[entry.id], stemmer) for entry in sorted(entries, key=lambda entry: entry.id)]
    counted = [entry for entry in counted if entry.uses]
    if not counted:
        return
    telling = _telling(counted)
    weights = [[math.log1p(count) * telling[term] for term, count in entry.uses.items()] for entry in counted]
    lengths = [math.hypot(*of_entry) for of_entry in weights]
    usual_length = math.exp(sum(map(math.log, lengths)) / len(lengths))

    postings: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for number, entry in enumerate(counted):
        writer.add(ranking.ENTRY_ROW, str(number), entry.id)
        evening = (usual_length / lengths[number]) ** _EVENING
        for term, weight in zip(entry.uses, weights[number], strict=True):
            postings[term].append((weight * evening, number))
    heads = Counter(term for entry in counted for term in entry.head)
    many_are_described = 4 * sum(entry.judged for entry in entries) >= len(entries)
    most_named = _MOST_NAMED if many_are_described else _MOST_NAMED_AMONG_TRIGGERS
    for term, users in postings.items():
        theme = rarity(term) * heads[term] / (len(counted) + 2)
        _add_term(writer, term, theme, sorted(users, reverse=True)[:most_named])
    writer.meta[ranking.SCALE] = round(_BASE_SCALE / usual_length**_LENGTH_POWER / len(counted) ** _COUNT_POWER, 3)


def _count(entry: Entry, text: str, stemmer: _Stemmer) -> _Counted:
    def terms(*texts: str) -> list[str]:
        return terms_of(list(map(stemmer, telling_words(" ".join(texts))))) if any(texts) else []

    file_name = entry.file.rpartition("/")[2].removesuffix(".md")
    patterns = [*entry.paths, entry.match] if entry.match else entry.paths
    name = set(terms(file_name, entry.title, *entry.keywords, *(pattern["text"] for pattern in patterns)))
    # "Do not use for billing" must not draw prompts about billing.
    description = terms(_EXCLUSION.sub(" ", entry.description), *entry.confirm)
    uses = Counter(terms(entry.applies, text) + [*name, *description] * _HEAD_USES)
    # Most pairs that stand once in a body are neighbours by chance.
    kept = {term: count for term, count in uses.items() if count > 1 or " " not in term}
    return _Counted(entry.id, kept, name.union(description))


def _telling(counted: list[_Counted]) -> dict[str, float]:
    """How well each term tells one entry from the others."""
    users = Counter(term for entry in counted for term in entry.uses)
    rarity_of = cache(rarity)
    telling = {}
    for term, count in users.items():
        first, _, second = term.partition(" ")
        in_general = (rarity_of(first) * rarity_of(second)) ** _PAIR_RARITY if second else rarity_of(first)
        in_tree = 1 - math.log(count) / math.log(len(counted) + 1)
        telling[term] = in_general * (in_tree + _SHARED_FLOOR)
    return telling


def _add_term(writer: IndexWriter, term: str, theme: float, users: list[tuple[float, int]]) -> None:
    """`users` has each entry's weight and number, the heaviest first."""
    step = users[0][0] / ranking.LEVELS
    levels = "".join([chr(ranking.LEVEL_ZERO + (round(weight / step) or 1)) for weight, _ in users])
    numbers = " ".join([str(number) for _, number in users])
    figures = (0.0, 0.0, step * _PAIR_WEIGHT) if " " in term else (theme, rarity(term) ** _ALONE_POWER, step)
    writer.add(ranking.TERM_ROW, term, *[str(round(figure * ranking.UNITS)) for figure in figures], numbers, levels)
    writer.keys.add(ranking.SIEVE_MARK + term)
