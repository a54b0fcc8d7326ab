"""The engine's answer to one event."""

from jit_context.model.hit import Hit
from jit_context.model.notices import Notices

# The decisions, as the log and `--json` spell them.
DENY = "deny"
ASK_USER = "ask"
SEND_BACK = "send back"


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
