"""An `until` command opens its gate only when it has surely succeeded."""

import json

import pytest


@pytest.fixture(autouse=True)
def shut_gate(project):
    project.entry("tools/gate", "tool: Bash\nmatch: git commit\nafter: '*.py'\nuntil: ./check\nmode: block")
    project.edit("a.py", event="PostToolUse")


def is_open(project):
    return project.bash("git commit -m x").decision is None


def test_no_doubtful_result_opens_it(project):
    doubtful = [
        ("./check && git diff --stat", {"returnCodeInterpretation": "Files differ"}),
        ("./check && grep -q x a.py", {"returnCodeInterpretation": "No matches found"}),
        ("./check && test -e built", {"exitMeaning": "condition_false"}),
        ("./check", {"interrupted": True}),
        ("./check", {"backgroundTaskId": "b1"}),
    ]
    hiding_failure = ["./check; ls", "./check | tail", "./check || true", "./check &", "! ./check", "echo $(./check)"]
    hiding_failure += ["if ./check; then ls; fi", "./check && ls; ls", "./check && ls || ls", "./check && ls &"]
    hiding_failure += ["if test -e x; then ./check; fi", "f() { ./check; }", "(./check; true)", "echo ./check"]
    hiding_failure += ["set -e; set +e; ./check; ls", "set -e; ./check && ls; ls", "exit 0; ./check"]
    hiding_failure += ["set -o pipefail; set +o pipefail; ./check | tail"]
    opened = []
    for command, response in doubtful + [(command, {}) for command in hiding_failure]:
        project.bash(command, event="PostToolUse", tool_response={"stdout": "", **response})
        if is_open(project):
            opened.append(command)
            project.edit("a.py", event="PostToolUse")
    assert opened == []
    project.bash("./check", event="PostToolUseFailure", error="Exit code 1")
    project.call("Monitor", {"command": "./check"}, "PostToolUse", tool_response={"taskId": "m1"})
    project.call("mcp__shell__run", {"command": "./check"}, "PostToolUse", tool_response="exit 1")
    assert not is_open(project)
    project.bash("./check && git diff --stat", event="PostToolUse", tool_response={"stdout": ""})
    assert is_open(project)


@pytest.mark.parametrize("start", ["set -euo pipefail", "set -o errexit -o pipefail", "ls || exit 1; set -eo pipefail"])
def test_shell_options_that_carry_a_failure_on_open_it(project, start):
    project.bash(f"{start}; ./check | tail; ls", event="PostToolUse", tool_response={"stdout": ""})
    assert is_open(project)


@pytest.mark.parametrize(
    ("status", "later_bytes", "opens"), [("completed", 0, True), ("failed", 0, False), ("failed", 4_100_000, False)]
)
def test_on_codex_the_transcript_tells(project, status, later_bytes, opens):
    record = {"type": "event_msg", "payload": {"item": {"id": "call_1", "status": status}}}
    transcript = project.write("log.jsonl", f"{json.dumps(record)}\n{'x' * later_bytes}")
    fields = {"turn_id": "t", "tool_use_id": "call_1", "transcript_path": transcript, "tool_response": "done"}
    project.bash("./check && git diff --stat", event="PostToolUse", **fields)
    assert is_open(project) == opens


def test_the_steps_of_until_may_pass_in_calls_of_their_own(project):
    project.entry("tools/gate", "tool: Bash\nmatch: git commit\nafter: '*.py'\nuntil: ./fmt && ./lint\nmode: block")

    def is_open_after(*commands):
        for command in commands:
            project.bash(command, event="PostToolUse")
        return project.bash("git commit").decision is None

    assert not is_open_after("touch a.py", "./fmt")
    assert is_open_after("./lint")
    assert not is_open_after("touch a.py", "./fmt", "touch b.py", "./lint")
    assert is_open_after("touch a.py", "./fmt && ./lint")
    assert not is_open_after("touch a.py", "./fmt", "./fmt || true", "./lint")
    assert not is_open_after("true || (cd . && ./fmt)", "[ -d src ] || exit 0; ./fmt")


def test_an_option_that_a_subshell_sets_does_not_open_a_gate(project):
    project.entry("tools/gate", "tool: Bash\nmatch: git commit\nafter: '*.py'\nuntil: ./check\nmode: block")
    project.edit("a.py", event="PostToolUse")
    project.bash("(set -e); ./check; ls", event="PostToolUse")
    assert project.bash("git commit").decision == "deny"
    project.bash("set -e; ./check; ls", event="PostToolUse")
    assert project.bash("git commit").decision is None
