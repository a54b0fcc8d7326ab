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
from itertools import chain

from jit_context import system
from jit_context.compiler.common_words import rarity
from jit_context.compiler.examples import Example
from jit_context.compiler.index_writer import IndexWriter
from jit_context.index import ranking
from jit_context.index.table import Table
from jit_context.index.terms import stems_of, terms_of
from jit_context.index.tree import Tree
from jit_context.model.entry import Entry

_HEAD_USES = 2  # a use in the name, or in the description, counts as this many in the body or in an example
_TAUGHT_THEME = 0.5  # a term of an example says this much about the tree's field, against a term of a description
_PAIR_WEIGHT = 0.4  # its two words have each counted already
_PAIR_RARITY = 0.3  # the power of the product of its words' rarities
_SHARED_FLOOR = 0.45  # a term that every entry has keeps this much, beside 1 more for a term that one entry has
_EVENING = 0.7  # how far an entry's weights are scaled towards the usual length: 0 not at all, 1 all the way
_ALONE_POWER = 1.5  # of a word's rarity, for an entry that shares no other word with a prompt
_MOST_NAMED = 48  # entries in a term's row, or adding up would take longer in a larger tree
_MOST_NAMED_AMONG_TRIGGERS = 16  # where over three in four have no description, and the ranking matters less

# The calibration, which is `_BASE_SCALE` for a tree of the ordinary size whose entries have the ordinary length.
_BASE_SCALE = 33.4
_ORDINARY_LENGTH = 8.0  # of the vector of an entry's weights
_ORDINARY_SIZE, _LARGEST_SIZE = 45, 200  # in entries. Past the largest, the size makes no further difference.
_SIZE_POWER = 0.16
_LENGTH_POWER, _LENGTH_POWER_IF_TINY = 0.62, 0.88

# Indexing takes time, so a tree's bodies share a number of characters. Each is read from its start.
_CHARACTERS_FOR_DESCRIBED = 20_000_000
_CHARACTERS_FOR_OTHERS = 150_000
_LEAST_CHARACTERS, _MOST_CHARACTERS = 200, 50_000
_MANY_FILES = 300  # from here, an entry with keywords is among the others, although it has a description

_EXCLUSION = re.compile(r"\b(do not use|don't use|not for)\b.*?(\.\s|$)|不适用于.*?(。|$)", re.I)


@dataclass
class _Counted:
    id: str
    uses: dict[str, int]
    head: set[str]  # the terms of its name and description
    taught: set[str]  # the other terms of its examples


