"""The helper's side of one call. `call.sh` is the other side.

The shell writes fields that end in a zero byte to the FIFO `request`, and reads lines from the FIFO `signal`.

    helper  greets: its process id and the call's number. It removes the file `busy`.
    shell   makes `busy`, which keeps other calls out. Sends a `Caller`, then the payload.
    helper  signals `environment`, only if it has not seen these exports before
    shell   sends each variable, then an empty field
    helper  signals `silent`, `declined`, or `reply`
    shell   sends an empty field, to say that it is done

A shell reads a FIFO one byte at a time, which is slow. So a reply is put in a file, as an assignment for it to source.
"""

import os
import select
import shlex
import time
from typing import NamedTuple

from jit_context.runtime.warm_folder import BUSY, REQUEST, SIGNAL, HelperFolder

_MOST_SECONDS_TO_WAIT = 5  # for a shell in the middle of its call
_READ_BYTES = 1 << 16


class Caller(NamedTuple):
    process: str
    python: str
    launcher: str
    via: str
    folder: str
    exports: str  # what `export -p` prints, which each shell quotes in its own way


class Abandoned(Exception):
    """A shell began a call and did not finish it. What is left in the FIFOs cannot be trusted."""


class Channel:
    def __init__(self, folder: HelperFolder) -> None:
        self._folder = folder
        # Open both ways, so that neither FIFO ends when a shell closes it.
        self._request = folder.open(REQUEST, os.O_RDWR)
        self._signal = folder.open(SIGNAL, os.O_RDWR)
        self._unread = bytearray()
        self._number = 0
        self._last_seen_free = 0.0

    @property
    def attempt(self) -> str:
        """A name for the present call, which the shell knows too."""
        return f"{os.getpid()}.{self._number}"

    def greet(self) -> None:
        self._number += 1
        self._send(f"{os.getpid()} {self._number}")
        self._folder.remove(BUSY)
        self._last_seen_free = time.monotonic()

    def has_caller(self, seconds: float) -> bool:
        """Wait that long for one."""
        if self._can_read(seconds):
            return True
        if not self._folder.has(BUSY):
            self._last_seen_free = time.monotonic()
        elif time.monotonic() - self._last_seen_free > _MOST_SECONDS_TO_WAIT:
            raise Abandoned
        return False

    def read_caller(self) -> Caller:
        return Caller(*(os.fsdecode(self._read_field()) for _ in Caller._fields))

    def read_payload(self) -> bytes:
        return self._read_field()

    def ask_for_environment(self) -> dict[bytes, bytes]:
        self._send("environment")
        variables = (field.partition(b"=") for field in iter(self._read_field, b""))
        return {name: value for name, _, value in variables if name}

    def decline(self) -> None:
        self._finish("declined")

    def reply(self, text: str) -> None:
        if not text:
            self._finish("silent")
            return
        name = f"reply-{self.attempt}"
        try:
            with open(self._folder.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL), "wb") as file:
                file.write(f"jit_reply={shlex.quote(text)}\n".encode(errors="replace"))
            self._finish("reply")
        finally:
            self._folder.remove(name)

    def _finish(self, signal: str) -> None:
        self._send(signal)
        self._read_field()

    def _send(self, line: str) -> None:
        os.write(self._signal, f"{line}\n".encode())

    def _can_read(self, seconds: float) -> bool:
        return bool(select.select([self._request], [], [], seconds)[0])

    def _read_field(self) -> bytes:
        searched = 0
        while (end := self._unread.find(0, searched)) < 0:
            searched = len(self._unread)
            if not self._can_read(_MOST_SECONDS_TO_WAIT):
                raise Abandoned
            self._unread += os.read(self._request, _READ_BYTES)
        field = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return field
