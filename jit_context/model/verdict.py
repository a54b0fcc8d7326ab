"""The engine's answer to one event."""

from jit_context.model.hit import Hit

# The decisions, as the log and `--json` spell them.
DENY = "deny"
ASK_USER = "ask"
SEND_BACK = "send back"


class Verdict:
    decision = ""  # one of the above, or none
    reason = ""  # for the agent, beside a decision
    context = ""  # what is added to the agent's context
    task = ""  # a subagent's, with its briefing added
    for_subagent: list[Hit] = []  # the hits of that briefing
    is_pause = False  # the call is denied only so that the agent reads some entries first, which is no refusal
    masks: dict[str, str] = {}  # each secret in the call's output, with the text that takes its place
    users_command = ""  # `allow` or `off`, if the agent is calling that subcommand of ours
    left_out = 0  # hits that were too many even to load
    time_outs = 0  # patterns that took too long
    jev: dict[str, object] = {}  # what the request cost, or why it failed

    def __init__(self) -> None:
        self.hits: list[Hit] = []
        self.for_user: list[str] = []
        self.for_agent: list[str] = []
        # What is left to the caller, because the engine changes nothing.
        self.session_changes: dict[str, str] = {}
        self.to_observe: list[Hit] = []  # for the judge to be asked about in the background
        self.to_sweep: list[str] = []  # the roots of trees whose rules are still to be compared with their files

    def tell_user(self, notice: str) -> None:
        if notice not in self.for_user:
            self.for_user.append(notice)
