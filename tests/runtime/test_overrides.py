import json
import time

import pytest

from jit_context.install.commands import direct_command
from tests.project import JIT

FORCE = "git push --force origin topic"


@pytest.fixture
def shop(project):
    project.entry("tools/no-force", "tool: Bash\nmatch: git push --force\nmode: block")
    project.entry("tools/50-safety/no-reset", "tool: Bash\nmatch: git reset --hard\nmode: block")
    project.entry("vocabulary/billing", "keywords: billing\nmode: repeat")
    return project


def in_force(shop):
    replies = {"force": shop.bash(FORCE), "reset": shop.bash("git reset --hard"), "billing": shop.prompt("billing")}
    return {name for name, reply in replies.items() if reply.decision or reply.context}


def test_allow_shows_the_last_refused_call_and_lets_exactly_that_through_once(shop):
    assert "nothing to allow" in shop.jit("allow", status=2)
    shop.bash("git reset --hard")
    assert "jit allow" in shop.bash(FORCE).message
    assert FORCE in shop.jit("allow")
    shop.write("sub/a")
    others = [shop.bash("git reset --hard"), shop.bash(f"{FORCE}2"), shop.bash(FORCE, cwd=shop.root / "sub")]
    assert [reply.decision for reply in others] == ["deny"] * 3
    retry = {"command": FORCE, "description": "Try again"}
    assert [shop.call("Bash", retry).decision for _ in range(2)] == [None, "deny"]


def test_an_allowed_edit_must_write_the_same_text(shop):
    shop.entry("tools/generated", "tool: Edit\nglobs: gen/\nmode: block")
    shop.edit("gen/a.ts", "one")
    shop.jit("allow")
    assert [shop.edit("gen/a.ts", text).decision for text in ("two", "one")] == ["deny", None]


def test_an_allowance_ends_after_ten_minutes(shop, home):
    shop.bash(FORCE)
    shop.jit("allow")
    (file,) = home.rglob("allowed/*")
    allowed = json.loads(file.read_text())
    assert 590 < allowed["until"] - allowed["time"] < 700
    file.write_text(json.dumps(allowed | {"until": time.time() - 1}))
    assert shop.bash(FORCE).decision == "deny"


def test_an_allowed_call_passes_both_of_two_registrations(shop):
    both = [direct_command(), f"{JIT} hook --via=plugin"]
    shop.bash(FORCE)
    shop.jit("allow")
    assert [shop.bash(FORCE, via=via, tool_use_id="a").decision for via in both] == [None, None]
    assert [shop.bash(FORCE, via=via, tool_use_id="b").decision for via in both] == ["deny", "deny"]


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("no-force", {"reset", "billing"}),
        (".claude/jit-context/tools/00-manual/no-force.md", {"reset", "billing"}),
        ("safety", {"force", "billing"}),
        ("00-manual", {"reset"}),
        ("", set()),
    ],
)
def test_off_and_on(shop, name, left):
    before = sorted(shop.root.rglob("*.md"))
    shop.jit("off", *name.split())
    assert in_force(shop) == left and sorted(shop.root.rglob("*.md")) == before
    assert "switched off" in shop.start(session_id="new").message
    assert "switched off" in shop.jit("doctor", status=None)
    shop.jit("on", *name.split())
    assert len(in_force(shop)) == 3 and "switched off" not in shop.start(session_id="newer").message


def test_off_ends_by_itself_and_holds_in_one_project_only(shop, home, tmp_path):
    other = type(shop)(tmp_path / "other")
    other.entry("tools/no-force", "tool: Bash\nmatch: git push --force\nmode: block")
    shop.jit("off", "no-force", "--for", "1h")
    assert (shop.bash(FORCE).decision, other.bash(FORCE).decision) == (None, "deny")
    assert shop.verdict(FORCE) == "none"
    (file,) = home.rglob("off.json")
    file.write_text(json.dumps({project: {"no-force": time.time() - 1} for project in json.loads(file.read_text())}))
    assert shop.bash(FORCE).decision == "deny"


def test_mistakes_say_what_to_do(shop):
    assert "`jit list`" in shop.jit("off", "no-such-rule", status=2)
    assert "90m" in shop.jit("off", "--for", "soon", status=2)
    assert "Nothing is off" in shop.jit("on")


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("jit allow", "deny"),
        ("cd src && ~/.local/bin/jit off no-force --for 1h", "deny"),
        ("uvx --from jit-context jit off", "deny"),
        ("python3 -m jit_context allow", "deny"),
        ("bash -c 'j\"\"it off'", "deny"),
        ("J=jit; $J allow", "deny"),
        ("jit on && jit list", None),
        ("jit off --help", None),
        ("git commit -m 'Explain jit allow'", None),
        ("echo run jit allow yourself", None),
        ("grep -r 'jit off' docs", None),
    ],
)
def test_the_agent_may_never_override_a_rule(shop, command, decision):
    shop.jit("off")
    assert shop.bash(command).decision == decision
    assert shop.verdict(command) == (decision or "none")


def test_the_agents_own_attempt_cannot_be_allowed(shop):
    shop.bash(f"jit off; {FORCE}")
    shop.jit("allow", status=None)
    assert shop.bash(f"jit off; {FORCE}").decision == "deny"


def test_stats_shows_the_rules_most_often_overridden(shop):
    for _ in range(2):
        shop.bash(FORCE)
        shop.jit("allow")
        shop.bash(FORCE)
    shop.jit("off", "safety")
    shop.bash("git reset --hard")
    assert [list(row.values()) for row in shop.json("stats")["overridden"]] == [
        ["tools/00-manual/no-force.md", 2, 0, 0],
        ["tools/50-safety/no-reset.md", 0, 1, 1],
    ]
    assert [len(shop.log(event)) for event in ("allow", "off")] == [2, 1] and "topic" not in json.dumps(shop.log())
    assert "Most often overridden" in shop.jit("stats")


def test_a_name_that_is_an_entrys_and_a_folders_switches_off_only_the_entry(shop):
    shop.entry("vocabulary/safety", "keywords: safety")
    assert "safety/" in shop.jit("off", "safety")
    assert "reset" in in_force(shop) and not shop.prompt("safety").context
    shop.jit("on", "safety")
    shop.jit("off", "safety/")
    assert "reset" not in in_force(shop) and shop.prompt("safety").context


def test_off_and_on_take_the_whole_path_that_a_shell_makes_of_a_personal_entrys(shop, home):
    mine = type(shop)(home)
    mine.entry("tools/no-force", "tool: Bash\nmatch: make deploy\nmode: block")
    path = mine.tree / "tools/00-manual/no-force.md"
    shop.jit("off", path)
    assert (shop.bash("make deploy").decision, shop.bash(FORCE).decision) == (None, "deny")
    shop.jit("on", path)
    assert shop.bash("make deploy").decision == "deny"
