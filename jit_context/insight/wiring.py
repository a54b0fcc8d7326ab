"""Are the hooks registered, do they answer, and will the host run them?"""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from jit_context import system
from jit_context.errors import JitError
from jit_context.hosts.registered import commands_in, settings_files
from jit_context.index.tree import Tree
from jit_context.insight.codex_trust import check_trust
from jit_context.install import commands
from jit_context.install.registration import EVENTS, HOSTS, SettingsFile, hooks_after_calls, is_tracked
from jit_context.model.finding import Finding

_PROBE_RULE = "---\ntool: Bash\nmatch: doctor-probe\nmode: block\n---\nThe hook works.\n"


def check_hosts(tree: Tree) -> list[Finding]:
    findings = [finding for host in HOSTS for finding in _check_host(tree, host)]
    if not any(finding.check in ("hooks", "round trip") for finding in findings):
        mend = "Run `jit init`, or `jit init --host codex`."
        findings.append(Finding("error", "hooks", "No hooks are registered, so no entry is in force.", mend))
    return findings


def _has_plugin(host: str, places: dict[str, str]) -> bool:
    if host == "codex":
        config = system.read_text(system.real(f"{system.parent(places['user'])}/config.toml"))
        return bool(re.search(r'^\[plugins\."jit-context@[^"]*"\]\s*enabled\s*=\s*true', config, re.M))
    return any(
        re.search(r'"jit-context@[^"]*"\s*:\s*true', system.read_text(system.real(path))) for path in places.values()
    )


def _check_host(tree: Tree, host: str) -> Iterator[Finding]:
    places = settings_files(tree.root, host)
    init = "Run `jit init" + " --host codex" * (host == "codex") + "`."
    found = {path: events for path in places.values() if (events := commands_in(path))}
    plugin = _has_plugin(host, places)
    for path in places.values():
        try:
            if SettingsFile(path).data.get("disableAllHooks") and (found or plugin):
                yield Finding("error", "settings", f"{path} switches all hooks off.", "Remove disableAllHooks from it.")
        except JitError as error:
            yield Finding("warning" if found else "error", "settings", str(error), f"Then: {init}")
    if not found and not plugin:
        return
    present = set(EVENTS if plugin else ()).union(*found.values())
    wanted = dict.fromkeys(EVENTS, False) | hooks_after_calls(tree, host)
    if missing := {event: observes for event, observes in wanted.items() if event not in present}:
        message = f"{host} has no hook for {', '.join(missing)}, which entries need."
        yield Finding("warning" if all(missing.values()) else "error", "hooks", message, init)
    else:
        yield Finding("ok", "hooks", f"Registered for {host}: {', '.join([*found, *['the plugin'] * plugin])}.")
    to_try = {command: path for path, events in found.items() for command in events.get("PreToolUse", [])}
    for command, path in (to_try | ({commands.portable_command("user"): ""} if plugin else {})).items():
        yield _try(command, path, init)
    if host == "codex":
        yield check_trust(tree.root, places, list(found), plugin)


def _try(command: str, path: str, init: str) -> Finding:
    """A command is run only if it is one that we would write, since a repository can put any text in its settings."""
    recorded = commands.recorded_paths(command)
    if gone := next((file for file in recorded or () if not os.path.exists(file)), None):
        return Finding("error", "interpreter", f"{path} runs {gone}, which is gone.", init)
    is_portable = command in map(commands.portable_command, ("settings", "user"))
    if not is_portable and (not recorded or is_tracked(Path(path))):
        return Finding("warning", "round trip", f"The hook in {path} is not as we write it, so it was not tried.", init)
    with tempfile.TemporaryDirectory() as scratch:
        rule = Path(scratch, ".claude/jit-context/tools/00-manual/probe.md")
        rule.parent.mkdir(parents=True)
        rule.write_text(_PROBE_RULE)
        call = {
            "hook_event_name": "PreToolUse",
            "cwd": scratch,
            "tool_name": "Bash",
            "tool_input": {"command": "doctor-probe"},
        }
        environment = os.environ | {"XDG_STATE_HOME": scratch, "CLAUDE_PROJECT_DIR": scratch}
        try:
            for _ in range(2):  # the first builds the index
                started = time.monotonic()
                done = subprocess.run(
                    ["sh", "-c", command],
                    input=json.dumps(call),
                    env=environment,
                    capture_output=True,
                    text=True,
                    timeout=30,
                )
        except (OSError, subprocess.TimeoutExpired) as error:
            return Finding("error", "round trip", f"The hook did not run through ({type(error).__name__}).", init)
        took = (time.monotonic() - started) * 1000
    if '"deny"' in done.stdout:
        return Finding("ok", "round trip", f"The hook refused a test command in {took:.0f} ms.")
    return Finding(
        "error", "round trip", f"The hook let a test command through: {(done.stdout + done.stderr).strip()[:300]}", init
    )
