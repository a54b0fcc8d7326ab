"""Decide whether the hooks use the warm helper. The choice is one for all of a user's projects, and is remembered."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from jit_context import system
from jit_context.hosts.setup import Setup, is_powershell
from jit_context.hosts.setups import SETUPS
from jit_context.install import commands
from jit_context.install.probe import MOST_SECONDS, probe_for
from jit_context.install.registration import command_for
from jit_context.runtime import warm_folder

_MOST_SECONDS_TO_START = 15
_MOST_SECONDS_TO_COUNT_A_CALL = 2

Send = Callable[[dict[str, str]], bool]

_BY_OPTION = "You ran `jit init --no-warm`."
_BY_VARIABLE = "JIT_WARM was 0 when you ran `jit init`."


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


def why_ordinary(root: str, setups: Sequence[Setup], scope: str, wish: bool | None) -> str:
    """Return a sentence that says why the hooks are to be the ordinary ones, or "" if they can be warm.

    `wish` is what `--warm` or `--no-warm` says. A refusal stands until `--warm`. A failed trial is made again.
    """
    if system.WINDOWS:
        return "Windows has no warm helper."
    if wish is False:
        return _BY_OPTION
    if wish is None and system.getenv("JIT_WARM") == "0":
        return _BY_VARIABLE
    earlier = system.read_text(warm_folder.off_path()).strip()
    if wish is None and is_users_choice(earlier):
        return earlier
    # The choice also holds for the hosts that are registered already.
    registered = [setup for setup in SETUPS.values() if setup.registration(root, root).commands]
    by_shell = {setup.shell()[0]: setup for setup in [*registered, *setups]}
    for shell, setup in by_shell.items():
        if is_powershell(shell):  # its command never asks the helper
            continue
        if failure := _try_helper(setup, command_for(root, setup, scope, is_warm=True)):
            return f"The warm helper failed its trial with {shell}, in which {setup.title} runs hooks: {failure}."
    return ""


def is_users_choice(reason: str) -> bool:
    return reason in (_BY_OPTION, _BY_VARIABLE)


def _try_helper(setup: Setup, command: str) -> str:
    try:
        with probe_for(setup, command) as probe:
            return why_no_helper(probe.is_refused)
    except subprocess.TimeoutExpired:
        return f"it gave no answer in {MOST_SECONDS} seconds"
    except OSError as error:
        return f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror)


def remember(reason: str) -> None:
    """Switch the helpers off for this reason, or on if there is none."""
    if reason:
        system.replace(warm_folder.off_path(), f"{reason}\n".encode())
    else:
        Path(warm_folder.off_path()).unlink(missing_ok=True)
    commands.record_launcher()
    if reason:
        warm_folder.stop_all()
