"""Rank an index's entries against a text, by adding up the weights that `compiler.weights` wrote.

    term    TERM    THEME  ALONE  STEP  NUMBER NUMBER ...  LEVELS
    ranked  NUMBER  ID

LEVELS has a character for each numbered entry, from `!` for 1 to `Z` for 58. That many steps are the term's weight in
that entry. Reading numbers would take three times as long.

A term's theme says how many of the entries' names and descriptions use it. It tells whether a text is of their field
at all: among entries about Go, "benchmark" means more beside "Go" than beside "C#". ALONE is the share of its weight
that a word keeps for an entry that has no other word of the text: much for "chargeback", and little for "review".

A request can stand anywhere in a long text. So a text that fits nothing as a whole is also ranked sentence by sentence,
and each entry keeps its best fit.
"""

from jit_context.index.passages import sentences, split_off_pasted, start_and_end, without_hosts
from jit_context.index.table import Table, unescape
from jit_context.index.terms import is_piece, stems_of, terms_of
from jit_context.model.fit import MAY_FIT, PLAIN_FIT

TERM_ROW = "term"
ENTRY_ROW = "ranked"
SCALE = "scale"
ENTRIES_DIGEST = "entries"
SIEVE_MARK = "~"
UNITS = 10_000  # THEME, ALONE and STEP are whole numbers of these to 1
LEVEL_ZERO, LEVELS = 32, 58

MOST_CHARACTERS = 10_000  # of what was typed, and as many of what was pasted

# A fit is a sum of weights, raised for a text of the tree's field and lowered for a long one.
_THEME_FLOOR, _THEME_POWER = 0.3, 0.85
_LENGTH_FLOOR, _LENGTH_POWER = 8, 1.42
_LONGEST_WHOLE = 90  # telling words. A longer text hardly ever fits as a whole, and takes long to add up.
_PIECE_LENGTH = 0.2  # in words. Pieces overlap, and those that span two words seldom meet an entry.

# Each sentence is another chance to fit by accident, so it counts for less the smaller its share of the text is.
_SENTENCE_POWER = 0.05
_TYPED_SENTENCE_WORTH = 0.85
_PASTED_SENTENCE_WORTH = 0.5  # pasted text is mostly about its own subject
_LEAST_SENTENCE_LENGTH = 6  # a shorter one counts as so many words, or one word in a list would be a request
_WINDOW_WORDS, _WINDOW_OVERLAP = 16, 5  # a sentence with more telling words is ranked in windows


class _Passage:
    """Some terms that are ranked together."""

    def __init__(self, terms: list[str], worth: float = 1.0, least_length: int = 0, is_pasted: bool = False) -> None:
        self.is_pasted = is_pasted
        self.terms = list(dict.fromkeys(terms))
        self.length = sum([_PIECE_LENGTH if is_piece(term) else 1 for term in self.terms if " " not in term])
        self.worth = worth / (max(self.length, least_length) + _LENGTH_FLOOR) ** _LENGTH_POWER  # of each weight


class _Term:
    """A term's row."""

    def __init__(self, row: list[str]) -> None:
        theme, alone, step, self._numbers, self._levels = row
        self.theme = int(theme) / UNITS
        self.alone = int(alone) / UNITS
        self.step = int(step) / UNITS

    def is_in(self, number: str) -> bool:
        return f" {number} " in f" {self._numbers} "

    def add_to(self, sums: dict[str, float]) -> None:
        step = self.step
        for number, level in zip(self._numbers.split(), self._levels.encode(), strict=True):
            sums[number] = sums.get(number, 0.0) + step * (level - LEVEL_ZERO)


_MOST_ROWS_KEPT = 2000
_rows_read: dict[Table, dict[str, _Term]] = {}


def best_fits(table: Table, text: str, most: int, least_fit: float = 0.0) -> dict[str, float]:
    """Return the fits of the entries that suit a text best, by id, with the best first."""
    if not table.count(TERM_ROW):
        return {}
    whole, *parts = _passages(text)
    terms = _look_up(table, {term for passage in [whole, *parts] for term in passage.terms})
    scale = table.meta[SCALE]
    is_hopeless = least_fit and whole.length > _LONGEST_WHOLE
    fits = {} if is_hopeless else {number: fit for fit, number in _leaders(whole, terms, scale, most, least_fit)}
    if max(fits.values(), default=0.0) < PLAIN_FIT:
        for part in parts:
            for fit, number in _leaders(part, terms, scale, most, max(least_fit, MAY_FIT)):
                fits[number] = max(fit, fits.get(number, 0.0))
    best = sorted(fits, key=fits.__getitem__, reverse=True)[:most]
    return {unescape(table.row(ENTRY_ROW, number)[0]): fits[number] for number in best}


def _passages(text: str) -> list[_Passage]:
    """Return all that was typed as one passage, and then each typed or pasted sentence."""
    typed, pasted = map(_sentence_stems, split_off_pasted(without_hosts(text)))
    passages = [_Passage([term for stems in typed for term in terms_of(stems)])]
    for kind, worth in ((typed, _TYPED_SENTENCE_WORTH), (pasted, _PASTED_SENTENCE_WORTH)):
        words = sum(map(len, kind))
        for window in dict.fromkeys([window for stems in kind for window in _windows(stems)]):
            is_the_whole = kind is typed and len(window) == words
            if not is_the_whole:
                its_worth = worth * (len(window) / words) ** _SENTENCE_POWER
                passages.append(_Passage(terms_of(list(window)), its_worth, _LEAST_SENTENCE_LENGTH, kind is pasted))
    return passages


