"""An entry whose trigger fired."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.index.tree import Tree
    from jit_context.model.entry import Entry


class Hit:
    """An entry whose trigger fired."""

    sure = True  # false for a keyword hit that Jev should confirm
    held = ""  # why it has no effect after all
    detail = ""  # for the agent: the command that matched, and the flag at fault
    violation = False  # of `require` or `forbid`, which no `once` excuses
    plain_fit = False  # a judged entry that its words alone would pick
    score: float | None = None
    question = ""
    from_jev = False  # its action is Jev's doing
    listed = False  # named to the agent, without its body
    _body: str | None = None
    outcome = ""  # delivered, listed, named (too long ever to deliver), refused, asked, warned, sent back, or held
    size = 0
    about: dict[str, str] = {}  # what Jev would be shown
    subjects: list[str] = []  # what `unless` is tried on

    def __init__(self, tree: "Tree", entry: "Entry", why: str) -> None:
        self.tree = tree
        self.entry = entry
        self.why = why  # made of the entry's own words, so safe to log
        self.action = entry.action
        self.shadow = entry.shadow

    @property
    def in_doubt(self) -> bool:
        return bool(self.about and (self.entry.confirm or not self.sure)) and not (self.held or self.violation)

    def body(self) -> str | None:
        if self._body is None:
            self._body = self.tree.body(self.entry)
        return self._body
