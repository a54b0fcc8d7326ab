"""Answer a host's calls, one after another, each as a fresh process would.

It never tries to recover. On anything unusual it ends, which frees every lock and file that it held. The shell then
answers in the ordinary way, and that starts a new helper.
"""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from jit_context import system
from jit_context.hook.warm.channel import Caller, Channel
from jit_context.hook.warm.program import Program
from jit_context.hook.warm.start import LAUNCHER
from jit_context.hosts.wires import GetEnv
from jit_context.judge.semantic.models import Models
from jit_context.runtime import warm_folder

IDLE_SECONDS = 30 * 60
_SECONDS_BETWEEN_CHECKS = 0.5
_MOST_SECONDS_FOR_AN_EVENT = 120
_MOST_ENVIRONMENTS = 16


class Answer(Protocol):
    """The function by which an ordinary hook answers too."""

    def __call__(
        self,
        data: bytes,
        arguments: list[str],
        getenv: GetEnv,
        may_raise: bool,
        models: Models,
        chores: list[Callable[[], None]],
    ) -> str: ...


def serve(host: int, descriptor: int, answer: Answer) -> None:
    """`descriptor` is the helper's folder, which its starter has locked."""
    os.set_inheritable(descriptor, False)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    with warm_folder.HelperFolder(host, descriptor) as folder:
        try:
            Helper(folder, answer).run()
        finally:
            if warm_folder.is_alive(host):
                folder.empty()
            else:
                folder.delete()


class Helper:
    def __init__(self, folder: warm_folder.HelperFolder, answer: Answer) -> None:
        self._folder = folder
        self._answer = answer
        self._program = Program()
        self._models = Models()
        self._channel = Channel(folder)
        self._status = folder.open(warm_folder.STATUS, os.O_WRONLY)
        self._answered = 0
        self._last_answer = time.monotonic()
        self._environments: dict[str, dict[bytes, bytes]] = {}  # by a caller's exports
        self._exports: str | None = None  # those that are in effect

    def run(self) -> None:
        while not _has_stray_thread():
            os.pwrite(self._status, warm_folder.status_line(os.getpid(), self._answered), 0)
            self._channel.greet()
            _collect_garbage()
            while not self._channel.has_caller(_SECONDS_BETWEEN_CHECKS):
                _reap_children()
                if self._is_dismissed() or self._program.has_changed() or not self._is_needed():
                    return
            caller = self._channel.read_caller()
            # The shell is reading the payload now, so these checks cost the call little.
            if self._is_dismissed() or self._program.has_changed_where_in_use():
                return
            self._serve(caller, self._channel.read_payload())

    def _is_dismissed(self) -> bool:
        """Raises OSError if the folder is gone, or has been opened to others."""
        warm_folder.require_private(self._folder.path)
        return not self._folder.has(warm_folder.STATUS)

    def _is_needed(self) -> bool:
        return warm_folder.is_alive(self._folder.host) and time.monotonic() - self._last_answer < IDLE_SECONDS

    def _serve(self, caller: Caller, payload: bytes) -> None:
        is_this_installation = (caller.python, caller.launcher) == (sys.executable, LAUNCHER)
        # A caller that cannot be seen is in another container, where the same paths are other files.
        if not is_this_installation or not warm_folder.is_alive(int(caller.process)):
            self._channel.decline()
            return
        self._take_environment(caller.exports)
        os.chdir(caller.folder)
        signal.alarm(_MOST_SECONDS_FOR_AN_EVENT)  # a host would kill an ordinary hook that hung
        arguments = [f"--via={caller.via}", f"--attempt={self._channel.attempt}"]
        chores: list[Callable[[], None]] = []
        reply = self._answer(payload, arguments, system.getenv, may_raise=True, models=self._models, chores=chores)
        self._channel.reply(reply)
        for chore in chores:
            chore()
        signal.alarm(0)
        os.chdir("/")
        self._answered += 1
        self._last_answer = time.monotonic()

    def _take_environment(self, exports: str) -> None:
        """A host sets some variables anew for each call, and its user may change others."""
        if exports == self._exports:
            return
        if exports not in self._environments:
            if len(self._environments) >= _MOST_ENVIRONMENTS:
                self._environments.clear()
            self._environments[exports] = self._channel.ask_for_environment()
        os.environb.clear()
        os.environb.update(self._environments[exports])
        time.tzset()
        self._exports = exports


def _has_stray_thread() -> bool:
    """One that is still waiting for a judge. An ordinary hook would end it, by exiting."""
    return threading.active_count() > 1


def _collect_garbage() -> None:
    """Free the last event's payload and mapped indexes.

    The loader has switched automatic collection off, so all that the event made is still in the youngest generation.
    """
    gc.collect(0)


def _reap_children() -> None:
    """Those that did work in the background."""
    with suppress(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)