def _sentence_stems(text: str) -> list[list[str]]:
    distinct = dict.fromkeys(sentences(start_and_end(text, MOST_CHARACTERS)))
    return [stems for sentence in distinct if sentence and (stems := stems_of(sentence))]


def _windows(stems: list[str]) -> list[tuple[str, ...]]:
    starts = range(0, max(len(stems) - _WINDOW_OVERLAP, 1), _WINDOW_WORDS - _WINDOW_OVERLAP)
    return [tuple(stems[start : start + _WINDOW_WORDS]) for start in starts]


def _look_up(table: Table, wanted: set[str]) -> dict[str, _Term]:
    """Return the rows of the wanted terms, among others: those that were read from the last index are kept."""
    if table not in _rows_read or len(_rows_read[table]) > _MOST_ROWS_KEPT:
        _rows_read.clear()
    known = _rows_read.setdefault(table, {})
    for key in table.sift([SIEVE_MARK + term for term in wanted.difference(known)]):
        term = key.removeprefix(SIEVE_MARK)
        if row := table.row(TERM_ROW, term):
            known[term] = _Term(row)
    return known


def _leaders(
    passage: _Passage, terms: dict[str, _Term], scale: float, most: int, least_fit: float
) -> list[tuple[float, str]]:
    """Return the fit and the number of each of the entries that suit one passage best."""
    found = [terms[term] for term in passage.terms if term in terms]
    theme = sum([term.theme for term in found])
    scale *= passage.worth * (theme + _THEME_FLOOR) ** _THEME_POWER
    sums = _add_up(found, least_fit / scale)
    words = [term for term in found if term.alone]
    leaders: list[tuple[float, str]] = []
    for number in sorted(sums, key=sums.__getitem__, reverse=True):
        fit = sums[number] * scale
        if len(leaders) == most and fit <= leaders[-1][0]:
            break  # trust only lowers a fit, so no later entry can do better
        leaders.append((fit * _trust(number, words, passage), number))
        leaders = sorted(leaders, reverse=True)[:most]
    return [(fit, number) for fit, number in leaders if fit and fit >= least_fit]


def _add_up(terms: list[_Term], least_sum: float) -> dict[str, float]:
    """Return the sums that reach `least_sum`, by the entry's number.

    Most passages fit nothing. The heavier terms soon show that, and the long rows of the others are then skipped.
    """
    sums: dict[str, float] = {}
    waiting = sorted(terms, key=lambda term: term.step)
    while waiting:
        if max(sums.values(), default=0.0) + LEVELS * sum([term.step for term in waiting]) < least_sum:
            return {}
        staying = len(waiting) * 2 // 3
        for term in waiting[staying:]:
            term.add_to(sums)
        del waiting[staying:]
    return {number: its_sum for number, its_sum in sums.items() if its_sum >= least_sum}


def _trust(number: str, words: list[_Term], passage: _Passage) -> float:
    """Return 1, unless the entry shares a single word with the passage. In pasted text, that says nothing."""
    trusts = []
    for word in words:
        if word.is_in(number):
            trusts.append(word.alone)
            if len(trusts) > 1:
                return 1.0
    if passage.is_pasted:
        return 0.0
    return trusts[0] if trusts else 1.0


# How the sections of one long entry are ranked, which no index holds.
_SECTION_TEXT_CHARACTERS = 4000
_HEADING_USES = 3
_PAIR_WEIGHT = 0.5
_HALF_WAY_USES = 1.2  # at which a term has half of its greatest weight, in a section of the usual length


def rank_sections(sections: list[str], text: str) -> list[tuple[int, float]]:
    """The place and the score of each section that shares a term with the text, the best first.

    A section's first line is taken as its heading. Scores compare only within one call.
    """
    wanted = set(terms_of(stems_of(start_and_end(text, _SECTION_TEXT_CHARACTERS))))
    uses = [_uses(section, wanted) for section in sections]
    usual_length = sum(map(len, sections)) / len(sections) if any(sections) else 1.0
    users = {term: sum(term in counts for counts in uses) for term in wanted}
    scores = []
    for place, counts in enumerate(uses):
        half_way = _HALF_WAY_USES * (0.5 + 0.5 * len(sections[place]) / usual_length)
        score = 0.0
        for term, count in counts.items():
            weight = (_PAIR_WEIGHT if " " in term else 1.0) / users[term] ** 0.5
            score += weight * count / (count + half_way)
        if score:
            scores.append((place, score))
    return sorted(scores, key=lambda item: -item[1])


def _uses(section: str, wanted: set[str]) -> dict[str, int]:
    heading, _, rest = section.lstrip().partition("\n")
    counts: dict[str, int] = {}
    for term in terms_of(stems_of(heading)) * _HEADING_USES + terms_of(stems_of(rest)):
        if term in wanted:
            counts[term] = counts.get(term, 0) + 1
    return counts
