import pytest

from tests.real_hosts.drivers import call

pytestmark = pytest.mark.host


@pytest.fixture(params=["claude", "codex"])
def agent(request):
    return request.getfixturevalue(request.param)


def test_monitor_is_refused_what_bash_is(project, claude):
    claude.init()
    monitors = [call("Monitor", command=f"touch {name}", description="Mark") for name in ("refused", "allowed")]
    wait = claude.shell("timeout 20 sh -c 'until [ -e allowed ]; do sleep 0.1; done'")
    assert "NO-MARKERS" in claude.ask("go", [*monitors, wait], "--allowedTools", "Monitor").last()
    assert [(project.root / name).exists() for name in ("refused", "allowed")] == [False, True]


def test_a_failed_check_leaves_the_gate_shut(project, agent):
    project.entry("tools/gate", "tool: Bash\nmatch: touch\nafter: '*.py'\nuntil: sh check\nmode: block")
    project.write("check", "test -e ready\n")
    agent.init()
    check = "sh check && git diff --stat"
    commands = ["echo x > a.py", check, "touch early", "echo > ready", check, "touch late"]
    agent.ask("go", map(agent.shell, commands))
    assert [(project.root / name).exists() for name in ("early", "late")] == [False, True]


def test_block_once_refuses_the_whole_reply_and_not_the_next(project, agent):
    project.entry("tools/read-first", "tool: Write\nglobs: '*.txt'\nmode: block, once")
    agent.init()
    first, second, third, later = (agent.write(f"{name}.txt", "x") for name in "abcd")
    agent.ask("go", [{"calls": [first, second, agent.shell("sleep 3"), third]}, later])
    assert [path.name for path in project.root.glob("*.txt")] == ["d.txt"]
