import errno
import json
import os
import sys

import pytest

from jit_context.hosts import codex_setup, commands
from jit_context.index.tree import Tree
from jit_context.insight.doctor import checks
from jit_context.insight.records import Log

IN_FORCE = "Every rule is in force."


@pytest.fixture
def shop(project, monkeypatch):
    monkeypatch.setenv("JIT_WARM", "0")  # which spares each `jit init` its trial
    project.entry("tools/no-make", "tool: Bash\nmatch: make\nmode: block")
    project.write("src/app.py")
    return project


def faults(project, status, level="error", **options):
    """The messages of one level, each with its mend."""
    findings = json.loads(project.jit("doctor", "--json", status=status, **options))["findings"]
    return [f"{one['check']}: {one['message']} {one['mend']}" for one in findings if one["level"] == level]


def change(path, edit):
    settings = json.loads(path.read_text())
    edit(settings)
    path.write_text(json.dumps(settings))


def test_each_host_is_reported_with_its_shell_and_its_files(shop, home):
    shop.git("init", "-q")
    shop.write(home / ".claude/settings.json", '{"model": "opus"}')
    shop.jit("init")
    report = shop.jit("doctor")
    for said in ("Run through sh as Claude Code", str(home / ".claude/settings.json"), "not checked: Codex", IN_FORCE):
        assert said in report


def test_a_glob_that_matches_nothing_is_a_warning_in_a_git_project(shop):
    shop.git("init", "-q")
    shop.entry("paths/c", "globs: '**/*.c'")
    shop.jit("init")
    (warning,) = faults(shop, 0, "warning")
    assert "**/*.c" in warning and "no file" in warning


def test_a_check_that_fails_is_one_finding_and_the_others_still_run(shop, monkeypatch):
    shop.jit("init")
    monkeypatch.setitem(checks._OF_TREE, "jev", lambda tree: [][0])
    findings = checks.examine(Tree(str(shop.root)), str(shop.root))
    (failure,) = [finding for finding in findings if finding.level == "error"]
    assert failure.check == "jev" and "IndexError" in failure.message
    assert {"round trip", "entries", "state"} <= {finding.check for finding in findings if finding.level == "ok"}


@pytest.mark.parametrize("junk", [b"\xff\xfe{", b"[1]", b'{"hooks": {"Stop": [1]}}', b"projects = 1\nfeatures = 2"])
def test_junk_in_every_settings_file_gives_findings(shop, home, junk):
    shop.jit("init", "--host", "codex")
    for name in (".codex/config.toml", ".codex/hooks.json", ".claude/settings.json"):
        shop.write(home / name, junk)
    (shop.root / ".claude/settings.local.json").mkdir()
    assert any("settings.local.json: It is a folder" in fault for fault in faults(shop, 1))


@pytest.mark.parametrize("has_git", [True, False])
def test_hooks_that_a_session_in_a_subfolder_does_not_load(shop, tmp_path, has_git):
    if has_git:
        shop.git("init", "-q", tmp_path)
    assert "add --user" in shop.jit("init", "--base", shop.root)
    (error,) = faults(shop, 1, cwd=shop.root / "src")
    assert "does not load the hooks" in error and "jit init --user" in error
    assert "but not in its subfolders" in shop.jit("doctor")
    shop.jit("init", "--user")
    assert IN_FORCE in shop.jit("doctor", cwd=shop.root / "src")


