"""`agent` and `host` limit an entry to whoever is calling."""

import pytest

MAIN = {}
EXPLORER = {"agent_id": "a1", "agent_type": "Explore"}
REVIEWER = {"agent_id": "a2", "agent_type": "reviewer"}
UNNAMED = {"agent_id": "a3"}


@pytest.mark.parametrize(
    ("agents", "refused"),
    [
        ("main", [MAIN]),
        ("explore", [EXPLORER, UNNAMED]),
        ("[main, Reviewer]", [MAIN, REVIEWER, UNNAMED]),
    ],
)
def test_a_rule_holds_for_each_agent_that_it_may_be_about(project, agents, refused):
    project.entry("tools/rule", f"tool: Bash\nmatch: make\nmode: block\nagent: {agents}")
    assert [who for who in (MAIN, EXPLORER, REVIEWER, UNNAMED) if project.bash("make", **who).decision] == refused


def test_a_plugins_agent_goes_by_its_own_name_too(project):
    project.entry("tools/rule", "tool: Bash\nmatch: make\nmode: block\nagent: reviewer")
    assert project.bash("make", agent_id="a4", agent_type="team:reviewer").decision == "deny"


def test_knowledge_goes_to_its_agent_alone(project):
    project.entry("paths/review", "globs: '*.py'\nagent: reviewer")
    project.entry("vocabulary/tone", "always: true\nagent: reviewer")
    assert project.start().context == project.read("a.py").context == project.read("a.py", **EXPLORER).context == ""
    assert "TONE" in project.hook("SubagentStart", **REVIEWER).context
    assert "REVIEW" in project.read("a.py", **REVIEWER).context


def test_an_entry_for_one_host_is_held_on_another(project):
    project.entry("vocabulary/billing", "keywords: billing\nhost: codex")
    assert project.prompt("billing").context == ""
    assert "BILLING" in project.prompt("billing", turn_id="1").context
