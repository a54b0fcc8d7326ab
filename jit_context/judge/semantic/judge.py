"""Add what a prompt means to the ranking by its words, and confirm ambiguous keyword hits by the sum."""

from __future__ import annotations

from jit_context.errors import JitError
from jit_context.hints import TYPE_CHECKING
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.judge.semantic.models import Models, describe_failure
from jit_context.judge.semantic.settings import Choice, choice_for
from jit_context.model import held, limits
from jit_context.model.event import PROMPT, Event
from jit_context.model.fit import PLAIN_FIT
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Notices, Verdict

if TYPE_CHECKING:
    from jit_context.judge.semantic.encoder import Encoder, Vectors
    from jit_context.judge.semantic.vectors import Meanings


# An entry's closeness to a prompt is about 0 if they are unrelated, and about 1 if the prompt calls for the entry.
# These numbers were chosen so that about as many unrelated prompts get an entry as by the words alone.
_NEUTRAL_CLOSENESS = 0.85  # what an entry has more than this is added to its fit by words, and what less is taken off
_RIVALS, _RIVALS_SHARE = 3, 0.6  # its lead is its closeness, less this share of that of the runners-up
_PLAIN_LEAD = 0.9  # with this lead, it fits plainly with no word in common
_FIT_PER_LEAD = 2.0

# An ambiguous keyword hit stands if its entry's closeness, with a little for the words, reaches this.
_CONFIRMING_CLOSENESS = 0.82
_WORDS_SHARE, _MOST_FROM_WORDS = 0.5, 0.4  # the keyword is among the words, and must not confirm itself

_NOT_AT_WORK = "the semantic judge is not at work, so the words decide."
_MOST_RANKED_BY_WORDS = 64
_MOST_EMBEDDED_AT_ONCE = 16  # entries, while a host waits


class SemanticJudge(Judge):
    """For one event. Where it has failed, or is not switched on, it does as the words alone would."""

    def __init__(
        self, project: str, notices: Notices | None = None, models: Models | None = None, can_wait: bool = False
    ) -> None:
        """With `can_wait`, it embeds every entry that it lacks, however many."""
        super().__init__(notices)
        self._project = project
        self._models = models or Models()
        self._can_wait = can_wait
        self._vectors: dict[str, Vectors] = {}  # of the prompt, which several trees are ranked against
        # For the last prompt, by the tree's root: each entry's closeness and its fit by words, both by id.
        self._rankings: dict[str, tuple[dict[str, float], dict[str, float]]] = {}

    def rank(self, tree: Tree, text: str, most: int, least_fit: float) -> dict[str, float]:
        by_words = super().rank(tree, text, max(most, _MOST_RANKED_BY_WORDS), 0.0)
        try:
            closeness = self._closeness(tree, text)
        except Exception as error:  # the libraries' errors have no base class of their own
            notice = f"{_NOT_AT_WORK} {describe_failure(error)}"
            self.notices.add(notice, once=notice)
            closeness = {}
        self._rankings[tree.root] = closeness, by_words
        fits = _fits(closeness, by_words) if closeness else by_words
        best = sorted(fits, key=fits.__getitem__, reverse=True)[:most]
        return {id: fits[id] for id in best if fits[id] >= least_fit}

    def confirm(self, hits: list[Hit], event: Event, session: Session, verdict: Verdict) -> None:
        super().confirm(hits, event, session, verdict)
        for hit in hits:
            closeness, by_words = self._rankings.get(hit.tree.root, ({}, {}))
            if event.kind == PROMPT and _is_ambiguous_keyword_hit(hit) and hit.entry.id in closeness:
                from_words = min(_WORDS_SHARE * by_words.get(hit.entry.id, 0.0), _MOST_FROM_WORDS)
                if closeness[hit.entry.id] + from_words < _CONFIRMING_CLOSENESS:
                    hit.hold(held.OTHER_MEANING)

    def _closeness(self, tree: Tree, text: str) -> dict[str, float]:
        """Return each entry's closeness to the text, by id. There is none where the judge is off."""
        choice = choice_for(self._project)
        if choice is None or not tree.table("vocabulary").count("entry") or not text.strip():
            return {}
        encoder = self._models.encoder(choice)
        meanings = self._meanings(tree, choice, encoder)
        if text not in self._vectors:
            self._vectors = {text: encoder.embed_prompt(text)}
        closeness = (meanings.cosines(self._vectors[text]) - choice.unrelated) / (choice.related - choice.unrelated)
        return dict(zip(meanings.ids, closeness.tolist(), strict=True))

    def _meanings(self, tree: Tree, choice: Choice, encoder: Encoder) -> Meanings:
        from jit_context.judge.semantic import vectors

        if tree.table("vocabulary").count("entry") > limits.EMBEDDED_ENTRIES.most:
            raise JitError(limits.EMBEDDED_ENTRIES.notice())
        stored = vectors.read(tree)
        if stored.are_for(tree, choice.version):
            return stored
        if not self._can_wait and len(vectors.missing(tree, stored, choice.version)) > _MOST_EMBEDDED_AT_ONCE:
            self.unembedded.add(tree.root)
            raise JitError(f"The {tree.label}vocabulary is being embedded in the background.")
        return vectors.update(tree, stored, choice.version, encoder)


def _fits(closeness: dict[str, float], by_words: dict[str, float]) -> dict[str, float]:
    """An entry fits by its words and its meaning together, or by a meaning that stands out from the others."""
    runners_up = sorted(closeness.values(), reverse=True)[1 : 1 + _RIVALS]
    background = _RIVALS_SHARE * max(sum(runners_up), 0.0) / max(len(runners_up), 1)
    fits = {}
    for id, its_closeness in closeness.items():
        together = by_words.get(id, 0.0) + its_closeness - _NEUTRAL_CLOSENESS
        by_meaning = PLAIN_FIT + _FIT_PER_LEAD * (its_closeness - background - _PLAIN_LEAD)
        fits[id] = max(together, by_meaning)
    return fits


def _is_ambiguous_keyword_hit(hit: Hit) -> bool:
    is_by_ranking = bool(hit.fit) or hit.plain_fit
    return bool(hit.entry.keywords) and not (hit.sure or is_by_ranking or hit.files or hit.entry.confirm)
