"""An entry whose trigger fired, and what became of it."""

from jit_context.hints import Protocol
from jit_context.model.entry import ASK, BLOCK, Entry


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
PAUSED = "paused"  # the call waits until the agent has read the entry
ASKED = "asked"
WARNED = "warned"
SENT_BACK = "sent back"
HELD = "held"

ALWAYS = "always"  # as what a hit fired on


class Hit:
    """Its outcome is set once, by the first stage that settles it. No hit is dropped, so each can be explained."""

    def __init__(self, tree: Source, entry: Entry, why: str) -> None:
        self.tree = tree
        self.entry = entry
        self.why = why  # made of the entry's own words, so safe to log
        self.action = entry.action
        self.shadow = entry.shadow

        # From matching.
        self.sure = True  # false for a keyword hit that a judge should confirm
        self.fit = 0.0  # where the ranking found it: see `model.fit`
        self.plain_fit = False  # the ranking alone would deliver it
        self.may_fit = False  # the ranking alone would suggest it
        self.violation = False  # the call is stopped whatever `once` or a judge would say
        self.pauses = False  # it stops the call only so that the agent reads the entry first
        self.detail = ""  # for the agent: the command that matched, and the flag at fault
        self.files: list[str] = []  # the paths that fired it
        self.path_forms: list[str] = []  # the spellings of the first of them
        self.about: dict[str, str] = {}  # what a judge would be shown

        # From the judge.
        self.score: float | None = None
        self.question = ""
        self.from_judge = False  # its action is the judge's doing
        self.only_suggested = False  # the agent is to get a line that says that it may fit
        self.only_listed = False  # the agent is to get its name, without its body

        # From deciding.
        self.outcome = ""
        self.held = ""  # with the outcome HELD, one of the reasons in `held`
        self.held_detail = ""
        self.size = 0
        self.sections: list[int] = []  # if it is too long for one event: the first lines of the parts that were given
        self.has_line = False  # in the list of what did not fit

    def settle(self, outcome: str) -> None:
        self.outcome = self.outcome or outcome

    def hold(self, reason: str, detail: str = "") -> None:
        if not self.outcome:
            self.outcome = HELD
            self.held = reason
            self.held_detail = detail

    def violate(self, detail: str) -> None:
        """Stop the call, even if the entry only reminds."""
        self.violation = True
        self.detail = detail
        self.action = ASK if self.action == ASK else BLOCK

    def ask_unchecked(self, limit_notice: str) -> None:
        """Leave the call to the user, because a limit kept the rule from being checked."""
        self.violation = True
        self.detail = f"This rule could not be checked. {limit_notice}"
        self.action = ASK

    @property
    def held_by(self) -> str:
        """The reason for holding it, in words."""
        return self.held.format(self.held_detail)

    @property
    def stops(self) -> bool:
        """It stops the call or asks the user, unless it is held."""
        return self.action in (BLOCK, ASK)

    @property
    def is_once(self) -> bool:
        """It has no effect on an agent that has been given the entry."""
        return (self.entry.once or self.pauses) and not self.violation

    @property
    def in_doubt(self) -> bool:
        if self.held or self.violation or self.only_suggested or not self.about:
            return False
        return bool(self.entry.confirm) or not self.sure

    @property
    def path(self) -> str:
        """The entry's file, as the agent can open it."""
        return self.tree.prefix + self.entry.path

    @property
    def body_path(self) -> str:
        """The file that holds its text, which is another one if the entry has a `source`."""
        return self.tree.prefix + self.entry.body_path

    def body(self) -> str | None:
        return self.tree.body(self.entry)
