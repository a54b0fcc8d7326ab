"""What each host runs on Windows, run here by the real PowerShell. `scripts/test-powershell` installs it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from jit_context import system
from jit_context.hosts.setups import SETUPS
from jit_context.insight.doctor.round_trip import try_command
from tests.project import JIT, REPOSITORY

pytestmark = pytest.mark.powershell

PWSH = str(REPOSITORY / ".powershell/bin/pwsh")
HOSTS = ["codex", "gemini", "copilot", "cursor"]
GEMINIS_ENDING = "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")
    monkeypatch.setenv("PATH", f"{Path(JIT).parent}:/usr/bin:/bin")


def for_windows(setup, file, monkeypatch):
    with monkeypatch.context() as patch:
        hooks = json.loads(file.read_text())
        patch.setattr("jit_context.hosts.adapter.read_leniently", lambda _: hooks)
        patch.setattr(system, "WINDOWS", True)
        (command,) = setup.adapter.commands_in(str(file))[setup.call_event]
    return command


def registered(shop, setup, monkeypatch):
    shop.jit("init", "--host", setup.name, "--no-warm")
    return for_windows(setup, Path(setup.adapter.hook_files(str(shop.root))["local"]), monkeypatch)


def answer(shop, setup, command, line):
    payload, variables = setup.test_call(str(shop.root), line)
    words = [PWSH, "-NoProfile", "-Command", command + (GEMINIS_ENDING if setup.name == "gemini" else "")]
    data = json.dumps(payload, ensure_ascii=False).encode()
    done = subprocess.run(words, input=data, capture_output=True, cwd=shop.root, env=os.environ | variables)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.dumps([json.loads(line) for line in done.stdout.splitlines()], ensure_ascii=False)


@pytest.mark.parametrize("host", HOSTS)
def test_the_command_refuses_and_tells_when_jit_is_gone(shop, monkeypatch, host):
    setup = SETUPS[host]
    command = registered(shop, setup, monkeypatch)
    refusal = answer(shop, setup, command, "git push --force origin größe")
    assert '"deny"' in refusal and "NO-FORCE" in refusal and "größe" in refusal
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    notice = answer(shop, setup, command, "git push --force")
    assert "no rule is in force" in notice and '"deny"' not in notice


def test_the_plugin_has_a_command_for_codex(shop, monkeypatch):
    command = for_windows(SETUPS["codex"], REPOSITORY / "hooks/hooks.json", monkeypatch)
    assert "NO-FORCE" in answer(shop, SETUPS["codex"], command, "git push --force")


def test_doctor_finds_a_command_that_is_only_for_a_posix_shell(shop, monkeypatch):
    setup = SETUPS["gemini"]
    monkeypatch.setattr(setup, "shell", lambda: [PWSH, "-NoProfile", "-Command"])
    posix_only = setup.known_commands("local")[-1]
    commands = (setup.portable_command("local"), posix_only)
    findings = [try_command(setup, command, "settings.json", str(shop.root)) for command in commands]
    assert [finding.level for finding in findings] == ["ok", "error"]
    assert "jit init --host gemini" in findings[1].mend
