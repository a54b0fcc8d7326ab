import json
import sys

import pytest

from jit_context.hosts.setup import GAPS
from jit_context.hosts.setups import SETUPS
from jit_context.version import VERSION
from tests.project import REPOSITORY

FILES = {
    "gemini": (".gemini/settings.json", ".gemini/settings.json"),
    "copilot": (".github/hooks/jit-context.json", ".copilot/hooks/jit-context.json"),
    "opencode": (".opencode/plugins/jit-context.js", ".config/opencode/plugins/jit-context.js"),
    "cursor": (".cursor/hooks.json", ".cursor/hooks.json"),
}
ALL = [word for name in FILES for word in ("--host", name)] + ["--no-warm"]


def findings(project, level, status):
    found = project.json("doctor", status=status)["findings"]
    return "\n".join(finding["message"] for finding in found if finding["level"] == level)


def trust(project, home):
    for folder in (".gemini", ".copilot"):
        (home / folder).mkdir(exist_ok=True)
    (home / ".gemini/trustedFolders.json").write_text(json.dumps({str(project.root / "x"): "TRUST_PARENT"}))
    trusted = json.dumps({"trustedFolders": [str(project.root)], "url": "https://example.com"})
    (home / ".copilot/config.json").write_text(f"// Managed by Copilot.\n{trusted}")


@pytest.mark.parametrize("scope", [(), ("--user",)])
def test_init_writes_no_path_of_this_machine_and_uninstall_leaves_nothing(project, home, scope):
    files = [home / user if scope else project.root / local for local, user in FILES.values()]
    project.jit("init", *ALL, *scope)
    for file in files:
        assert not any(str(path) in file.read_text() for path in (home, project.root, sys.prefix, REPOSITORY))
    assert "registered already" in project.jit("init", *ALL, *scope)
    project.jit("uninstall", *scope)
    assert [file for file in files if file.exists()] == []


def test_other_peoples_hooks_and_plugins_stay(project):
    theirs = {"version": 1, "hooks": {"preToolUse": [{"command": "./audit.sh"}]}}
    hooks = project.write(".cursor/hooks.json", json.dumps(theirs))
    plugin = project.write(".opencode/plugins/jit-context.js", "export const Mine = 1\n")
    assert "not a plugin that we wrote" in project.jit("init", "--host", "opencode", status=None)
    project.jit("init", "--host", "cursor")
    assert len(json.loads(hooks.read_text())["hooks"]["preToolUse"]) == 2
    project.jit("uninstall")
    assert (json.loads(hooks.read_text()), plugin.read_text()) == (theirs, "export const Mine = 1\n")


def test_init_and_doctor_name_the_hosts_that_there_are_signs_of(project, home):
    for path in (".github/workflows/ci.yml", "AGENTS.md", "CLAUDE.md", home / ".codex/config.toml"):
        project.write(path)
    assert "--host" not in project.jit("init", "--no-warm")
    for sign in ("GEMINI.md", ".github/copilot-instructions.md", "opencode.json", ".cursor/rules/a.mdc"):
        project.write(sign)
    output = project.jit("init")
    assert all(f"jit init --host {name}" in output for name in FILES)
    output = project.jit("doctor")
    assert "signs of Cursor" in output and "after compaction" in output and "Every rule is in force" not in output


def test_doctor_tries_each_hook_checks_trust_and_says_what_a_host_cannot_do(project, home):
    project.jit("init", *ALL)
    errors = findings(project, "error", 1)
    assert "Gemini CLI does not trust" in errors and "Copilot CLI does not trust" in errors
    trust(project, home)
    fine = findings(project, "ok", 0)
    assert fine.count("refused a test command") == len(FILES)
    assert "OpenCode cannot ask the user" in fine and "Copilot CLI cannot ask" not in fine
    assert "Gemini CLI cannot say which kind of agent" in fine and "Cursor cannot replace a call's output" in fine


def test_doctor_goes_by_the_hosts_that_a_teammate_has(project, home):
    project.git("init")
    project.jit("init", "--host", "claude", "--host", "gemini", "--no-warm")
    project.git("add", "-A")
    assert "Gemini CLI is not on this machine" in findings(project, "ok", 0)
    (project.root / ".claude/settings.local.json").unlink()
    (home / ".claude").mkdir(exist_ok=True)
    trust(project, home)
    assert "signs of Claude Code, which has no hooks of ours" in findings(project, "warning", 0)


@pytest.mark.parametrize(
    ("host", "old", "new", "message"),
    [
        ("gemini", '"hooks": {', '"hooksConfig": {"enabled": false}, "hooks": {', "hooks off"),
        ("gemini", '"hooks": {', '"hooksConfig": {"disabled": ["jit-context"]}, "hooks": {', "our hook off"),
        ("gemini", '"type"', '"timeout": 5, "type"', "under a second"),
        ("copilot", '"version"', '/* x */ "version"', "has comments"),
        ("copilot", '"version"', '"disableAllHooks": true, "version"', "hooks off"),
        ("cursor", '"command"', '"matcher": "Read", "command"', "matcher"),
        ("opencode", "export const", "export cnst", "not as this version writes it"),
    ],
)
def test_doctor_finds_an_edit_that_stops_the_hooks(project, home, host, old, new, message):
    trust(project, home)
    project.jit("init", "--host", host, "--no-warm")
    file = project.root / FILES[host][0]
    file.write_text(file.read_text().replace(old, new))
    assert message in findings(project, "error", 1)


def test_the_plugin_has_the_releases_version_and_every_event():
    assert json.loads((REPOSITORY / ".claude-plugin/plugin.json").read_text())["version"] == VERSION
    events = json.loads((REPOSITORY / "hooks/hooks.json").read_text())["hooks"]
    assert events.keys() == {*SETUPS["claude"].all_events, *SETUPS["codex"].all_events}


def table_of_abilities(setups):
    hosts = {title: abilities for setup in setups for title, abilities in setup.abilities.items()}
    never_run = [title for setup in setups for title in setup.never_run]
    rows = [["Can it", *hosts, "If not"], ["---"] * (len(hosts) + 2)]
    for gap in GAPS:
        answers = ["yes" if getattr(abilities, gap.ability) else "**no**" for abilities in hosts.values()]
        rows.append([gap.what, *answers, gap.instead])
    sizes = [f"{abilities.context_bytes:,}" for abilities in hosts.values()]
    rows.append(["take this many bytes with one event", *sizes, "The rest is listed, and may come later."])
    runs = ["**no**" if title in never_run else "yes" for title in hosts]
    rows.append(["be run by our tests", *runs, "It was never run. It is tested on payloads built from its documents."])
    table = [f"| {' | '.join(row)} |" for row in rows]
    caveats = [f"- **{setup.title}.** {' '.join(setup.caveats)}" for setup in setups if setup.caveats]
    return "\n".join([*table, "", *caveats])


def test_the_manual_has_the_table_that_the_adapters_declare():
    table = table_of_abilities(SETUPS.values())
    assert table in (REPOSITORY / "docs/hosts.md").read_text(), f"docs/hosts.md should have:\n{table}"
