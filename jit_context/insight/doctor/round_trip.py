"""Run a registered command as its host would, on a scratch project whose one rule must refuse."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from jit_context import system
from jit_context.git import is_tracked
from jit_context.hosts.common_setup import Setup
from jit_context.hosts.registered import init_command
from jit_context.install.commands import direct_command, paths_of, warm_command
from jit_context.model.finding import Finding

PLUGIN = "the plugin"  # in place of a file's path
_TEST_COMMAND = "doctor-probe"
_TEST_RULE = f"---\ntool: Bash\nmatch: {_TEST_COMMAND}\nmode: block\n---\nThe hook works.\n"
_SECONDS = 30
_MOST_SHOWN = 300


def try_command(setup: Setup, command: str, source: str, root: str) -> Finding:
    init = f"Run `{init_command(setup.name)}`."
    for path in paths_of(command) or ():
        if not os.path.exists(path):
            return Finding("error", "interpreter", f"{source} runs {path}, which is gone or closed to you.", init)
    if not _is_safe_to_run(setup, command, source, root):
        message = f"The hook in {source} is not as we write it, so it was not tried."
        return Finding("warning", "round trip", message, init)
    shell = setup.shell()
    subject = f"Run through {shell[0]} as {setup.title} runs it, the hook in {source}"
    mend = setup.shell_advice() or init
    try:
        done, milliseconds = _send_test_call(setup, [*shell, command])
    except subprocess.TimeoutExpired:
        return Finding("error", "round trip", f"{subject} gave no answer in {_SECONDS} seconds.", mend)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        return Finding("error", "round trip", f"{subject} could not be tried ({cause}).", "Put that right.")
    if setup.is_refusal(done.stdout):
        return Finding("ok", "round trip", f"{subject} refused a test command in {milliseconds:.0f} ms.")
    said = " ".join((done.stdout + done.stderr).split())[:_MOST_SHOWN] or "it printed nothing."
    return Finding("error", "round trip", f"{subject} did not refuse a test command: {said}", mend)


def _is_safe_to_run(setup: Setup, command: str, source: str, root: str) -> bool:
    """A repository can put any text in its settings, and any program in its files."""
    if command in (direct_command(), warm_command(), *map(setup.portable_command, setup.files.hook_files(root))):
        return True
    paths = paths_of(command)
    if not paths or is_tracked(Path(source)):
        return False
    real_root = system.real(root)
    return all(system.is_absolute(path) and system.relative(system.real(path), real_root) is None for path in paths)


def _send_test_call(setup: Setup, words: list[str]) -> tuple[subprocess.CompletedProcess[str], float]:
    with tempfile.TemporaryDirectory() as scratch:
        rule = Path(scratch, ".claude/jit-context/tools/00-manual/probe.md")
        rule.parent.mkdir(parents=True)
        rule.write_text(_TEST_RULE)
        payload, variables = setup.test_call(scratch, _TEST_COMMAND)
        for _ in range(2):  # the first builds the index
            started = time.monotonic()
            done = subprocess.run(
                words,
                input=json.dumps(payload),
                cwd=scratch,
                env=os.environ | variables | {"XDG_STATE_HOME": scratch, "NO_COLOR": "1", "JIT_WARM": "0"},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_SECONDS,
            )
        return done, (time.monotonic() - started) * 1000
