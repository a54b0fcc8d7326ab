"""Decide whether the hooks use the warm helper. The choice is one for all of a user's projects, and is remembered."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from jit_context import system
from jit_context.hosts.setup import Setup, is_powershell
from jit_context.hosts.setups import SETUPS
from jit_context.install import commands
from jit_context.install.helper_trial import why_no_helper
from jit_context.install.probe import MOST_SECONDS, probe_for
from jit_context.install.registration import command_for
from jit_context.runtime import warm_folder

_BY_OPTION = "You ran `jit init --no-warm`."
_BY_VARIABLE = "JIT_WARM was 0 when you ran `jit init`."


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
