"""Find keywords in a text, in one pass over its words."""

from jit_context.index.passages import count_words, split_off_pasted, without_hosts
from jit_context.index.table import Table, unescape
from jit_context.index.text import (
    COMMON,
    KEYWORD_ROW,
    MOST_WORDS,
    SURE,
    WEAK,
    base_forms,
    has_word_with_signs,
    mark,
    words_with_signs,
)
from jit_context.match.context import Context
from jit_context.model import limits
from jit_context.model.entry import precedence
from jit_context.model.hit import Hit

MOST_HITS = limits.KEYWORD_ENTRIES.most  # more than a reply could deliver or even list
SHORT_PROMPT_WORDS = 20  # up to here, a person means each word that they type
_NEAR = "near"  # the grade of a keyword that stands in the text as a plural, or as a part of a hyphenated word
_KEYWORDS_NAMED = 3  # as what a hit fired on


class _Evidence:
    """The keywords of one entry that a text has."""

    def __init__(self) -> None:
        self.grades: dict[str, str] = {}  # by keyword
        self.common: set[str] = set()
        self.is_in_passing = False  # they stand in a long prompt or in pasted text, which has many words by chance

    @property
    def is_sure(self) -> bool:
        if self.is_in_passing and self.common.issuperset(self.grades):
            return False
        grades = list(self.grades.values())
        return SURE in grades or grades.count(WEAK) > 1


def match_keywords(context: Context, text: str) -> list[Hit]:
    """Return a hit for each entry that has a keyword in the text."""
    return _hits(context, _evidence(context.tree.table("vocabulary"), text))


def match_in_prompt(context: Context, prompt: str) -> tuple[list[Hit], list[Hit]]:
    """Return the hits of a prompt's keywords, and those of them that are too weak to deliver an entry by themselves."""
    table = context.tree.table("vocabulary")
    found = _evidence(table, prompt)
    if not found:
        return [], []
    text = without_hosts(prompt)
    if text != prompt:
        found = _outside_hosts(found, _evidence(table, text))
    typed, pasted = split_off_pasted(text)
    is_short = count_words(typed) <= SHORT_PROMPT_WORDS
    in_typed = _evidence(table, typed) if is_short and pasted else found
    for id, evidence in found.items():
        evidence.is_in_passing = not (is_short and id in in_typed)
    hits = _hits(context, found)
    return hits, [hit for hit in hits if not hit.sure and found[hit.entry.id].is_in_passing]


def _evidence(table: Table, text: str) -> dict[str, _Evidence]:
    """Return the evidence for each entry that has any, by id."""
    if not table.count(KEYWORD_ROW):
        return {}
    found: dict[str, _Evidence] = {}
    phrases = _phrases(table, text)
    for phrase in sorted(phrases, key=phrases.__getitem__):  # an exact hit comes last, and replaces a near one
        for row in table.rows(KEYWORD_ROW, phrase):
            id, grade, rarity, keyword = map(unescape, row)
            if all(has_word_with_signs(text, word) for word in words_with_signs(keyword)):
                evidence = found.setdefault(id, _Evidence())
                evidence.grades[keyword] = grade if phrases[phrase] else _NEAR
                if rarity == COMMON:
                    evidence.common.add(keyword)
    return found


def _outside_hosts(anywhere: dict[str, _Evidence], elsewhere: dict[str, _Evidence]) -> dict[str, _Evidence]:
    """A link's host counts only for a keyword that is itself written as a host, such as `docs.example.com`."""
    for id, evidence in anywhere.items():
        for keyword, grade in evidence.grades.items():
            if "." in keyword.strip("."):
                elsewhere.setdefault(id, _Evidence()).grades[keyword] = grade
    return elsewhere


def _hits(context: Context, found: dict[str, _Evidence]) -> list[Hit]:
    ranked = sorted(found, key=lambda id: (precedence(id), not found[id].is_sure, -len(found[id].grades), id))
    if len(ranked) > MOST_HITS:
        ranked = [id for id in ranked if not context.was_given(id)]
    if len(ranked) > MOST_HITS:
        context.verdict.left_out += len(ranked) - MOST_HITS
        context.notices.add(limits.KEYWORD_ENTRIES.notice())
    hits = []
    for id in ranked[:MOST_HITS]:
        hit = Hit(context.tree, context.tree.entry(id), ", ".join(sorted(found[id].grades)[:_KEYWORDS_NAMED]))
        hit.sure = found[id].is_sure
        hits.append(hit)
    return hits


def _phrases(table: Table, text: str) -> dict[str, bool]:
    """Return the text's words and runs of words that may be keywords, each with whether it is there exactly."""
    marked = mark(text)
    tokens = set(marked.split())
    compounds = [token for token in tokens if "^" in token or "-" in token]
    exact = tokens.difference(compounds)
    hyphenated: set[str] = set()
    for compound in compounds:
        for word in compound.split("-"):
            parts = word.split("^")  # `GitHubClient` is also `github`, `hubclient` and `githubclient`
            readings = [*parts, *map(str.__add__, parts, parts[1:]), "".join(parts)]
            (hyphenated if "-" in compound else exact).update(readings)
    words = exact | hyphenated
    bases = {word: forms for word in words if _may_be_inflected(word) and (forms := base_forms(word))}
    used = {key[1:] for key in table.sift([" " + word for word in words.union(*bases.values())])}
    found = {word: word in exact for word in table.sift(used)}
    openers = {key[:-1] for key in table.sift([word + " " for word in used])}
    followers = {key[1:] for key in table.sift(["+" + word for word in used])} if openers else set()
    bases = {word: forms for word, forms in bases.items() if not followers.isdisjoint(forms)}
    for form in {marked.replace("^", " "), marked.replace("^", "")} if followers else ():
        spaced = form.replace("-", " ")
        for phrase, as_written in _longer(table, spaced.split(), openers, followers.union(bases), bases):
            found[phrase] = found.get(phrase) or (
                as_written and (spaced == form or _stands_alone(phrase, spaced, form))
            )
    return found


def _may_be_inflected(word: str) -> bool:
    """It may be an English plural, or a Korean word with a particle."""
    return word.endswith("s") or not word.isascii()


def _longer(
    table: Table, words: list[str], openers: set[str], followers: set[str], bases: dict[str, list[str]]
) -> list[tuple[str, bool]]:
    """Grow phrases a word at a time, for as long as the sieve knows a keyword that starts so."""
    words.append("")
    growing = [(word, at) for at, word in enumerate(words, 1) if word in openers and words[at] in followers]
    found = []
    for _ in range(MOST_WORDS):
        growing = [(f"{phrase} {words[at]}", at + 1) for phrase, at in growing if words[at] in followers]
        if not growing:
            break
        phrases = {phrase: words[at - 1] for phrase, at in growing}
        near = [phrase[: -len(last)] + base for phrase, last in phrases.items() for base in bases.get(last, ())]
        found += [(phrase, True) for phrase in table.sift(phrases)] + [(phrase, False) for phrase in table.sift(near)]
        openers = {key[:-1] for key in table.sift([phrase + " " for phrase in phrases])}
        growing = [item for item in growing if item[0] in openers]
    return found


def _stands_alone(phrase: str, spaced: str, hyphenated: str) -> bool:
    """Somewhere, the phrase is not joined to a neighbour by a hyphen."""
    spaced, hyphenated, at = f" {spaced} ", f" {hyphenated} ", -1
    while (at := spaced.find(f" {phrase} ", at + 1)) >= 0:
        if hyphenated[at] == hyphenated[at + len(phrase) + 1] == " ":
            return True
    return False
