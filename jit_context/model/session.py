"""What a session has been given and told, as a dictionary of texts."""

from __future__ import annotations

from jit_context.hints import Callable
from jit_context.model.entry import Entry

CONTEXT_KEY = "context "  # and an agent's id: how often that agent has lost its context
PROMPT_KEY = "prompt"  # its value is new with each of the user's prompts
REPLY_KEY = "reply"  # and this one's with each of the agent's final replies
OWN_KEY = "own "  # starts each key that holds for one context of one agent


class Session:
    """Changes are kept in memory, over whatever `look_up_earlier` knows."""

    def __init__(self, agent: str = "", look_up_earlier: Callable[[str], str] | None = None) -> None:
        self.agent = agent
        self.changes: dict[str, str] = {}
        self._look_up_earlier = look_up_earlier

    def draft(self, changes: dict[str, str]) -> Session:
        """A session that reads through to this one, and writes only to `changes`."""
        draft = Session(self.agent, self.get)
        draft.changes = changes
        return draft

    def get(self, key: str) -> str:
        if key in self.changes:
            return self.changes[key]
        return self._look_up_earlier(key) if self._look_up_earlier else ""

    def set(self, key: str, value: str) -> None:
        self.changes[key] = value

    def update(self, changes: dict[str, str]) -> None:
        self.changes.update(changes)

    def first_time(self, key: str) -> bool:
        """True the first time that it is asked about a key, and false from then on."""
        if self.get(key):
            return False
        self.set(key, "1")
        return True

    def own(self, key: str) -> str:
        """The key for this agent alone, until it next loses its context."""
        return f"{OWN_KEY}{self.get(CONTEXT_KEY + self.agent) or 0} {self.agent} {key}"

    def forget(self) -> None:
        """The agent has lost its context, so all that it was given may come again."""
        key = CONTEXT_KEY + self.agent
        losses = self.get(key)
        self.set(key, str(int(losses) + 1) if losses.isdecimal() else "1")

    def versions_given(self, entry_id: str) -> list[str]:
        """The digests of the entries of this name that the agent has. Two trees may each have one."""
        return self.get(self.own(entry_id)).split()

    def was_given(self, entry: Entry) -> bool:
        return entry.digest in self.versions_given(entry.id)

    def was_suggested(self, entry: Entry) -> bool:
        return bool(self.get(self._suggestion_key(entry)))

    def suggest(self, entry: Entry) -> None:
        self.set(self._suggestion_key(entry), "1")

    def _suggestion_key(self, entry: Entry) -> str:
        return self.own(f"suggested {entry.id} {entry.digest}")

    def owes_always(self, root: str) -> bool:
        """Some `always` entries of this tree have not fitted yet."""
        return bool(self.get(self.own(f"owed {root}")))

    def set_owes_always(self, root: str, owes: bool) -> None:
        if owes != self.owes_always(root):
            self.set(self.own(f"owed {root}"), "1" if owes else "")

    def was_repeated(self, root: str, entry_id: str) -> bool:
        """An `always` entry that is given with every prompt has come at least once."""
        return bool(self.get(self.own(f"repeated {root} {entry_id}")))

    def note_repeated(self, root: str, entry_id: str) -> None:
        self.first_time(self.own(f"repeated {root} {entry_id}"))

    def sections_given(self, entry: Entry) -> list[int]:
        """Of an entry that is too long for one event: the first line of each part that the agent has."""
        return [int(line) for line in self.get(self._sections_key(entry)).split() if line.isdecimal()]

    def give_sections(self, entry: Entry, first_lines: list[int]) -> None:
        self.set(self._sections_key(entry), " ".join(map(str, [*self.sections_given(entry), *first_lines])))

    def _sections_key(self, entry: Entry) -> str:
        return self.own(f"sections {entry.id} {entry.digest}")

    def give(self, entry: Entry) -> None:
        versions = self.versions_given(entry.id)
        if entry.digest not in versions:
            self.set(self.own(entry.id), " ".join([*versions, entry.digest]))
