"""Prove that a helper works on this machine, by having one answer a real call."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from jit_context import system
from jit_context.install import commands
from jit_context.runtime import warm_folder

_MOST_SECONDS_TO_START = 15
_MOST_SECONDS_TO_COUNT_A_CALL = 2

Send = Callable[[dict[str, str]], bool]


def why_no_helper(send: Send) -> str:
    """The reason why none answered, or an empty text if one did. The helper is stopped, and its files are deleted.

    `send` runs a hook's command once, as a child of this process, with the given variables added to its environment.
    It says whether the reply was the right one.
    """
    if system.WINDOWS:
        return "Windows has no helper"
    try:
        # The trial's FIFOs are to be on the same disk as the real ones.
        os.makedirs(system.state_folder(), mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="trial-", dir=system.state_folder()) as scratch:
            system.replace(f"{scratch}/jit-context/launch", commands.launcher_text(is_warm=True).encode())
            variables = {"XDG_STATE_HOME": scratch, "XDG_DATA_HOME": scratch, "JIT_WARM": "1"}
            top = Path(scratch, "jit-context/warm").as_posix()
            try:
                return _try(lambda: send(variables), top)
            finally:
                warm_folder.stop_all(top)
    except OSError as error:
        return f"{error.filename or system.state_folder()} cannot be used ({error.strerror})"


def _try(call: Callable[[], bool], top: str) -> str:
    if not (call() and call()):  # the second call from one parent starts its helper
        return "the hook did not give the right reply"
    folders = warm_folder.folders(top)
    if [warm_folder.host_of(folder) for folder in folders] != [os.getpid()]:
        return "the shell did not ask for a helper, or each call had another parent"
    _wait_until(lambda: _answered(folders[0]) is not None or bool(_failure(folders[0])), _MOST_SECONDS_TO_START)
    if _answered(folders[0]) is None:
        return f"the helper did not start ({_failure(folders[0]) or 'it took too long'})"
    if not call():
        return "the helper did not give the right reply"
    _wait_until(lambda: _answered(folders[0]) != 0, _MOST_SECONDS_TO_COUNT_A_CALL)
    if not _answered(folders[0]):
        return f"the helper did not answer ({_failure(folders[0]) or 'the shell could not reach it'})"
    return ""


def _answered(path: str) -> int | None:
    with warm_folder.HelperFolder(path) as folder:
        status = folder.status()
    return status[1] if status else None


def _failure(path: str) -> str:
    with warm_folder.HelperFolder(path) as folder:
        return folder.failure()


def _wait_until(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.005)
