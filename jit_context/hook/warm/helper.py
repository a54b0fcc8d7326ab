"""Answer a host's calls, one after another, each as a fresh process would.

It never tries to recover. On anything unusual it ends, which frees every lock and file that it held. The shell then
answers in the ordinary way.
"""

import gc
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jit_context import system
from jit_context.hook.main import Chores, answer
from jit_context.hook.warm.channel import ENVIRONMENT, PAYLOAD, Caller, Fields, Slot
from jit_context.hook.warm.kept_indexes import KeptIndexes
from jit_context.index import places
from jit_context.install.commands import launcher_path
from jit_context.judge.semantic.models import Models
from jit_context.runtime import warm_folder
from jit_context.runtime.warm_folder import HelperFolder

IDLE_SECONDS = 30 * 60
SLOTS = 12
_MOST_SECONDS_IN_LINE = 0.1  # behind a slow event. Then a call is sent to the ordinary hook.
_MOST_SECONDS_FOR_AN_EVENT = 120  # a host would kill an ordinary hook that hung
_MOST_ENVIRONMENTS = 16

# A shell cannot stop waiting, so something must wake a helper that is suspended. This does, and rings the bell that
# makes the helper look around. It ends when nobody is left to hear the bell.
_CLOCK = 'while command -p sleep 1 && echo; do kill -s CONT "$PPID"; done'
_MOST_SECONDS_BETWEEN_RINGS = 5


def serve(path: str, descriptor: int) -> None:
    """`descriptor` is the open folder at `path`, which its starter has locked."""
    os.set_inheritable(descriptor, False)
    os.chdir("/")
    with HelperFolder(path, descriptor) as folder:
        try:
            bell = folder.make_fifo(warm_folder.BELL)
            with _running_clock(folder) as clock:
                Helper(folder, bell, clock).run()
        except Exception as error:
            folder.give_up(f"{type(error).__name__}: {error}")
        else:
            folder.delete()


@contextmanager
def _running_clock(folder: HelperFolder) -> Iterator[subprocess.Popen[bytes]]:
    with open(folder.open(warm_folder.BELL, os.O_WRONLY), "wb") as bell:
        clock = subprocess.Popen(["/bin/sh", "-c", _CLOCK], stdout=bell, start_new_session=True)
    try:
        yield clock
    finally:
        if clock.poll() is None:
            os.killpg(clock.pid, signal.SIGKILL)


