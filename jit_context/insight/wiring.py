"""Are the hooks registered, do they answer, and will the host run them?"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from jit_context.errors import JitError
from jit_context.hosts import commands
from jit_context.hosts.common_files import USER
from jit_context.hosts.common_setup import Registration, Setup
from jit_context.hosts.registered import init_command
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree
from jit_context.install.git import is_tracked
from jit_context.install.registration import hooks_after_calls
from jit_context.model.finding import Finding

_PROBE_RULE = "---\ntool: Bash\nmatch: doctor-probe\nmode: block\n---\nThe hook works.\n"


def check_hosts(tree: Tree) -> list[Finding]:
    findings = [finding for setup in SETUPS.values() for finding in _check_host(tree, setup)]
    if not any(finding.check in ("hooks", "round trip") for finding in findings):
        mend = "Run `jit init`, with --host if need be."
        findings.append(Finding("error", "hooks", "No hooks are registered, so no entry is in force.", mend))
    return findings


def _check_host(tree: Tree, setup: Setup) -> Iterator[Finding]:
    paths = setup.files.hook_files(tree.root).values()
    init = f"Run `{init_command(setup.name)}`."
    found = {path: events for path in paths if (events := setup.files.commands_in(path))}
    plugin = setup.has_plugin(tree.root)
    for path in paths:
        try:
            setup.open(path)
        except JitError as error:
            yield Finding("warning" if found else "error", "settings", str(error), f"Then: {init}")
    if not found and not plugin:
        return
    present = set(setup.events if plugin else ()).union(*found.values())
    wanted = dict.fromkeys(setup.events, False) | hooks_after_calls(tree, setup)
    if missing := {event: observes for event, observes in wanted.items() if event not in present}:
        message = f"{setup.name} has no hook for {', '.join(missing)}, which entries need."
        yield Finding("warning" if all(missing.values()) else "error", "hooks", message, init)
    else:
        yield Finding("ok", "hooks", f"Registered for {setup.name}: {', '.join([*found, *['the plugin'] * plugin])}.")
    to_try = {command: path for path, events in found.items() for command in events.get(setup.call_event, [])}
    for command, path in (to_try | ({setup.portable_command(USER): ""} if plugin else {})).items():
        yield _try(setup, command, path, init)
    for check in setup.checks().values():
        yield from check(Registration(tree.root, tree.root, found, plugin))


def _try(setup: Setup, command: str, path: str, init: str) -> Finding:
    """A command is run only if it is one that we would write, since a repository can put any text in its settings."""
    recorded = commands.paths_of_direct(command)
    if gone := next((file for file in recorded or () if not os.path.exists(file)), None):
        return Finding("error", "interpreter", f"{path} runs {gone}, which is gone.", init)
    is_portable = command in map(setup.portable_command, setup.files.hook_files("/"))
    if not is_portable and (not recorded or is_tracked(Path(path))):
        return Finding("warning", "round trip", f"The hook in {path} is not as we write it, so it was not tried.", init)
    with tempfile.TemporaryDirectory() as scratch:
        rule = Path(scratch, ".claude/jit-context/tools/00-manual/probe.md")
        rule.parent.mkdir(parents=True)
        rule.write_text(_PROBE_RULE)
        call, variables = setup.test_call(scratch, "doctor-probe")
        environment = os.environ | variables | {"XDG_STATE_HOME": scratch}
        try:
            for _ in range(2):  # the first builds the index
                started = time.monotonic()
                done = subprocess.run(
                    [*setup.shell(), command],
                    input=json.dumps(call),
                    env=environment,
                    capture_output=True,
                    text=True,
                    timeout=30,
                )
        except (OSError, subprocess.TimeoutExpired) as error:
            return Finding("error", "round trip", f"The hook did not run through ({type(error).__name__}).", init)
        took = (time.monotonic() - started) * 1000
    if setup.is_refusal(done.stdout):
        return Finding("ok", "round trip", f"The hook refused a test command in {took:.0f} ms.")
    return Finding(
        "error", "round trip", f"The hook let a test command through: {(done.stdout + done.stderr).strip()[:300]}", init
    )
