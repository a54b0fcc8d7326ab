"""Find keywords in a text, in one pass over its words."""

from jit_context.index.entry import precedence
from jit_context.index.table import unescape
from jit_context.index.text import base_forms, normalise
from jit_context.match.event import Hit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from jit_context.index.table import Table
    from jit_context.index.tree import Tree

MOST_HITS = 120  # more than a reply could deliver or even list


def match_keywords(tree: "Tree", text: str, seen: "Callable[[str], bool]") -> list[Hit]:
    table = tree.table("vocabulary")
    if not table.count("word"):
        return []
    evidence: dict[str, dict[str, str]] = {}  # entry -> keyword -> grade
    for phrase, exact in sorted(_phrases(table, text).items(), key=lambda item: item[::-1]):
        for id, grade, keyword in table.rows("word", phrase):
            evidence.setdefault(unescape(id), {})[keyword] = grade if exact else "near"
    sure = {id for id, found in evidence.items() if "sure" in (grades := [*found.values()]) or grades.count("weak") > 1}
    ranked = sorted(evidence, key=lambda id: (precedence(id), id not in sure, -len(evidence[id]), id))
    if len(ranked) > MOST_HITS:
        ranked = [id for id in ranked if not seen(id)]
        tree.left_out += len(ranked[MOST_HITS:])
    hits = []
    for id in ranked[:MOST_HITS]:
        hit = Hit(tree, tree.entry(id), ", ".join(map(unescape, sorted(evidence[id])[:3])))
        hit.sure = id in sure
        hits.append(hit)
    return hits


def _phrases(table: "Table", text: str) -> dict[str, bool]:
    """The text's words and runs of words that may be keywords, each with whether it stands there exactly."""
    split, joined = normalise(text)
    found: dict[str, bool] = {}
    for form in (split,) if split == joined else (split, joined):
        spaced = form.replace("-", " ")
        words = spaced.split()
        distinct = set(words)
        bases = {word: forms for word in distinct if (word[-1] == "s" or word > "z") and (forms := base_forms(word))}
        found |= {base: found.get(base, False) for base in table.sift({b for forms in bases.values() for b in forms})}
        whole = set(form.split()) if "-" in form else distinct
        found |= {word: found.get(word) or word in whole for word in table.sift(distinct)}
        for phrase, exact in _longer(table, words, distinct, bases):
            found[phrase] = found.get(phrase) or (exact and (spaced == form or _stands_alone(phrase, spaced, form)))
    if split != joined:
        found |= dict.fromkeys(table.sift(_camel_pairs(split, joined)), True)
    return found


def _longer(
    table: "Table", words: list[str], distinct: set[str], bases: dict[str, list[str]]
) -> list[tuple[str, bool]]:
    """Grow phrases a word at a time, for as long as the sieve knows a keyword that starts so."""
    openers = {key[:-1] for key in table.sift([word + " " for word in distinct])}
    growing = [(word, at + 1) for at, word in enumerate(words[:-1]) if word in openers] if openers else []
    found = []
    while growing:
        growing = [(f"{phrase} {words[at]}", at + 1) for phrase, at in growing if at < len(words)]
        phrases = {phrase for phrase, _ in growing}
        found += [(phrase, True) for phrase in table.sift(phrases)]
        parted = [phrase.rpartition(" ") for phrase in phrases]
        near = [f"{head} {base}" for head, _, last in parted if last in bases for base in bases[last]]
        found += [(phrase, False) for phrase in table.sift(near)]
        openers = {key[:-1] for key in table.sift([phrase + " " for phrase in phrases]) if key.count(" ") < 32}
        growing = [item for item in growing if item[0] in openers]
    return found


def _stands_alone(phrase: str, spaced: str, hyphenated: str) -> bool:
    """Somewhere, the phrase is not joined to a neighbour by a hyphen."""
    spaced, hyphenated, at = f" {spaced} ", f" {hyphenated} ", -1
    while (at := spaced.find(f" {phrase} ", at + 1)) >= 0:
        if hyphenated[at] == hyphenated[at + len(phrase) + 1] == " ":
            return True
    return False


def _camel_pairs(split: str, joined: str) -> set[str]:
    """`github` out of `GitHubClient`: neighbouring parts of one CamelCase word, joined again."""
    parts = iter(split.replace("-", " ").split())
    pairs = set()
    for word in joined.replace("-", " ").split():
        last = next(parts)
        covered = len(last)
        while covered < len(word):
            part = next(parts)
            pairs.add(last + part)
            last, covered = part, covered + len(part)
    return pairs
