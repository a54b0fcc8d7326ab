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
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict

if TYPE_CHECKING:
    from jit_context.judge.semantic.encoder import Encoder, Vectors
    from jit_context.judge.semantic.vectors import Meanings


# What the model adds to the fit by words, for a text that is unrelated to the entry, and for one that calls for it.
_SCORE_IF_UNRELATED = -1.17
_SCORE_IF_RELATED = 0.86
_CONFIRMING_FIT = 0.5
_NOT_AT_WORK = "the semantic judge is not at work, so the words decide."
_MOST_FROM_WORDS = 0.8  # towards that: the keyword is among them, and must not confirm itself
_MOST_RANKED_BY_WORDS = 64
_MOST_EMBEDDED_AT_ONCE = 16  # entries, while a host waits


class SemanticJudge(Judge):
    """For one event. Where it has failed, or is not switched on, it does as the words alone would."""

    def __init__(self, project: str, models: Models | None = None, can_wait: bool = False) -> None:
        """With `can_wait`, it embeds every entry that it lacks, however many."""
        super().__init__()
        self._project = project
        self._models = models or Models()
        self._can_wait = can_wait
        self._vectors: dict[str, Vectors] = {}  # of the prompt, which several trees are ranked against
        # For the last prompt, by the tree's root: the model's scores and the fits by words, each by id.
        self._rankings: dict[str, tuple[dict[str, float], dict[str, float]]] = {}

    def rank(self, tree: Tree, text: str, most: int, least_fit: float) -> dict[str, float]:
        by_words = super().rank(tree, text, max(most, _MOST_RANKED_BY_WORDS), 0.0)
        self._rankings.pop(tree.root, None)
        try:
            scores = self._scores(tree, text)
        except Exception as error:  # the libraries' errors have no base class of their own
            self.troubles[tree.root] = f"{_NOT_AT_WORK} {describe_failure(error)}"
            scores = {}
        fits = by_words
        if scores:
            self._rankings[tree.root] = scores, by_words
            fits = {id: score + by_words.get(id, 0.0) for id, score in scores.items()}
        best = sorted(fits, key=fits.__getitem__, reverse=True)[:most]
        return {id: fits[id] for id in best if fits[id] >= least_fit}

    def knows_meaning(self, tree: Tree) -> bool:
        return tree.root in self._rankings

    def confirm(self, hits: list[Hit], event: Event, session: Session, verdict: Verdict) -> None:
        super().confirm(hits, event, session, verdict)
        for hit in hits:
            is_ambiguous = not (hit.sure or hit.fit or hit.files) and bool(hit.entry.keywords)
            scores, by_words = self._rankings.get(hit.tree.root, ({}, {}))
            if event.kind == PROMPT and is_ambiguous and hit.entry.id in scores and not (hit.held or hit.entry.confirm):
                hit.fit = scores[hit.entry.id] + min(by_words.get(hit.entry.id, 0.0), _MOST_FROM_WORDS)
                if hit.fit < _CONFIRMING_FIT:
                    hit.hold(held.OTHER_MEANING)

    def _scores(self, tree: Tree, text: str) -> dict[str, float]:
        """By id. Empty where the judge is off."""
        choice = choice_for(self._project)
        if choice is None or not tree.table("vocabulary").count("entry") or not text.strip():
            return {}
        encoder = self._models.encoder(choice)
        meanings = self._meanings(tree, choice, encoder)
        if text not in self._vectors:
            self._vectors = {text: encoder.embed_prompt(text)}
        closeness = (meanings.cosines(self._vectors[text]) - choice.unrelated) / (choice.related - choice.unrelated)
        scores = _SCORE_IF_UNRELATED + closeness * (_SCORE_IF_RELATED - _SCORE_IF_UNRELATED)
        return dict(zip(meanings.ids, scores.tolist(), strict=True))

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
