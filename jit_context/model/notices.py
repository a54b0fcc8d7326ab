"""What the user, and sometimes the agent, is to be told beside an answer."""

from jit_context import system
from jit_context.model.session import Session

USER = "user"
AGENT = "agent"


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
