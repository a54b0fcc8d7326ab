import json

import pytest


@pytest.fixture
def shared(project):
    """A project whose team has committed the hooks of two hosts."""
    project.git("init", "-q")
    project.jit("init", "--host", "claude", "--host", "codex", "--no-warm")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    return project


@pytest.mark.parametrize("options", [(), ("--mine",)])
def test_uninstall_leaves_what_the_team_has_committed_and_says_what_still_runs(shared, options):
    said = shared.jit("uninstall", *options)
    assert shared.git("status", "--porcelain") == ""
    assert not (shared.root / ".claude/settings.local.json").exists()
    assert f"Codex still runs the hooks in {shared.root}/.codex/hooks.json" in said
    assert "Claude Code still" not in said and "jit uninstall --team" in said


def test_hooks_that_were_never_committed_are_yours(project):
    project.git("init", "-q")
    project.write(".claude/settings.json", '{"model": "opus"}\n')
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    project.jit("init", "--host", "claude", "--host", "codex", "--no-warm")
    project.jit("uninstall")
    assert project.git("diff") == ""
    assert not (project.root / ".codex/hooks.json").exists()


def test_files_stay_if_git_cannot_say_whose_they_are(shared):
    (shared.root / ".git/HEAD").write_text("nonsense")
    shared.jit("uninstall", "--host", "codex")
    assert (shared.root / ".codex/hooks.json").exists()


def test_team_names_the_committed_files_that_it_changes(shared):
    team = shared.root / ".claude/settings.json"
    team.write_text(json.dumps(json.loads(team.read_text()) | {"model": "opus"}))
    said = shared.jit("uninstall", "--team")
    assert f"Removed our hooks from {team}. It is a committed file." in said
    assert f"Deleted {shared.root}/.codex/hooks.json, which held only our hooks. It is a committed file." in said
    assert json.loads(team.read_text()) == {"model": "opus"}


def test_no_state_that_is_left_holds_a_command(shared, home):
    shared.entry("tools/no-deploy", "tool: Bash\nmatch: deploy\nmode: block")
    assert shared.bash("deploy marigold").decision == "deny"
    shared.jit("uninstall")
    files = [path for folder in (home, shared.root) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in files if b"marigold" in path.read_bytes()] == []