def test_a_worktree_has_the_hooks_of_its_main_checkout(shop, tmp_path):
    shop.git("init", "-q")
    shop.jit("init")
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Start")
    shop.git("worktree", "add", "-q", tmp_path / "side")
    assert IN_FORCE in shop.jit("doctor", cwd=tmp_path / "side/src")
    team_line = json.loads((shop.root / ".claude/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0]
    in_worktree = {"CLAUDE_PROJECT_DIR": str(tmp_path / "side")}
    assert shop.send(b"", team_line["command"], in_worktree).message == ""
    shop.jit("uninstall")
    assert "not in force for you" in shop.send(b"", team_line["command"], in_worktree).message


@pytest.mark.parametrize(
    ("file", "settings", "said"),
    [
        ("managed-settings.json", {"allowManagedHooksOnly": True}, "allowManagedHooksOnly"),
        ("managed-settings.d/10-hooks.json", {"disableAllHooks": True}, "disableAllHooks"),
        ("managed-settings.json", {"strictPluginOnlyCustomization": ["hooks"]}, "only the hooks of plugins"),
        ("managed-settings.json", {"strictPluginOnlyCustomization": ["skills"]}, None),
        ("managed-settings.json", {"allowManagedHooksOnly": True, "enabledPlugins": {"jit-context@x": True}}, None),
    ],
)
def test_managed_settings(shop, tmp_path, file, settings, said):
    shop.jit("init")
    shop.write(tmp_path / "managed" / file, json.dumps(settings))
    errors = faults(shop, int(bool(said)), env={"CLAUDE_CODE_MANAGED_SETTINGS_PATH": str(tmp_path / "managed")})
    assert [said in error for error in errors] == ([True] if said else [])


def test_a_later_file_switches_the_hooks_on_again(shop, home):
    shop.jit("init")
    shop.write(home / ".claude/settings.json", '{"disableAllHooks": true}')
    assert str(home) in faults(shop, 1)[0]
    change(shop.root / ".claude/settings.local.json", lambda settings: settings.update(disableAllHooks=False))
    assert faults(shop, 0) == []


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda settings: settings["hooks"].pop("Stop"), "no hook for Stop"),
        (lambda settings: settings["hooks"]["PreToolUse"][0].update(matcher="Edit"), '"matcher"'),
        (lambda settings: settings["hooks"]["PreToolUse"][0]["hooks"][0].update({"async": True}), '"async"'),
        (lambda settings: settings["hooks"]["PreToolUse"][0]["hooks"][0].update(timeout=0.01), '"timeout"'),
        (lambda settings: settings.update(permissions={"allow": "Bash"}), '"permissions.allow" is not a list'),
    ],
)
def test_edits_that_weaken_the_registration(shop, edit, said):
    shop.jit("init")
    change(shop.root / ".claude/settings.local.json", edit)
    (error,) = faults(shop, 1)
    assert said in error


def in_background(events):
    events["PostToolUse"][0]["hooks"][0]["async"] = True


@pytest.mark.parametrize("weaken", [lambda events: events.pop("PostToolUse"), in_background])
def test_a_registration_that_answers_nothing_after_a_call(shop, weaken):
    shop.git("init", "-q")
    shop.jit("init")
    change(shop.root / ".claude/settings.local.json", lambda settings: weaken(settings["hooks"]))
    (warning,) = faults(shop, 0, "warning")
    assert "no hook for PostToolUse" in warning and "`jit init`" in warning
    shop.entry("tools/format", "tool: Bash\nmatch: git commit\nafter: '*.py'\nuntil: just fmt\nmode: block")
    assert "which entries need" in faults(shop, 1)[0]
    assert "need a hook after each call" in shop.bash("ls").message
    shop.jit("init")
    assert IN_FORCE in shop.jit("doctor")


@pytest.mark.parametrize(
    ("ignored", "is_told"), [(".claude/*", True), ("*.md", True), (".claude/*\n!.claude/jit-context/", False)]
)
def test_entries_that_git_ignores(shop, ignored, is_told):
    shop.git("init", "-q")
    shop.write(".gitignore", ignored + "\n")
    assert ("Git ignores" in shop.jit("init")) == is_told
    warnings = [warning for warning in faults(shop, 0, "warning") if "ignores the entries" in warning]
    assert [f".gitignore:1:{ignored}" in warning for warning in warnings] == [True] * is_told


