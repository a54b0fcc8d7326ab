"""The vocabulary's rows: keywords graded by how far they can be trusted."""

import re
from collections import defaultdict
from typing import NamedTuple

from jit_context.compiler.common_words import rarity
from jit_context.compiler.index_writer import IndexWriter
from jit_context.compiler.layers import Reading
from jit_context.compiler.problems import Broken, Problem, shorten
from jit_context.compiler.settings import Settings
from jit_context.index import pattern
from jit_context.index.terms import stem
from jit_context.index.text import (
    COMMON,
    KEYWORD_ROW,
    MOST_WORDS,
    RARE,
    SHARED,
    SURE,
    WEAK,
    base_forms,
    keyword_forms,
    normalise,
    words_with_signs,
)
from jit_context.model.entry import Entry

MOST_SHARING = 5
_LEAST_RARITY = 0.85  # of a keyword that is not common. `billing` and `payment` reach it, `cache` and `login` do not.


class _Use(NamedTuple):
    """One entry's use of a keyword."""

    id: str
    keyword: str  # as its author wrote it
    is_sure: bool  # a hit on it needs no judge, unless too many entries share it
    is_common: bool


def add_keywords(writer: IndexWriter, reading: Reading, settings: Settings) -> dict[str, int]:
    """Write the rows, and return the keywords that too many entries share, with their counts.

    A keyword that cannot fire is taken from its entry, and an entry that is left with no trigger from the reading.
    """
    reading.entries = [entry for entry in reading.entries if _drop_unusable_keywords(entry, reading, settings)]
    uses: dict[str, list[_Use]] = defaultdict(list)  # by the form that a keyword is filed under
    for entry in reading.entries:
        for form, use in _uses_of(entry):
            uses[form].append(use)
    shared = {}
    for form, its_uses in sorted(uses.items()):
        sharers = len({use.id for use in its_uses})
        if sharers > MOST_SHARING:
            shared[form] = sharers
        for use in its_uses:
            grade = SHARED if form in shared else SURE if use.is_sure else WEAK
            writer.add(KEYWORD_ROW, form, use.id, grade, COMMON if use.is_common else RARE, use.keyword)
        writer.keys.update(_sieve_keys(form))
    return shared


def _drop_unusable_keywords(entry: Entry, reading: Reading, settings: Settings) -> bool:
    """Return whether the entry still has a trigger."""
    line = reading.keyword_lines[entry.file]
    for keyword in entry.keywords:
        if fault := _fault(keyword, settings):
            reading.problems.append(Problem("warning", entry.file, line, f'keywords: "{shorten(keyword)}" {fault}'))
            entry.keywords = [other for other in entry.keywords if other != keyword]
    if entry.keywords or entry.always or entry.judged or entry.paths or entry.before:
        return True
    dead = Broken("keywords: none can fire. Add one that can.", line)
    reading.problems.append(Problem.not_in_force(entry.file, dead))
    return False


def _uses_of(entry: Entry) -> list[tuple[str, _Use]]:
    """Two spellings of one keyword count once, unless their signs differ, as those of `C++` and `C#` do."""
    names = _name_words(entry) if entry.keywords else set()
    uses: dict[tuple[str, str], _Use] = {}
    for keyword in entry.keywords:
        forms = keyword_forms(keyword)
        signed = " ".join(words_with_signs(keyword)).lower()
        is_sure = bool(signed) or " " in forms[-1] or forms[-1] in names
        is_common = not signed and rarity(stem(forms[-1])) < _LEAST_RARITY
        for form in forms:
            uses.setdefault((form, signed), _Use(entry.id, keyword, is_sure, is_common))
    return [(form, use) for (form, _), use in uses.items()]


def _sieve_keys(form: str) -> list[str]:
    """The sieve knows each keyword, each start of one (`credit `), each word in one (` note`), and each word that
    follows another (`+note`).
    """
    words = form.split()
    starts = [" ".join(words[:length]) + " " for length in range(1, len(words))]
    return [form, *starts, *[" " + word for word in words], *["+" + word for word in words[1:]]]


def _name_words(entry: Entry) -> set[str]:
    file_name = entry.file.rpartition("/")[2][:-3]
    words = set(" ".join(normalise(f"{entry.title} {file_name}")).replace("-", " ").split())
    return words | {base for word in words for base in base_forms(word)}


def _fault(keyword: str, settings: Settings) -> str:
    forms = keyword_forms(keyword)
    if words_with_signs(keyword) and len(forms[0].split()) <= MOST_WORDS:
        return ""
    if not forms or (len(forms[-1]) <= 2 and re.search(r"[+#*]", keyword)):
        left = f'only "{forms[-1]}"' if forms else "nothing"
        return f"is {left} once punctuation is dropped, so it is left out. Spell it in letters."
    if forms[0].count(" ") >= MOST_WORDS:
        return f"has more than {MOST_WORDS} words, so it is left out. Shorten it."
    try:
        if settings.blacklist and pattern.search(settings.blacklist, forms[-1]):
            return "is blacklisted, so it is left out. Use a more telling word, or change config.env."
    except TimeoutError:
        settings.blacklist = None
        return "is left out, because the blacklist in config.env took too long on it. Simplify that pattern."
    return ""
