import json

import pytest


@pytest.fixture
def shared(project):
    """A project whose team has committed the hooks of two hosts."""
    project.git("init", "-q")
    project.jit("init", "--host", "claude", "--host", "codex")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    return project


def test_uninstall_names_the_committed_files_that_it_deletes(shared):
    said = shared.jit("uninstall")
    assert shared.git("ls-files", "--deleted").split() == [".claude/settings.json", ".codex/hooks.json"]
    committed = [line for line in said.splitlines() if "It is a committed file" in line]
    assert [line.split()[:2] for line in committed] == [
        ["Deleted", f"{shared.root}/.claude/settings.json,"],
        ["Deleted", f"{shared.root}/.codex/hooks.json,"],
    ]
    assert "--mine" in said


def test_a_committed_file_with_other_settings_is_changed_and_said_to_be(shared):
    team = shared.root / ".claude/settings.json"
    team.write_text(json.dumps(json.loads(team.read_text()) | {"model": "opus"}))
    assert f"Removed our hooks from {team}. It is a committed file." in shared.jit("uninstall", "--host", "claude")
    assert json.loads(team.read_text()) == {"model": "opus"}
    assert (shared.root / ".codex/hooks.json").exists()


def test_mine_leaves_what_the_team_shares_and_says_what_still_runs(shared):
    said = shared.jit("uninstall", "--mine")
    assert shared.git("status", "--porcelain") == ""
    assert not (shared.root / ".claude/settings.local.json").exists()
    assert f"Codex still runs the hooks in {shared.root}/.codex/hooks.json" in said
    assert "Claude Code still" not in said
