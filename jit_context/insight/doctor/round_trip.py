"""Does a registered command refuse a test call, when it is run as its host runs it?"""

import os
import subprocess
import time
from pathlib import Path

from jit_context import system
from jit_context.git import is_tracked
from jit_context.hosts.setup import Setup
from jit_context.install.commands import direct_command, paths_of, warm_command
from jit_context.install.probe import MOST_SECONDS, probe_for
from jit_context.model.finding import Finding

PLUGIN = "the plugin"  # in place of a file's path
_MOST_SHOWN = 300


def try_command(setup: Setup, command: str, source: str, root: str) -> Finding:
    init = f"Run `{setup.adapter.init_command}`."
    for path in paths_of(command) or ():
        if not os.path.exists(path):
            return Finding("error", "interpreter", f"{source} runs {path}, which is gone or closed to you.", init)
    if not _is_safe_to_run(setup, command, source, root):
        message = f"The hook in {source} is not as we write it, so it was not tried."
        return Finding("warning", "round trip", message, init)
    subject = f"Run through {setup.words_to_run(command)[0]} as {setup.title} runs it, the hook in {source}"
    mend = setup.shell_advice() or init
    try:
        with probe_for(setup, command) as probe:
            variables = {"XDG_STATE_HOME": probe.folder, "JIT_WARM": "0"}
            probe.is_refused(variables)  # this builds the index
            started = time.monotonic()
            is_refused = probe.is_refused(variables)
            milliseconds = (time.monotonic() - started) * 1000
    except subprocess.TimeoutExpired:
        return Finding("error", "round trip", f"{subject} gave no answer in {MOST_SECONDS} seconds.", mend)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        return Finding("error", "round trip", f"{subject} could not be tried ({cause}).", "Put that right.")
    if is_refused:
        return Finding("ok", "round trip", f"{subject} refused a test command in {milliseconds:.0f} ms.")
    said = " ".join(probe.printed.split())[:_MOST_SHOWN] or "it printed nothing."
    return Finding("error", "round trip", f"{subject} did not refuse a test command: {said}", mend)


def _is_safe_to_run(setup: Setup, command: str, source: str, root: str) -> bool:
    """A repository can put any text in its settings, and any program in its files."""
    portable = [known for scope in setup.adapter.hook_files(root) for known in setup.known_commands(scope)]
    if command in (direct_command(), warm_command(), *portable):
        return True
    paths = paths_of(command)
    if not paths or is_tracked(Path(source)):
        return False
    real_root = system.real(root)
    return all(system.is_absolute(path) and system.relative(system.real(path), real_root) is None for path in paths)
