"""The judge that the user has chosen for a project. Nothing is read or loaded until an event needs it."""

from jit_context.judge.judge import Judge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.index.tree import Tree
    from jit_context.model.event import Event
    from jit_context.model.hit import Hit
    from jit_context.model.session import Session
    from jit_context.model.verdict import Verdict


class ChosenJudge(Judge):
    def __init__(self, tree: "Tree", notices: list[str]) -> None:
        self._tree = tree
        self._notices = notices  # for the user, of settings that cannot be used
        self._jev_mode = ""

    def jev_mode(self) -> str:
        if not self._jev_mode:
            from jit_context.judge.jev.consent import mode_for

            self._jev_mode = mode_for(self._tree, self._notices)
        return self._jev_mode

    def confirm(self, hits: "list[Hit]", event: "Event", session: "Session", verdict: "Verdict") -> None:
        if self.jev_mode() == "off":
            super().confirm(hits, event, session, verdict)
        else:
            from jit_context.judge.jev.confirm import JevJudge

            JevJudge(self.jev_mode(), observes_later=True).confirm(hits, event, session, verdict)
