"""A session on disk: one file of `key<TAB>value` lines, in which a key's last line counts.

The file is searched, not parsed, and is rewritten without its dead lines whenever it has doubled. So a long session
costs little more than a short one.

Each save appends one block of lines, and an empty line parts the blocks. A helper may die after it has saved and before
its reply arrives. So its blocks name the attempt, and the process that answers that call again reads past them.
"""

import os
import time

from jit_context import system
from jit_context.index.table import escape, unescape
from jit_context.model.session import CONTEXT_KEY, OWN_KEY, Session
from jit_context.runtime import duplicates

_MOST_CLAIMS = 64  # a duplicate comes within moments, so only the latest can matter


def without_dead_lines(stored: bytes, dead_key: str) -> bytes:
    lines = [line.partition("\t") for line in stored.decode(errors="replace").split("\n")]
    values = {key: value for key, _, value in lines if key != dead_key}
    claims = [key for key, _, _ in lines if key.startswith(duplicates.KEY)]
    for key in set(claims).difference(claims[-_MOST_CLAIMS:]):
        del values[key]
    kept = [f"{key}\t{value}\n" for key, value in values.items() if value and not _is_dead(key, value, values)]
    return "".join(["\n", *kept]).encode()


def _is_dead(key: str, value: str, values: dict[str, str]) -> bool:
    if key.startswith(duplicates.KEY):
        return duplicates.has_expired(value)
    if key.startswith(OWN_KEY):
        context, _, rest = key.removeprefix(OWN_KEY).partition(" ")
        agent = rest.partition(" ")[0]
        latest = values.get(CONTEXT_KEY + agent, "")
        return context.isdecimal() and latest.isdecimal() and int(context) < int(latest)
    return False


_LEAST_BYTES_TO_COMPACT = 8000
_COMPACTED_SIZE_KEY = "compacted"
_ATTEMPT_KEY = "attempt"
_BLOCK_END = b"\n\n"
_KEPT_SECONDS = 7 * 24 * 3600


def sessions_folder() -> str:
    return f"{system.state_folder()}/sessions"


class SessionFile:
    def __init__(self, session_id: str, agent: str, attempt: str = "") -> None:
        is_plain = session_id.replace("-", "").isalnum() and session_id.isascii() and len(session_id) < 80
        name = session_id if is_plain else system.digest(session_id)
        self.path = f"{sessions_folder()}/{name}" if session_id else ""
        self.session = Session(agent, self._look_up)
        self.trouble = ""  # why it cannot be written
        self._descriptor: int | None = None
        try:
            self._stored = system.read(self.path)
        except OSError:
            self._stored = b""
        self._attempt_line = f"\n{_ATTEMPT_KEY}\t{escape(attempt)}\n".encode(errors="replace") if attempt else b""
        self._is_retry = bool(attempt) and self._attempt_line in self._stored
        self._drop_failed_attempt()

    def _drop_failed_attempt(self) -> None:
        if self._is_retry:
            blocks = self._stored.split(_BLOCK_END)
            kept = [block for block in blocks if self._attempt_line not in b"\n" + block]
            self._stored = _BLOCK_END.join([b"", *kept, b""])

    def _look_up(self, key: str) -> str:
        head = f"\n{escape(key)}\t".encode(errors="replace")
        start = self._stored.rfind(head)
        end = self._stored.find(b"\n", start + 1)
        if start < 0 or end < 0:
            return ""
        return unescape(self._stored[start + len(head) : end].decode(errors="replace"))

    def lock(self) -> None:
        """Keep the session's other hooks out until `save`, and read what they have written so far."""
        if not self.path or self._descriptor is not None:
            return
        try:
            while True:
                self._descriptor = system.create_file(self.path, os.O_RDWR | os.O_APPEND)
                system.lock(self._descriptor)
                status = os.fstat(self._descriptor)
                if status.st_nlink:
                    break
                self._unlock()  # the file was compacted, and so replaced, while this hook waited
            self._stored = os.read(self._descriptor, status.st_size)
            self._drop_failed_attempt()
        except OSError as error:
            self.trouble = error.strerror or "unwritable"

    def save(self) -> None:
        """Write the pending changes to disk, and let the other hooks in."""
        if self.session.changes:
            self.lock()
        if self._descriptor is None:
            return
        try:
            if self.session.changes:
                self._append(self._descriptor)
        except OSError as error:
            self.trouble = error.strerror or "unwritable"
        self._unlock()

    def _append(self, descriptor: int) -> None:
        # The first newline ends a line that a full disk cut short.
        lines = [f"\n{escape(key)}\t{escape(value)}" for key, value in self.session.changes.items()]
        data = "".join([*lines, "\n"]).encode(errors="replace")
        if self._attempt_line and not self._is_retry:
            data = self._attempt_line.rstrip() + data
        written = os.write(descriptor, data)
        if written < len(data):
            raise OSError(0, "No space left on device")
        self._stored += data
        self.session.changes.clear()
        if len(self._stored) > _LEAST_BYTES_TO_COMPACT and not system.WINDOWS:  # which cannot replace an open file
            self._compact_if_doubled(last_block=data)

    def _compact_if_doubled(self, last_block: bytes) -> None:
        """The last block stays apart, because it may yet turn out to be of a failed attempt."""
        last_size = self._look_up(_COMPACTED_SIZE_KEY)
        if len(self._stored) > 2 * (int(last_size) if last_size.isdecimal() else 0):
            kept = without_dead_lines(self._stored.removesuffix(last_block), _ATTEMPT_KEY)
            self._stored = kept + f"{_COMPACTED_SIZE_KEY}\t{len(kept)}\n".encode() + last_block
            system.replace(self.path, self._stored)

    def _unlock(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
        self._descriptor = None

    def prune_others(self) -> None:
        """Delete the sessions, and what was cached for them, that have not been written for a week."""
        state = system.state_folder()
        oldest = time.time() - _KEPT_SECONDS
        for folder in (sessions_folder(), f"{state}/guards", f"{state}/cache"):
            try:
                for name in os.listdir(folder):
                    path = f"{folder}/{name}"
                    if path != self.path and os.stat(path).st_mtime < oldest:
                        os.unlink(path)
            except OSError:
                pass