def test_a_full_disk_is_found_by_writing(shop, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    shop.jit("init")
    monkeypatch.setattr(os, "fsync", full)
    findings = checks.examine(Tree(str(shop.root)), str(shop.root))
    (error,) = [finding for finding in findings if finding.level == "error"]
    assert error.check == "state" and "No space left" in error.message


def test_a_log_that_another_user_wrote_is_passed_over(shop, jev, monkeypatch):
    def closed(log):
        raise PermissionError(errno.EACCES, "Permission denied")

    shop.jit("init")
    monkeypatch.setattr(Log, "read", closed)
    findings = checks.examine(Tree(str(shop.root)), str(shop.root))
    assert [finding.level for finding in findings if finding.check == "jev"] == ["ok"]


def test_a_rule_that_seems_dead_is_an_error_and_one_that_is_off_is_named(shop):
    shop.jit("init")
    shop.entry("tools/resting", "tool: Bash\nmatch: ls\nmode: block\nenabled: false")
    assert any("Off" in line and "resting.md" in line for line in faults(shop, 0, "ok"))
    shop.entry("tools/merged", "tool: Bash\nmatch: ls\nmode: block", "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> side")
    (error,) = faults(shop, 1)
    assert "merged.md" in error


def test_a_program_that_came_with_the_project_is_not_run(shop):
    launcher = shop.write("launch.py", f"open({str(shop.root / 'ran')!r}, 'w')")
    hook = {"type": "command", "command": commands.direct(sys.executable, str(launcher))}
    shop.write(".claude/settings.local.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": [hook]}]}}))
    assert any("was not tried" in warning for warning in faults(shop, 1, "warning"))
    assert not (shop.root / "ran").exists()


@pytest.mark.parametrize(
    ("file", "rewrite", "said"),
    [
        ("config.toml", lambda text: "[features]\nhooks = false\n", "switches all of Codex's hooks off"),
        ("hooks.json", lambda text: "\ufeff" + text, "byte order mark"),
        ("hooks.json", lambda text: text.replace("{", '{"version": 1,', 1), 'unknown key "version"'),
    ],
)
def test_what_makes_codex_skip_the_hooks(shop, file, rewrite, said):
    shop.jit("init", "--host", "codex")
    shop.write(f".codex/{file}", rewrite((shop.root / ".codex/hooks.json").read_text()))
    assert any(said in error for error in faults(shop, 1))


@pytest.mark.parametrize(
    ("shell", "program", "options"),
    [
        ("/bin/zsh", "/bin/zsh", ["-c"]),
        ("/usr/bin/fish", "/bash", ["-c"]),
        ("/usr/bin/pwsh", "/usr/bin/pwsh", ["-NoProfile", "-Command"]),
        (r"C:\Windows\PowerShell.EXE", "PowerShell.EXE", ["-NoProfile", "-Command"]),
    ],
)
def test_the_shell_that_codex_takes(shell, program, options):
    words = codex_setup.words_for(shell)
    assert words[0].endswith(program) and words[1:] == options


def test_codex_is_tried_with_the_accounts_shell(shop, tmp_path, monkeypatch):
    powershell = shop.write(tmp_path / "pwsh", "#!/bin/sh\necho ParserError >&2; exit 1\n")
    powershell.chmod(0o755)
    shop.jit("init", "--host", "codex")
    monkeypatch.setattr(codex_setup, "_account_shell", lambda: str(powershell))
    findings = checks.examine(Tree(str(shop.root)), str(shop.root))
    (trip,) = [finding for finding in findings if finding.check == "round trip"]
    assert trip.level == "error" and "ParserError" in trip.message and "--host codex --user" in trip.mend


def test_a_registration_without_the_skill_event_works_and_is_told_what_goes_unchecked(shop):
    shop.jit("init")
    path = shop.root / ".claude/settings.local.json"
    settings = json.loads(path.read_text())
    del settings["hooks"]["PreSkillShellCommand"]
    path.write_text(json.dumps(settings))
    report = shop.jit("doctor")
    assert "no hook for PreSkillShellCommand" in report and "some calls may go unchecked" in report
