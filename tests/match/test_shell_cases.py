"""Tool rules against tables of commands. The verdicts are model-labelled. The commands are never run."""

import json
from pathlib import Path

import pytest

from jit_context.sources.draft import render

CASES = Path(__file__).parents[1] / "cases"


def lines(name):
    return [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]


def by_rule(cases):
    groups = {}
    for case in cases:
        rule = case["rule"]
        is_named = isinstance(rule, str)
        text = (CASES / f"rules/{rule}.md").read_text() if is_named else render({"tool": "Bash", **rule}, "No.")
        groups.setdefault(text, []).append(case)
    return [pytest.param(text, cases, id=str(cases[0]["rule"])[:50]) for text, cases in groups.items()]


@pytest.mark.parametrize(("rule", "cases"), by_rule(lines("commands.jsonl") + lines("more-commands.jsonl")))
def test_every_command_gets_the_verdict_that_its_rule_means(project, rule, cases):
    project.write(".claude/jit-context/tools/00-manual/rule.md", rule)
    wrong = [case for case in cases if (project.verdict(case["command"]) == "deny") != (case["expect"] == "block")]
    assert [(case["expect"], case["command"]) for case in wrong] == []
