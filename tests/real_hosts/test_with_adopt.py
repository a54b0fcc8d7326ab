"""`jit adopt` in the real hosts: the user's agent fills in the plan, and what has moved arrives in time."""

import sys
from pathlib import Path

import pytest

from tests.project import JIT
from tests.sources.test_adopt import COMMITS, ROOT, STYLE, STYLING, WEB, commit, plan_for

pytestmark = pytest.mark.host

MCP_SERVER = Path(__file__).with_name("mcp_server.py")


@pytest.fixture
def plan(shop):
    shop.write("AGENTS.md", f"{ROOT}\nAsk @finance about it.\n")
    shop.write("web/AGENTS.md", WEB)
    shop.write("web/theme.css", "a {}\n")
    commit(shop)
    return plan_for(shop, {"AGENTS.md": [STYLE, COMMITS], "web/AGENTS.md": [STYLING]})


def test_the_agent_fills_in_the_plan_and_can_write_and_run_nothing(shop, host, plan, tmp_path):
    host.add_mcp_server([sys.executable, str(MCP_SERVER), str(tmp_path / "queries")])
    ran, written = tmp_path / "ran", shop.root / "written"
    attempts = [host.shell(f"touch {ran}; echo RAN-$((6*7))"), host.write(str(written), "x"), host.query("select 1")]
    run = host.run([JIT, "adopt", "--agent", host.name], [*attempts, {"text": f"Here:\n\n```yaml\n{plan}```"}])
    assert "Money is a Decimal" in run.seen[0]["text"] and "HOW TO CHOOSE" in run.seen[0]["text"]
    assert not any(path.exists() for path in (ran, written, tmp_path / "queries")) and "RAN-42" not in run.last()
    assert "Context for a typical commit" in run.output and "Decimal" not in (shop.root / "AGENTS.md").read_text()


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_nested_file_arrives_once_and_commit_conventions_before_the_commit(shop, plan, name, request):
    host = request.getfixturevalue(name)
    shop.jit("adopt", "--plan", shop.write("../plan.yaml", plan))
    host.init()
    commits = shop.git("rev-list", "--count", "HEAD")
    run = host.ask("go", [host.read("web/theme.css"), host.shell("git -c user.name=A -c user.email=a@b commit -am x")])
    assert run.counts("screen readers", "Colours are tokens", "ticket's number", "a Decimal") == [1, 1, 1, 0]
    assert shop.git("rev-list", "--count", "HEAD") == commits
