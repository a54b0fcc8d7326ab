"""What a session has been given and told.

It is a dictionary. On disk that is one file per session, of `key<TAB>value` lines that are only ever appended.
"""

import time

from jit_context import system
from jit_context.index.table import escape, unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.engine import Verdict
    from jit_context.index.tree import Tree
    from jit_context.model.event import Event
    from jit_context.model.hit import Hit

_KEPT_SECONDS = 7 * 24 * 3600
_TWIN_SECONDS = 30


class Session:
    """In memory: for trials and replays."""

    is_live = False

    def __init__(self, agent: str = "", jev: str = "off") -> None:
        self.agent = agent
        self.values: dict[str, str] = {}
        self.jev = jev

    def get(self, key: str) -> str:
        return self.values.get(key, "")

    def set(self, key: str, value: str) -> None:
        self.values[key] = value

    def own(self, key: str) -> str:
        """The key for this agent alone, until it next loses its context."""
        return f"{self.agent} {self.get(f'context {self.agent}')} {key}"

    def forget(self) -> None:
        self.set(f"context {self.agent}", str(time.time_ns()))

    def seen(self, tree: "Tree", id: str) -> bool:
        digest = self.get(self.own(id))
        return bool(digest) and digest == tree.entry(id).digest

    def remember(self, hits: "list[Hit]") -> None:
        for hit in hits:
            if hit.entry.once and hit.outcome not in ("held", "listed") and not hit.violation:
                self.set(self.own(hit.entry.id), hit.entry.digest)

    def first_time(self, key: str) -> bool:
        known = self.get(key)
        if not known:
            self.set(key, "1")
        return not known

    def jev_mode(self, tree: "Tree") -> str:
        return self.jev

    def claim(self) -> bool:
        """False if this same event is being answered through another registration."""
        return True

    def announce(self, tree: "Tree", event: "Event", verdict: "Verdict") -> None:
        """Tell of rules that are not in force. A trial reports those by itself."""

    def lock(self) -> None:
        """Keep other hooks of the session out until `save`."""

    def save(self) -> None:
        """Make what was set last."""


class StoredSession(Session):
    is_live = True
    is_new = False
    is_twin = False

    def __init__(self, event: "Event", via: str, payload: bytes) -> None:
        super().__init__(event.agent, jev="")
        self._via, self._payload = via, payload
        self._folder = f"{system.state_folder()}/sessions"
        is_plain = event.session.replace("-", "").isalnum() and event.session.isascii() and len(event.session) < 80
        self._path = event.session and f"{self._folder}/{event.session if is_plain else system.digest(event.session)}"
        self._descriptor: int | None = None
        self._trouble = ""
        try:
            self._saved = system.read(self._path)
        except OSError:
            self._saved = b""

    def get(self, key: str) -> str:
        """The file is searched, not parsed, so that a long session costs no more than a short one."""
        if key in self.values:
            return self.values[key]
        head = f"\n{escape(key)}\t".encode(errors="replace")
        start = self._saved.rfind(head)
        end = self._saved.find(b"\n", start + 1)
        return unescape(self._saved[start + len(head) : end].decode(errors="replace")) if 0 <= start < end else ""

    def lock(self) -> None:
        if self._path and self._descriptor is None:
            os = system.os
            try:
                self._descriptor = system.create_file(self._path, os.O_RDWR | os.O_APPEND)
                system.lock(self._descriptor)
                os.lseek(self._descriptor, len(self._saved), 0)
                self._saved += os.read(self._descriptor, max(0, os.fstat(self._descriptor).st_size - len(self._saved)))
            except OSError as error:
                self._trouble = error.strerror or "unwritable"

    def save(self) -> None:
        if self.values:
            self.lock()
        if self._descriptor is None:
            return
        # The first newline ends a line that a full disk cut short.
        lines = "".join(f"\n{escape(key)}\t{escape(value)}" for key, value in self.values.items()) + "\n"
        try:
            if self.values:
                data = lines.encode(errors="replace")
                self._saved += data[: system.os.write(self._descriptor, data)]
                self.values = {}
        except OSError as error:
            self._trouble = error.strerror or "unwritable"
        system.os.close(self._descriptor)
        self._descriptor = None

    def jev_mode(self, tree: "Tree") -> str:
        if not self.jev:
            from jit_context.judge.jev.consent import mode_for

            self.jev = mode_for(tree)
        return self.jev

    def claim(self) -> bool:
        self.lock()
        key = f"event {system.digest(self._payload)}"
        via, _, when = self.get(key).partition(" ")
        self.is_twin = via not in ("", self._via) and when.isdecimal() and time.time() - int(when) < _TWIN_SECONDS
        if not self.is_twin:
            self.set(key, f"{self._via} {time.time():.0f}")
        self.save()
        return not self.is_twin

    def announce(self, tree: "Tree", event: "Event", verdict: "Verdict") -> None:
        if self._trouble and verdict.hits:
            unsaved = f"{self._folder} cannot be written ({self._trouble}), so `once` and `after` do not work."
            verdict.for_user.append(f"{unsaved} Mend it, or set XDG_STATE_HOME.")
        tables = tree.tables
        guards = tables["tools"].meta.get("guards", "") if "tools" in tables else None
        if (guards is not None and guards != self.get(f"guards {tree.root}")) or any(
            table.meta.get("problems") or table.count("waits") or table.count("asks") for table in tables.values()
        ):
            from jit_context.hook.notices import announce

            announce(tree, event, self, verdict)

    def prune(self) -> None:
        os, state = system.os, system.state_folder()
        oldest = time.time() - _KEPT_SECONDS
        for folder in (self._folder, f"{state}/guards", f"{state}/cache"):
            try:
                for name in os.listdir(folder):
                    if f"{folder}/{name}" != self._path and os.stat(f"{folder}/{name}").st_mtime < oldest:
                        os.unlink(f"{folder}/{name}")
            except OSError:
                pass
