"""The layers, and rules written the obvious way, against tables of calls. The verdicts are model-labelled."""

import json

import pytest

from tests.layers.shop import CASES, SAFETY_LAYERS, make_shop, read_cases, wrong_cases

TABLES = [
    "layer-commands.jsonl",
    "more-layer-commands.jsonl",
    "fresh-layer-commands.jsonl",
    "second-fresh-layer-commands.jsonl",
    "rare-layer-commands.jsonl",
    "incidents.jsonl",
]


@pytest.fixture
def shop(home):
    return make_shop(home)


@pytest.mark.parametrize("table", TABLES)
def test_the_layers_give_each_call_its_verdict(shop, table):
    shop.jit("layers", "add", *SAFETY_LAYERS, "guard-rules")
    assert wrong_cases(shop, [case for case in read_cases(table) if case["rules"] == "layers"]) == []


def test_a_rule_written_the_obvious_way_gives_each_call_its_verdict(shop):
    cases = [case for table in TABLES for case in read_cases(table) if case["rules"] != "layers"]
    assert wrong_cases(shop, cases) == []


def test_no_everyday_command_is_stopped(shop):
    shop.jit("layers", "add", *SAFETY_LAYERS, "guard-rules")
    commands = json.loads((CASES / "everyday.json").read_text("utf-8"))
    assert len(set(commands)) == 200
    assert [command for command in commands if shop.verdict(command) != "none"] == []


def test_the_hook_process_refuses_asks_and_passes(shop):
    shop.jit("layers", "add", *SAFETY_LAYERS, "guard-rules")
    expected = {
        "git push -f": "deny",
        "psql -c 'drop table orders'": "deny",
        "find . -name '.env*' | xargs cat": "deny",
        "rm -rf ~/Projects": "ask",
        "env": "ask",
        "rm .claude/jit-context/tools/50-git-safety/clean.md": "ask",
        "git push --force-with-lease": None,
    }
    assert {command: shop.bash(command).decision for command in expected} == expected
    assert shop.call("Grep", {"pattern": "KEY", "glob": "{.env*,*.yml}"}).decision == "deny"
    assert shop.call("Grep", {"pattern": "KEY", "glob": "service-*"}).decision == "deny"
    assert shop.call("Grep", {"pattern": "KEY", "glob": "*.json"}).decision is None


def test_guard_rules_leaves_reminders_and_new_rules_alone(shop):
    shop.jit("layers", "add", "guard-rules")
    shop.entry("tools/reminder", "tool: Bash\nmatch: make")
    shop.entry("tools/flag", "tool: Bash\nmatch: make\nrequire: -j")
    names = ("reminder", "new", "flag")
    decisions = [shop.edit(f".claude/jit-context/tools/00-manual/{name}.md").decision for name in names]
    assert decisions == [None, None, "ask"]