def ranked_part(entry: Entry, text: str, files: int) -> str:
    """Return as much of an entry's body as is ranked, in a dimension of so many files."""
    is_described = entry.judged or (entry.description and files < _MANY_FILES)
    shared = _CHARACTERS_FOR_DESCRIBED if is_described else _CHARACTERS_FOR_OTHERS
    room = min(shared // max(files, 1), _MOST_CHARACTERS)
    return text[:room] if room >= _LEAST_CHARACTERS else ""


def weigh_for_search(tree: Tree, dimension: str) -> Table:
    """Weigh a dimension in memory. Prompts are ranked against the vocabulary alone, so no other index has weights."""
    entries = tree.entries(dimension)
    texts = {entry.id: ranked_part(entry, tree.body(entry) or "", len(entries)) for entry in entries}
    writer = IndexWriter()
    add_weights(writer, entries, texts, {})
    return Table(writer.render())


def add_weights(
    writer: IndexWriter, entries: list[Entry], texts: dict[str, str], examples: dict[str, list[Example]]
) -> None:
    """`texts` has the ranked part of each entry's body, and `examples` its `fires` and `quiet`, both by id."""
    writer.meta[ranking.ENTRIES_DIGEST] = system.digest(" ".join(f"{entry.id} {entry.digest}" for entry in entries))
    counted = [
        _count(entry, texts[entry.id], _taught_prompts(examples.get(entry.id, [])))
        for entry in sorted(entries, key=lambda entry: entry.id)
    ]
    counted = [entry for entry in counted if entry.uses]
    if not counted:
        return
    rarity_of = cache(rarity)
    telling = _telling(counted, rarity_of)
    weights = [[math.log1p(count) * telling[term] for term, count in entry.uses.items()] for entry in counted]
    lengths = [math.hypot(*of_entry) for of_entry in weights]
    usual_length = math.exp(sum(map(math.log, lengths)) / len(lengths))

    postings: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for number, entry in enumerate(counted):
        writer.add(ranking.ENTRY_ROW, str(number), entry.id)
        evening = (usual_length / lengths[number]) ** _EVENING
        for term, weight in zip(entry.uses, weights[number], strict=True):
            postings[term].append((weight * evening, number))
    heads = Counter(chain.from_iterable(entry.head for entry in counted))
    taught = Counter(chain.from_iterable(entry.taught for entry in counted))
    many_are_described = 4 * sum(bool(entry.description or entry.judged) for entry in entries) >= len(entries)
    most_named = _MOST_NAMED if many_are_described else _MOST_NAMED_AMONG_TRIGGERS
    for term, users in postings.items():
        heaviest = sorted(users, reverse=True)[:most_named]
        if " " in term:
            _add_term(writer, term, heaviest, 0.0, 0.0)
        else:
            theme = rarity_of(term) * (heads[term] + _TAUGHT_THEME * taught[term]) / (len(counted) + 2)
            _add_term(writer, term, heaviest, theme, rarity_of(term) ** _ALONE_POWER)
    writer.meta[ranking.SCALE] = round(_scale(len(counted), usual_length), 3)


def _scale(size: int, usual_length: float) -> float:
    """Return what turns this tree's sums of weights into fits.

    Longer entries collect more weight from any prompt by chance, above all in a small tree, which cannot show what
    words are commonplace. In a large tree, the words of a prompt are each a smaller part of its theme.
    """
    smallness = max(1 - size / _ORDINARY_SIZE, 0.0)
    length_power = _LENGTH_POWER + smallness * (_LENGTH_POWER_IF_TINY - _LENGTH_POWER)
    largeness = min(max(size, _ORDINARY_SIZE), _LARGEST_SIZE) / _ORDINARY_SIZE
    return _BASE_SCALE * math.pow(largeness, _SIZE_POWER) * math.pow(_ORDINARY_LENGTH / usual_length, length_power)


def _taught_prompts(examples: list[Example]) -> list[str]:
    """Return the prompts among an entry's `fires` examples, which are ranked with it."""
    scenes = [example.scene for example in examples if example.fires]
    return [prompt for scene in scenes if (prompt := scene.get("subject") or scene.get("prompt"))]


def _count(entry: Entry, text: str, prompts: list[str]) -> _Counted:
    def terms(*texts: str) -> list[str]:
        return terms_of(stems_of(" ".join(texts))) if any(texts) else []

    file_name = entry.file.rpartition("/")[2].removesuffix(".md")
    patterns = [*entry.paths, entry.match] if entry.match else entry.paths
    name = set(terms(file_name, entry.title, *entry.keywords, *(pattern["text"] for pattern in patterns)))
    # "Do not use for billing" must not draw prompts about billing.
    description = terms(_EXCLUSION.sub(" ", entry.description), *entry.confirm)
    taught = [term for prompt in prompts for term in terms(prompt)]
    uses = Counter(terms(entry.applies, text) + taught + [*name, *description] * _HEAD_USES)
    # Most pairs that stand once in a body are neighbours by chance.
    kept = {term: count for term, count in uses.items() if count > 1 or " " not in term}
    head = name.union(description)
    return _Counted(entry.id, kept, head, set(taught) - head)


def _telling(counted: list[_Counted], rarity_of: Callable[[str], float]) -> dict[str, float]:
    """Return how well each term tells one entry from the others."""
    users = Counter(chain.from_iterable(entry.uses for entry in counted))
    most_shared = math.log(len(counted) + 1)
    telling = {}
    for term, count in users.items():
        first, _, second = term.partition(" ")
        in_general = (rarity_of(first) * rarity_of(second)) ** _PAIR_RARITY if second else rarity_of(first)
        in_tree = 1 - math.log(count) / most_shared
        telling[term] = in_general * (in_tree + _SHARED_FLOOR)
    return telling


def _add_term(writer: IndexWriter, term: str, users: list[tuple[float, int]], theme: float, alone: float) -> None:
    """`users` has each entry's weight and number, the heaviest first."""
    step = users[0][0] / ranking.LEVELS
    levels = "".join([chr(ranking.LEVEL_ZERO + (round(weight / step) or 1)) for weight, _ in users])
    numbers = " ".join([str(number) for _, number in users])
    figures = (theme, alone, step * _PAIR_WEIGHT if " " in term else step)
    writer.add(ranking.TERM_ROW, term, *[str(round(figure * ranking.UNITS)) for figure in figures], numbers, levels)
    writer.keys.add(ranking.SIEVE_MARK + term)