class Helper:
    def __init__(self, folder: HelperFolder, bell: int, clock: subprocess.Popen[bytes]) -> None:
        self._folder = folder
        self._bell = bell
        self._clock = clock
        self._installation = os.fsencode(sys.executable), os.fsencode(system.LAUNCHER)
        self._release = system.release_signature()
        self._recorded_launcher = launcher_path()  # which changes when `jit init` is run from another installation
        self._program = system.PROGRAM, system.signature(self._recorded_launcher)
        self._models = Models()
        self._indexes = KeptIndexes()
        places.open_index = self._indexes.open
        self._environments: dict[bytes, Fields] = {}  # by a caller's exports
        self._exports: bytes | None = None  # those that are in effect
        self._last_answer = time.monotonic()
        self._has_garbage = False
        folder.show_whereabouts()
        self._slots = [Slot(folder, number) for number in range(SLOTS)]
        self._usher = Usher(self._slots)

    def run(self) -> None:
        gc.freeze()
        self._folder.announce_start()
        # To end at once would take away a reply that its shell has yet to read.
        while not (_has_stray_thread() and all(slot.caller is None for slot in self._slots)):
            waited_on: list[Slot | int] = [*self._slots, self._bell]
            ready = select.select(waited_on, [], [], _MOST_SECONDS_BETWEEN_RINGS)[0]
            if ready and isinstance(slot := ready[0], Slot):
                if not self._attend_to(slot):
                    return
                if slot.caller is None:  # its call is over
                    gc.collect(0)  # automatic collection is off, so all that the event made is still young
                    self._indexes.release_pages()
            elif not self._look_around(has_rung=bool(ready)):
                return

    def _attend_to(self, slot: Slot) -> bool:
        """Take the call one step further. False if the helper must end."""
        if not slot.receive() or slot.caller is None:
            return True
        caller = slot.caller
        if (caller.python, caller.launcher) != self._installation:
            slot.decline()
            return True
        if system.release_signature() != self._release:
            return False
        warm_folder.require_private(self._folder.path)
        if slot.environment is not None:
            self._remember_environment(caller.exports, slot.environment)
        if caller.exports not in self._environments:
            slot.signal(ENVIRONMENT)
            return True
        if slot.payload is None and caller.stdin:
            slot.peek_at_payload(caller.stdin)
        if slot.payload is None:
            slot.signal(PAYLOAD)
        else:
            self._answer(slot, caller, slot.payload)
        return True

    def _remember_environment(self, exports: bytes, environment: Fields) -> None:
        if exports not in self._environments and len(self._environments) >= _MOST_ENVIRONMENTS:
            self._environments.clear()
        self._environments[exports] = environment

    def _answer(self, slot: Slot, caller: Caller, payload: bytes) -> None:
        try:
            os.chdir(caller.folder)
        except OSError:
            slot.decline()
            return
        self._take_environment(caller.exports)
        arguments = [f"--via={os.fsdecode(caller.via)}", f"--attempt={slot.attempt}"]
        chores: Chores = []
        self._usher.begin_event(slot)
        try:
            slot.reply(answer(payload, arguments, system.getenv, may_raise=True, models=self._models, chores=chores))
            for chore in chores:
                chore()
        finally:
            self._usher.end_event()
        os.chdir("/")
        self._last_answer = time.monotonic()
        self._has_garbage = True

    def _take_environment(self, exports: bytes) -> None:
        """A host sets some variables anew for each call, and its user may change others."""
        if exports != self._exports:
            os.environb.clear()
            os.environb.update(self._environments[exports])
            time.tzset()
            self._exports = exports

    def _look_around(self, has_rung: bool) -> bool:
        """Tidy up between calls. False if the helper must end."""
        if has_rung:
            os.read(self._bell, 4096)
        if self._clock.poll() is not None or not self._folder.has(warm_folder.STATUS):
            return False
        warm_folder.require_private(self._folder.path)
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)  # a child that did work in the background
        for slot in self._slots:
            slot.give_up_on_a_silent_shell()
        idle_seconds = time.monotonic() - self._last_answer
        if self._has_garbage and idle_seconds > 1:
            gc.collect()
            self._has_garbage = False
        is_needed = warm_folder.is_alive(self._folder.host) and idle_seconds < IDLE_SECONDS
        return is_needed and self._program_on_disk() == self._program

    def _program_on_disk(self) -> tuple[str, str]:
        return system.fingerprint_program(), system.signature(self._recorded_launcher)


class Usher:
    """While an event is slow, a thread sends the calls that wait behind it to the ordinary hook.

    A timer wakes that thread, so a quick event pays nothing for it. The timer's signal reaches no other thread.
    """

    def __init__(self, slots: list[Slot]) -> None:
        self._slots = slots
        self._lock = threading.Lock()
        self._served: Slot | None = None
        self._began = 0.0
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        threading.Thread(target=self._keep_watch, daemon=True).start()

    def begin_event(self, slot: Slot) -> None:
        self._began = time.monotonic()
        self._served = slot
        signal.setitimer(signal.ITIMER_REAL, _MOST_SECONDS_IN_LINE, _MOST_SECONDS_IN_LINE)

    def end_event(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        with self._lock:
            self._served = None

    def _keep_watch(self) -> None:
        while True:
            signal.sigwait([signal.SIGALRM])
            with self._lock:
                if self._served is None:
                    continue
                if time.monotonic() - self._began > _MOST_SECONDS_FOR_AN_EVENT:
                    os._exit(1)
                others = [slot for slot in self._slots if slot is not self._served]
                for slot in select.select(others, [], [], 0)[0]:
                    if slot.receive():
                        slot.decline()


def _has_stray_thread() -> bool:
    """Beside this one and the usher's, a thread that still waits for a judge. An ordinary hook ends it by exiting."""
    return threading.active_count() > 2
