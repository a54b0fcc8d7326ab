"""An optimisation: look at the payload in the shell's stdin, without taking it out.

A shell has no quick way to read its own stdin. It must start `head`, which takes as long as all the rest of a call.
And as the payload stays where it is, the ordinary hook can still read it if the helper fails.

This is valid only where it gives the whole payload. So it gives None, and the shell sends the payload instead:

- on any system but Linux;
- unless the host has finished writing, which it cannot if the payload is more than a pipe holds;
- for a socket, which Node gives its children, unless Linux lets a user's processes debug each other. Ubuntu and
  Docker do not.
"""

import ctypes
import errno
import fcntl
import os
import select
import stat
import sys
import termios

_MOST_MILLISECONDS_TO_WAIT = 5  # for the host to finish writing
_PIDFD_OPEN, _PIDFD_GETFD = 434, 438  # the numbers of these system calls
_MSG_PEEK_AND_DONTWAIT = 0x42
_SPLICE_F_NONBLOCK = 2

_libc = ctypes.CDLL(None)
_may_borrow_sockets = True


class Stdin:
    """A pipe or a socket that a shell has as its stdin."""

    def __init__(self, descriptor: int, is_socket: bool) -> None:
        self._descriptor = descriptor
        self._is_socket = is_socket

    def peek(self) -> bytes | None:
        has_ended = select.poll()
        has_ended.register(self._descriptor, select.POLLRDHUP)
        if not has_ended.poll(_MOST_MILLISECONDS_TO_WAIT):
            return None
        size = self._unread_bytes()
        data = self._peek_at_socket(size) if self._is_socket else self._peek_at_pipe(size)
        return data if len(data) == size else None

    def _unread_bytes(self) -> int:
        return int.from_bytes(fcntl.ioctl(self._descriptor, termios.FIONREAD, bytes(4)), sys.byteorder)

    def _peek_at_socket(self, size: int) -> bytes:
        room = bytearray(size + 1)
        start = ctypes.byref(ctypes.c_char.from_buffer(room))
        count = _libc.recv(self._descriptor, start, size, _MSG_PEEK_AND_DONTWAIT)
        return bytes(room[: max(count, 0)])

    def _peek_at_pipe(self, size: int) -> bytes:
        reader, writer = os.pipe()
        _libc.tee(self._descriptor, writer, size, _SPLICE_F_NONBLOCK)
        os.close(writer)
        data = os.read(reader, size)
        os.close(reader)
        return data

    def drain(self) -> None:
        """Once the call is answered. A socket that is closed unread would give the host an error."""
        if self._is_socket and (size := self._unread_bytes()):
            os.read(self._descriptor, size)

    def close(self) -> None:
        os.close(self._descriptor)


def open_stdin(path: bytes) -> Stdin | None:
    """The path is of the form `/proc/PROCESS/fd/NUMBER`."""
    try:
        kind = os.stat(path).st_mode
        if stat.S_ISFIFO(kind):
            return Stdin(os.open(path, os.O_RDONLY | os.O_NONBLOCK), is_socket=False)
        if stat.S_ISSOCK(kind) and _may_borrow_sockets:
            return Stdin(_borrow(path), is_socket=True)
    except OSError:
        pass
    return None


def _borrow(path: bytes) -> int:
    """A socket cannot be opened by its path. Linux logs each refusal, so after one we ask no more."""
    global _may_borrow_sockets
    process, number = path.removeprefix(b"/proc/").split(b"/fd/")
    handle = _libc.syscall(_PIDFD_OPEN, int(process), 0)
    descriptor: int = _libc.syscall(_PIDFD_GETFD, handle, int(number), 0)
    if handle >= 0:
        os.close(handle)
    if descriptor < 0:
        _may_borrow_sockets = not os.path.exists(path)  # if the shell has ended, it was no refusal
        raise OSError(errno.EPERM, "The socket cannot be borrowed")
    return descriptor
