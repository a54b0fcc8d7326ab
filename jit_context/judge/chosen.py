"""The judge that the user has chosen for a project. Nothing is read or loaded until an event needs it."""

from __future__ import annotations

from jit_context import system
from jit_context.hints import TYPE_CHECKING
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge, semantic_settings_path
from jit_context.model.event import Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Notices, Verdict

if TYPE_CHECKING:
    from jit_context.judge.semantic.models import Models


def local_judge(
    tree: Tree, notices: Notices | None = None, models: Models | None = None, can_wait: bool = True
) -> Judge:
    """The judge that sends nothing: the words, with the semantic model where the user has switched it on."""
    if not system.exists(semantic_settings_path()):
        return Judge(notices)
    from jit_context.judge.semantic.judge import SemanticJudge

    return SemanticJudge(tree.project, notices, models, can_wait)


class ChosenJudge(Judge):
    def __init__(self, tree: Tree, notices: Notices, models: Models | None = None) -> None:
        """A caller that answers many events gives the same `models` each time."""
        super().__init__(notices)
        self._tree = tree
        self._models = models
        self._jev_mode = ""
        self._local: Judge | None = None  # made for a prompt, and for no other event

    def jev_mode(self) -> str:
        if not self._jev_mode:
            from jit_context.judge.jev.consent import mode_for

            self._jev_mode = mode_for(self._tree, self.notices)
        return self._jev_mode

    def rank(self, tree: Tree, text: str, most: int, least_fit: float) -> dict[str, float]:
        if self._local is None:
            self._local = local_judge(self._tree, self.notices, self._models, can_wait=False)
            self.unembedded = self._local.unembedded
        return self._local.rank(tree, text, most, least_fit)

    def confirm(self, hits: list[Hit], event: Event, session: Session, verdict: Verdict) -> None:
        if self.jev_mode() != "off":
            from jit_context.judge.jev.confirm import JevJudge

            JevJudge(self.jev_mode(), observes_later=True).confirm(hits, event, session, verdict)
        if self.jev_mode() != "enforce":
            (self._local or Judge()).confirm([hit for hit in hits if not hit.held], event, session, verdict)
