"""Rank the sections of one long entry against a text. They are few, so this needs no index."""

from jit_context.index.ranking import terms_in, weighted_terms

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
