"""What happened, in terms that no host owns; and what an entry makes of it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Event:
    """`kind` is `start`, `prompt`, `tool` (before a call), `result` (after it), `denied` (by the host) or `reply`."""

    name = ""  # the host's name for it
    host = "claude"
    session = ""
    agent = ""
    cwd = ""
    transcript = ""
    text = ""  # the prompt, the reply, the tool's output, or the host's reason
    forgets = False  # a start after which the agent has lost what it was given
    again = False  # a reply that was already sent back
    auto_mode = False  # the host's own classifier is gating calls
    tool = ""
    input: "dict[str, Any]" = {}
    call_id = ""
    failed = False

    def __init__(self, kind: str) -> None:
        self.kind = kind
