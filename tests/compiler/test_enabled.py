import pytest

RULE = "tool: Bash\nmatch: make\nmode: block\n"


@pytest.mark.parametrize("off", ["enabled: false", "Enabled: No  # until the release", 'enabled: "off"'])
def test_a_disabled_entry_is_off_and_not_broken(project, off):
    project.entry("tools/rule", RULE + off)
    project.entry("tools/draft", f"match: ~(\n{off}")
    project.entry("vocabulary/house", f"always: true\n{off}")
    assert project.bash("make").raw == {} and project.start().context == ""
    listed = project.json("list")
    assert (listed["entries"], len(listed["disabled"]), listed["not_in_force"]) == ([], 3, [])
    assert "tools/00-manual/rule.md  off" in project.jit("list")
    assert project.json("rebuild", "--strict")["problems"] == []


def test_switching_a_rule_off_during_a_session_is_announced(project):
    project.entry("tools/rule", RULE + "enabled: true")
    assert project.bash("make").decision == "deny"
    project.entry("tools/rule", RULE + "enabled: false")
    reply = project.bash("make")
    assert reply.decision is None and "tools/00-manual/rule.md" in reply.message


@pytest.mark.parametrize("value", ["flase", "[false]"])
def test_an_unclear_value_leaves_the_rule_on_and_says_so(project, value):
    project.entry("tools/rule", f"{RULE}enabled: {value}")
    reply = project.bash("make")
    assert reply.decision == "deny" and "neither true nor false" in reply.message
