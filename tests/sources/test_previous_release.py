"""A team in which some still have the previous release, which is taken from git's history."""

import json
import os
import subprocess
import sys

import pytest

from jit_context.sources.layers import shipped
from tests.project import REPOSITORY

PREVIOUS_RELEASE = "d735ec8"
SAFETY_LAYERS = ["git-safety", "destructive", "secrets", "guard-rules"]
# It prints the previous release's verdict on each command that it reads.
JUDGE_COMMANDS = """
import json, os, sys, jit_context
event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": os.getcwd(), "session_id": "one"}
calls = {line: event | {"tool_input": {"command": line}} for line in json.load(sys.stdin)}
print(json.dumps({line: jit_context.evaluate(call)["verdict"] for line, call in calls.items()}))
"""


@pytest.fixture(scope="module")
def previous(tmp_path_factory):
    """Returns a function that runs Python in a project, with the previous release in this one's place."""
    folder = tmp_path_factory.mktemp("previous")
    archive = subprocess.run(
        ["git", "archive", PREVIOUS_RELEASE, "jit_context", "layers"], cwd=REPOSITORY, capture_output=True
    )
    if archive.returncode:
        pytest.skip("this checkout lacks the history that holds the previous release")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)

    def run(project, *arguments, stdin=""):
        environment = os.environ | {"PYTHONPATH": str(folder)}
        command = [sys.executable, "-P", *arguments]
        return subprocess.run(command, cwd=project.root, env=environment, input=stdin, capture_output=True, text=True)

    return run


def entries_of(project):
    return {str(path.relative_to(project.tree)): path.read_text() for path in project.tree.glob("*/50-*/*.md")}


def test_the_previous_release_can_read_every_shipped_entry(project, previous):
    assert "JIT_MIN_VERSION" in project.jit("layers", "add", *shipped.names())
    report = json.loads(previous(project, "-m", "jit_context", "rebuild", "--json").stdout)
    errors = [problem for problem in report["problems"] if problem["level"] == "error"]
    assert {problem["file"] for problem in errors} == {"config.env"}
    assert "These entries need jit" in errors[0]["message"]


def test_the_previous_release_stops_with_these_layers_what_it_stopped_with_its_own(project, previous):
    shown = subprocess.check_output(
        ["git", "show", f"{PREVIOUS_RELEASE}:tests/cases/layer-commands.jsonl"], cwd=REPOSITORY
    )
    cases = [json.loads(line) for line in shown.splitlines()]
    harmful = [case for case in cases if (case["rules"], case["tool"], case["expect"]) == ("layers", "Bash", "stop")]
    commands = json.dumps([case["input"]["command"] for case in harmful])

    def stopped():
        verdicts = json.loads(previous(project, "-c", JUDGE_COMMANDS, stdin=commands).stdout)
        return {command for command, verdict in verdicts.items() if verdict in ("deny", "ask")}

    previous(project, "-m", "jit_context", "layers", "add", *SAFETY_LAYERS)
    with_its_own = stopped()
    project.jit("layers", "update")
    assert len(with_its_own) > 50 and with_its_own - stopped() == set()


@pytest.mark.parametrize("command", [["add", *SAFETY_LAYERS], ["update"]])
def test_a_teammate_on_the_previous_release_turns_no_rule_into_a_deleted_one(project, previous, command):
    project.jit("layers", "add", *SAFETY_LAYERS)
    (project.tree / "tools/50-git-safety/skip-hooks.md").unlink()
    before = entries_of(project)
    assert previous(project, "-m", "jit_context", "layers", *command).returncode == 0
    assert entries_of(project) != before
    project.jit("layers", "update")
    assert entries_of(project) == before
