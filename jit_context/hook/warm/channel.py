"""The helper's side of a call. `call.sh` is the other side.

A helper has several slots, so that calls which come together can wait for their turn. In a slot, the shell writes
messages to the FIFO `request`, and reads lines from the FIFO `signal`. A message is fields of `name=value`. Each ends
in a zero byte, and one more ends the message.

    helper  greets, with a name for the attempt. It removes the file `busy`.
    shell   makes `busy`, which keeps other calls out of this slot. It sends a `Caller`.
    helper  signals `environment`, if it has not seen these exports before. The shell sends each variable.
    helper  signals `payload`, if it cannot see the shell's stdin for itself. The shell reads that, and sends it.
    helper  signals `silent`, `reply` or `declined`
    shell   sends `done`

A shell reads a FIFO one byte at a time, which is slow. So a reply is put in a file, as an assignment for it to source.
"""

import itertools
import os
import time
from typing import NamedTuple

from jit_context.hook.warm import peeking
from jit_context.runtime.warm_folder import HelperFolder

ENVIRONMENT = "environment"
PAYLOAD = "payload"
_SILENT = "silent"
_REPLY = "reply"
_DECLINED = "declined"

_END_OF_MESSAGE = b"\0\0"
_MOST_SECONDS_TO_WAIT = 5  # for a shell in the middle of its call
_READ_BYTES = 1 << 16
# No name may come twice in a session, which can be resumed in a container whose helper has the same process id.
_attempt_numbers = itertools.count(time.time_ns() // 1000)

Fields = dict[bytes, bytes]


class Caller(NamedTuple):
    attempt: bytes  # the greeting that it read
    stdin: bytes  # a path in /proc, if it knows of one
    python: bytes
    launcher: bytes
    via: bytes
    folder: bytes
    exports: bytes  # what `export -p` prints, which each shell quotes in its own way


class Slot:
    """A place for one call at a time, and what is known of that call so far."""

    def __init__(self, folder: HelperFolder, number: int) -> None:
        self._folder = folder
        self._number = number
        self._open_fifos()
        self._greet()

    def _open_fifos(self) -> None:
        self._request = self._folder.make_fifo(f"{self._number}.request")
        self._signal = self._folder.make_fifo(f"{self._number}.signal")

    def _greet(self) -> None:
        self.attempt = f"{os.getpid()}.{next(_attempt_numbers):x}"
        self.caller: Caller | None = None
        self.environment: Fields | None = None
        self.payload: bytes | None = None
        self._stdin: peeking.Stdin | None = None
        self._unread = bytearray()
        self.signal(self.attempt)
        self._folder.remove(f"{self._number}.busy")

    def fileno(self) -> int:
        """What `select` waits on."""
        return self._request

    def signal(self, line: str) -> None:
        self._last_signal = line
        self._waiting_since: float | None = None
        os.write(self._signal, f"{line}\n".encode())

    def receive(self) -> bool:
        """Read what has arrived, and say whether the shell now waits for a signal."""
        self._unread += os.read(self._request, _READ_BYTES)
        if not self._unread.endswith(_END_OF_MESSAGE):
            return False
        pairs = (field.partition(b"=") for field in bytes(self._unread).split(b"\0"))
        fields = {name: value for name, _, value in pairs if name}
        self._unread.clear()
        if self._last_signal == self.attempt:
            return self._meet_caller(fields)
        if self._last_signal == ENVIRONMENT:
            self.environment = fields
        elif self._last_signal == PAYLOAD:
            self.payload = fields[b"payload"]
        else:
            self._end_call()
            return False
        return True

    def _meet_caller(self, fields: Fields) -> bool:
        if fields.get(b"attempt") != self.attempt.encode():  # it was greeted by a helper that has since died
            self._start_afresh()
            return False
        self.caller = Caller(*fields.values())
        return True

    def peek_at_payload(self, stdin: bytes) -> None:
        self._stdin = peeking.open_stdin(stdin)
        self.payload = self._stdin.peek() if self._stdin else None

    def decline(self) -> None:
        self.signal(_DECLINED)

    def reply(self, text: str) -> None:
        if not text:
            self.signal(_SILENT)
            return
        quoted = text.replace("'", "'\\''")
        self._folder.write(f"reply-{self.attempt}", f"jit_reply='{quoted}'\n".encode(errors="replace"))
        self.signal(_REPLY)

    def _end_call(self) -> None:
        if self._last_signal != _DECLINED:
            self._folder.count_answer()
            if self._stdin:
                self._stdin.drain()
        self._tidy_up()
        self._greet()

    def give_up_on_a_silent_shell(self) -> None:
        """To be called now and then. The shell may have been killed in the middle of its call."""
        if not self._folder.has(f"{self._number}.busy"):
            return
        if self._waiting_since is None:
            self._waiting_since = time.monotonic()
        elif time.monotonic() - self._waiting_since > _MOST_SECONDS_TO_WAIT:
            self._start_afresh()

    def _start_afresh(self) -> None:
        """A shell that still has the old FIFOs finds them closed, and answers in the ordinary way."""
        self._tidy_up()
        os.close(self._request)
        os.close(self._signal)
        self._open_fifos()
        self._greet()

    def _tidy_up(self) -> None:
        if self._last_signal == _REPLY:
            self._folder.remove(f"reply-{self.attempt}")
        if self._stdin:
            self._stdin.close()
