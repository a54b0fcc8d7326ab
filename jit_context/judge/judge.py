"""A judge settles the hits that are in doubt. This one has only the words to go by, and the others build on it."""

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.model import held
from jit_context.model.event import Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.model.verdict import Notices, Verdict


def semantic_settings_path() -> str:
    """The file exists only while the semantic judge is on for some project."""
    return system.user_folder("XDG_CONFIG_HOME", ".config") + "/semantic.json"


class Judge:
    def __init__(self, notices: Notices | None = None) -> None:
        self.notices = Notices() if notices is None else notices  # of settings or a model that cannot be used
        self.unembedded: set[str] = set()  # the roots of the trees whose entries the caller is to have embedded

    def jev_mode(self) -> str:
        """`off`, `shadow` or `enforce`. Unless it is off, matching hands over a longer shortlist."""
        return "off"

    def rank(self, tree: Tree, text: str, most: int, least_fit: float) -> dict[str, float]:
        """The fits of the vocabulary entries that suit a prompt best, by id, with the best first."""
        from jit_context.index.ranking import best_fits  # which no tool call needs

        return best_fits(tree.table("vocabulary"), text, most, least_fit)

    def confirm(self, hits: list[Hit], event: Event, session: Session, verdict: Verdict) -> None:
        """Hold each of these hits, or leave it to act."""
        for hit in hits:
            settle_by_words(hit)


def settle_by_words(hit: Hit) -> None:
    if hit.may_fit:
        hit.only_suggested = True
    elif reason := reason_against_by_words(hit):
        hit.hold(reason)


def reason_against_by_words(hit: Hit) -> str:
    """Why the words alone would hold a doubtful hit, or "" if they would not."""
    if hit.may_fit:
        return ""
    if hit.entry.judged and not hit.plain_fit:
        return held.NO_PLAIN_FIT
    return held.NEEDS_JEV if hit.stops else ""
