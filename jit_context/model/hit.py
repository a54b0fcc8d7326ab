"""An entry whose trigger fired, and what became of it."""

from jit_context.hints import Protocol
from jit_context.model.entry import REMIND, Entry


class Source(Protocol):
    """What a hit needs of the tree that it came from."""

    root: str
    base: str
    project: str
    prefix: str

    def body(self, entry: Entry) -> str | None: ...

    def first_body_line(self, entry: Entry) -> int: ...

    def backlog_bytes(self, entry: Entry) -> int: ...


# The outcomes, as the log and `--json` spell them.
DELIVERED = "delivered"
LISTED = "listed"  # it did not fit, and may come later
SUGGESTED = "suggested"  # it may fit, so it gets a line
REFUSED = "refused"
ASKED = "asked"
WARNED = "warned"
SENT_BACK = "sent back"
HELD = "held"

ALWAYS = "always"  # as what a hit fired on


class Hit:
    # From matching.
    sure = True  # false for a keyword hit that a judge should confirm
    fit = 0.0  # where the ranking found it: see `model.fit`
    plain_fit = False  # the ranking alone would deliver it
    may_fit = False  # the ranking alone would suggest it
    only_suggested = False  # which it is, with no judge to ask
    violation = False  # of `require` or `forbid`, which no `once` excuses
    detail = ""  # for the agent: the command that matched, and the flag at fault
    subjects: list[str] = []  # what `unless` is tried on
    files: list[str] = []  # the paths that fired it
    about: dict[str, str] = {}  # what a judge would be shown

    # From the judge.
    score: float | None = None
    question = ""
    from_judge = False  # its action is the judge's doing
    only_listed = False  # it is named to the agent, without its body

    # From any stage: one of the reasons in `held`.
    held = ""
    held_detail = ""

    # From deciding.
    outcome = ""
    size = 0
    in_part = False  # it is too long for one event, so an excerpt was delivered
    has_line = False  # in the list of what did not fit
    past_backlog = False  # it matches everything, and the agent has been given its fill

    def __init__(self, tree: Source, entry: Entry, why: str) -> None:
        self.tree = tree
        self.entry = entry
        self.why = why  # made of the entry's own words, so safe to log
        self.action = entry.action
        self.shadow = entry.shadow

    def hold(self, reason: str, detail: str = "") -> None:
        self.held = reason
        self.held_detail = detail

    @property
    def held_by(self) -> str:
        """The reason for holding it, in words."""
        return self.held.format(self.held_detail)

    @property
    def stops(self) -> bool:
        """It refuses the call or asks the user, unless it is held."""
        return self.action != REMIND

    @property
    def in_doubt(self) -> bool:
        if self.held or self.violation or self.only_suggested or not self.about:
            return False
        return bool(self.entry.confirm) or not self.sure

    @property
    def path(self) -> str:
        """The entry's file, as the agent can open it."""
        return self.tree.prefix + self.entry.path

    def body(self) -> str | None:
        return self.tree.body(self.entry)
