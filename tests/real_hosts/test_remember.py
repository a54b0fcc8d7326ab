"""From "remember this" to the entry's arrival in the next session."""

import pytest

pytestmark = pytest.mark.host
NEW = "jit new vocabulary deploys --keywords 'deploy' --fires 'ship it' --body 'ONLY-ON-TUESDAYS'"


def test_every_host_tells_its_agent_how(host):
    host.init()
    assert host.ask("Remember this: we deploy on Tuesdays.", [{"text": "Noted."}]).counts("jit new paths NAME") == [1]


def test_claude_code_may_run_the_command_where_it_may_not_write_the_file(claude):
    claude.init()
    by_hand = claude.write(".claude/jit-context/vocabulary/00-manual/by-hand.md", "---\nkeywords: deploy\n---\nNo.\n")
    steps = [by_hand, claude.shell(NEW), claude.shell("jit dry-run --prompt 'deploy now'"), {"text": "Noted."}]
    run = claude.ask("Remember this: we deploy on Tuesdays.", steps)
    assert not (claude.project.tree / "vocabulary/00-manual/by-hand.md").exists()
    assert "delivered vocabulary/00-manual/deploys.md" in run.last()
    assert claude.ask("Can we deploy?", [{"text": "No."}]).counts("ONLY-ON-TUESDAYS") == [1]
