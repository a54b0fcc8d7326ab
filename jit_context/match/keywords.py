"""Find keywords in a text, in one pass over its words."""

from jit_context.index.table import Table, unescape
from jit_context.index.text import MOST_WORDS, base_forms, has_word_with_signs, mark, words_with_signs
from jit_context.match.context import Context
from jit_context.model import limits
from jit_context.model.entry import precedence
from jit_context.model.hit import Hit

MOST_HITS = limits.KEYWORD_ENTRIES.most  # more than a reply could deliver or even list


def match_keywords(context: Context, text: str) -> list[Hit]:
    tree = context.tree
    table = tree.table("vocabulary")
    if not table.count("word"):
        return []
    evidence: dict[str, dict[str, str]] = {}  # entry -> keyword -> grade
    for phrase, exact in sorted(_phrases(table, text).items(), key=lambda item: item[::-1]):
        for id, grade, keyword in table.rows("word", phrase):
            if all(has_word_with_signs(text, word) for word in words_with_signs(unescape(keyword))):
                evidence.setdefault(unescape(id), {})[keyword] = grade if exact else "near"
    sure = {id for id, found in evidence.items() if "sure" in (grades := [*found.values()]) or grades.count("weak") > 1}
    ranked = sorted(evidence, key=lambda id: (precedence(id), id not in sure, -len(evidence[id]), id))
    if len(ranked) > MOST_HITS:
        ranked = [id for id in ranked if not context.was_given(id)]
    if len(ranked) > MOST_HITS:
        context.verdict.left_out += len(ranked) - MOST_HITS
        context.notices.add(limits.KEYWORD_ENTRIES.notice())
    hits = []
    for id in ranked[:MOST_HITS]:
        hit = Hit(tree, tree.entry(id), ", ".join(map(unescape, sorted(evidence[id])[:3])))
        hit.sure = id in sure
        hits.append(hit)
    return hits


def _phrases(table: Table, text: str) -> dict[str, bool]:
    """The text's words and runs of words that may be keywords, each with whether it stands there exactly."""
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
    bases = {word: forms for word in words if (word[-1] == "s" or word > "z") and (forms := base_forms(word))}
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
