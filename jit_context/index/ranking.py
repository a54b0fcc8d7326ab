"""Rank an index's entries against a text, by adding up the weights that `compiler.weights` wrote.

    term    TERM    THEME  ALONE  STEP  NUMBER NUMBER ...  LEVELS
    ranked  NUMBER  ID

LEVELS has a character for each numbered entry, from `!` for 1 to `Z` for 58. That many steps are the term's weight in
that entry. Reading numbers would take three times as long.

A term's theme says how many of the entries' names and descriptions use it. It tells whether a text is of their field
at all: among entries about Go, "benchmark" means more beside "Go" than beside "C#". ALONE is the share of its weight
that a word keeps for an entry that has no other word of the text: much for "chargeback", and little for "review".
"""

from jit_context.index.table import Table, unescape
from jit_context.index.terms import stem, telling_words, terms_of

TERM_ROW = "term"
ENTRY_ROW = "ranked"
SCALE = "scale"
ENTRIES_DIGEST = "entries"
SIEVE_MARK = "~"
UNITS = 10_000  # THEME, ALONE and STEP are whole numbers of these to 1
LEVEL_ZERO, LEVELS = 32, 58

PROMPT_CHARACTERS = 700  # of its prose. More would cost time on every prompt, and picks no better.
_CODE_CHARACTERS = 300
_CODE_WEIGHT = 0.2  # pasted code is mostly about its own subject
_THEME_FLOOR, _THEME_POWER = 0.3, 0.72
_LENGTH_FLOOR, _LENGTH_POWER = 8, 1.38


def weighted_terms(text: str, most_characters: int) -> dict[str, float]:
    """Each term's share. Of a long text, the start and the end are read: a request stands before or after a paste."""
    parts = text.split("```")
    prose, code = " ".join(parts[::2]), " ".join(parts[1::2])
    if len(prose) > most_characters:
        half = most_characters // 2
        prose = f"{prose[:half]} {prose[-half:]}"
    return dict.fromkeys(terms_in(code[:_CODE_CHARACTERS]), _CODE_WEIGHT) | dict.fromkeys(terms_in(prose), 1.0)


def terms_in(text: str) -> list[str]:
    return terms_of([stem(word) for word in telling_words(text)])


class Ranking:
    """How well each entry fits one text. A fit means the same in every tree: at 1, it is seldom chance."""

    def __init__(self, table: Table, text: str, most_characters: int = PROMPT_CHARACTERS) -> None:
        self._table = table
        self._sums: dict[str, float] = {}  # by the entry's number
        self._words: list[tuple[str, float]] = []  # for each word that was found: its entries' numbers, and ALONE
        shares = weighted_terms(text, most_characters) if table.count(TERM_ROW) else {}
        theme = 0.0
        for key in table.sift([SIEVE_MARK + term for term in shares]):
            term = key.removeprefix(SIEVE_MARK)
            row = table.row(TERM_ROW, term)
            if row:
                its_theme, alone, step, numbers, levels = row
                theme += shares[term] * int(its_theme) / UNITS
                self._add(numbers.split(), levels.encode(), shares[term] * int(step))
                if " " not in term:
                    self._words.append((f" {numbers} ", int(alone) / UNITS))
        length = sum([share for term, share in shares.items() if " " not in term])
        in_field = (theme + _THEME_FLOOR) ** _THEME_POWER
        by_chance = (length + _LENGTH_FLOOR) ** _LENGTH_POWER
        self._scale: float = table.meta.get(SCALE, 0) * in_field / by_chance / UNITS

    def _add(self, numbers: list[str], levels: bytes, step: float) -> None:
        sums = self._sums
        for number, level in zip(numbers, levels, strict=True):
            sums[number] = sums.get(number, 0.0) + step * (level - LEVEL_ZERO)

    def best(self, most: int, least_fit: float = 0.0) -> dict[str, float]:
        """The fits of the best entries, by id, with the best first."""
        leaders: list[tuple[float, str]] = []
        for number in sorted(self._sums, key=self._sums.__getitem__, reverse=True):
            fit = self._sums[number] * self._scale
            if fit < least_fit or (len(leaders) == most and fit <= leaders[-1][0]):
                break  # trust only lowers a fit, so no later entry can do better
            leaders.append((fit * self._trust(number), number))
            leaders = sorted(leaders, reverse=True)[:most]
        return {unescape(self._table.row(ENTRY_ROW, number)[0]): fit for fit, number in leaders if fit >= least_fit}

    def _trust(self, number: str) -> float:
        """1, unless the entry shares a single word with the text."""
        spaced = f" {number} "
        trusts = []
        for numbers, alone in self._words:
            if spaced in numbers:
                trusts.append(alone)
                if len(trusts) > 1:
                    return 1.0
        return trusts[0] if trusts else 1.0


_MOST_CHARACTERS = 4000  # of the text
_HEADING_USES = 3
_PAIR_WEIGHT = 0.5
_HALF_WAY_USES = 1.2  # at which a term has half of its greatest weight, in a section of the usual length


def rank_sections(sections: list[str], text: str) -> list[tuple[int, float]]:
    """The place and the score of each section that shares a term with the text, the best first.

    A section's first line is taken as its heading. Scores compare only within one call.
    """
    wanted = weighted_terms(text, _MOST_CHARACTERS)
    uses = [_uses(section, wanted) for section in sections]
    usual_length = sum(map(len, sections)) / len(sections) if any(sections) else 1.0
    users = {term: sum(term in counts for counts in uses) for term in wanted}
    scores = []
    for place, counts in enumerate(uses):
        half_way = _HALF_WAY_USES * (0.5 + 0.5 * len(sections[place]) / usual_length)
        score = 0.0
        for term, count in counts.items():
            weight = wanted[term] * (_PAIR_WEIGHT if " " in term else 1.0) / users[term] ** 0.5
            score += weight * count / (count + half_way)
        if score:
            scores.append((place, score))
    return sorted(scores, key=lambda item: -item[1])


def _uses(section: str, wanted: dict[str, float]) -> dict[str, int]:
    heading, _, rest = section.lstrip().partition("\n")
    counts: dict[str, int] = {}
    for term in terms_in(heading) * _HEADING_USES + terms_in(rest):
        if term in wanted:
            counts[term] = counts.get(term, 0) + 1
    return counts
