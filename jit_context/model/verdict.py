"""The engine's answer to one event, and the notices that go with it."""

from jit_context import system
from jit_context.model.hit import Hit
from jit_context.model.session import Session

USER = "user"
AGENT = "agent"

# The decisions, as the log and `--json` spell them.
DENY = "deny"
ASK_USER = "ask"
SEND_BACK = "send back"


class Notices:
    """Every stage adds to the same collector. Each notice is taken out once, whoever added it and however often."""

    def __init__(self) -> None:
        self._waiting: dict[tuple[str, str], str] = {}  # the `once` of each audience and text

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, text: str, once: str = "", audience: str = USER) -> None:
        """Of all the notices with the same `once`, a session is told only the first."""
        self._waiting.setdefault((audience, text), once)

    def take(self, session: Session, audience: str = USER) -> list[str]:
        """The notices that are due. The session remembers those that are told only once."""
        due = []
        for its_audience, text in list(self._waiting):
            if its_audience == audience:
                once = self._waiting.pop((audience, text))
                if not once or session.first_time(_key(once, audience)):
                    due.append(text)
        return due

    @staticmethod
    def was_told(session: Session, once: str, audience: str) -> bool:
        return bool(session.get(_key(once, audience)))


def _key(once: str, audience: str) -> str:
    return f"told {audience} {system.fingerprint(once)}"


class Verdict:
    def __init__(self, notices: Notices | None = None) -> None:
        self.hits: list[Hit] = []
        self.notices = Notices() if notices is None else notices
        self.left_out = 0  # hits that were too many even to load
        self.time_outs = 0  # patterns that took too long
        self.jev: dict[str, object] = {}  # what the request cost, or why it failed

        # What the host is told.
        self.decision = ""  # one of the above, or none
        self.is_pause = False  # the call is denied only so that the agent reads some entries first: no refusal
        self.reason = ""  # for the agent, beside a decision
        self.context = ""  # what is added to the agent's context
        self.masks: dict[str, str] = {}  # each secret in the call's output, with the text that takes its place
        self.for_user: list[str] = []  # the notices that are due
        self.task = ""  # a subagent's, with its briefing added
        self.for_subagent: list[Hit] = []  # the hits of that briefing

        # What is left to the caller, because the engine changes nothing.
        self.session_changes: dict[str, str] = {}
        self.to_observe: list[Hit] = []  # for the judge to be asked about in the background
