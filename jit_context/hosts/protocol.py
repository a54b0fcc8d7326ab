"""What the hook needs of a host's adapter. Each `wire.py` is a module that fits this. Only type checkers import it."""

from jit_context.hints import Any, Callable, Protocol
from jit_context.model.event import Event
from jit_context.model.verdict import Verdict

Json = dict[str, Any]
GetEnv = Callable[[str], str]


class Wire(Protocol):
    NAME: str

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        """None for an event that no entry fires on."""

    def write_reply(self, event: Event, verdict: Verdict) -> str:
        """What the hook prints."""

    def write_notices(self, notices: list[str]) -> str:
        """What the hook prints when it has no verdict, and only something to tell the user."""
