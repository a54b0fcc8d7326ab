"""A helper's replies, held against a fresh process's. The commands are never run."""

import json
import os
import random
import shutil
import socket
import subprocess
import sys

import pytest

from jit_context.install.commands import direct_command
from jit_context.model import limits
from jit_context.sources.draft import render
from tests.fake_jev import FakeJev
from tests.hook.warm.test_fall_back import fail_after_saving
from tests.project import JIT, REPOSITORY, Reply
from tests.warm import status, wait_until

CASES = REPOSITORY / "tests/cases"
WORDS = ("billing", "deploy", "schema", "invoice", "rollback", "café")


def both_ways(project, event, cold_first=False, **fields):
    """Each way has a session of its own, and either may be the one that finds an index stale."""

    def warm():
        return project.warmly(lambda: project.hook(event, session_id="warm", **fields))

    def cold():
        return project.hook(event, via=direct_command(), session_id="cold", **fields)

    first, second = (cold(), warm()) if cold_first else (warm(), cold())
    assert first.raw == second.raw, (event, fields)
    return first


def bash(command):
    return {"tool_name": "Bash", "tool_input": {"command": command}}


@pytest.mark.parametrize("step", [24, pytest.param(1, marks=pytest.mark.soak)])
def test_the_shell_cases(project, step):
    project.tree.joinpath("tools/00-manual/no-force.md").unlink()
    project.warm_up()
    lines = [line for name in ("commands", "more-commands") for line in (CASES / f"{name}.jsonl").open("rb")]
    for case in map(json.loads, lines[::step]):
        rule = case["rule"]
        is_named = isinstance(rule, str)
        text = (CASES / f"rules/{rule}.md").read_text() if is_named else render({"tool": "Bash", **rule}, "No.")
        project.write(".claude/jit-context/tools/00-manual/rule.md", text)
        reply = both_ways(project, "PreToolUse", **bash(case["command"]))
        assert (reply.decision == "deny") == (case["expect"] == "block"), case


def edit_an_entry(project, chance):
    word = chance.choice(WORDS)
    name, frontmatter = chance.choice(
        [
            (f"vocabulary/{word}", f"keywords: {word}\nmode: {chance.choice(['once', 'repeat'])}"),
            (f"paths/{word}", f"globs: src/{word}/**"),
            (f"tools/{word}", f"tool: Bash\nmatch: make {word}\nmode: {chance.choice(['block', 'block, once'])}"),
            (f"tools/{word}", f"tool: Bash\nmatch: ~^make +{word}$\nmode: block"),
            (f"tools/{word}", "tool: Bash\nmatch: ~[broken\nmode: block"),
            (f"replies/{word}", f"match: {word}"),
        ]
    )
    file = project.entry(name, frontmatter, f"It's {word}, \\n $HOME `{chance.random()}`")
    if chance.random() < 0.2:
        file.unlink()


def make_event(project, chance):
    word = chance.choice(WORDS)
    read = {"tool_name": "Read", "tool_input": {"file_path": f"{project.root}/src/{word}/a.py"}}
    events = [
        ("UserPromptSubmit", {"prompt": f"Look at the {word}"}),
        ("PreToolUse", bash(f"cd src && make {word}")),
        ("PreToolUse", read),
        ("PreToolUse", read | {"agent_id": "child"}),
        ("Stop", {"last_assistant_message": f"I did the {word}"}),
        ("SessionStart", {"source": "compact"}),
    ]
    return chance.choices(events, weights=[4, 6, 3, 1, 2, 1])[0]


@pytest.mark.parametrize("events", [50, pytest.param(300, marks=pytest.mark.soak)])
def test_a_stream_of_events_with_edits_between_them(project, events):
    chance = random.Random(19)
    for _ in range(12):
        edit_an_entry(project, chance)
    project.warm_up()
    replies = []
    for _ in range(events):
        if chance.random() < 0.3:
            edit_an_entry(project, chance)
        event, fields = make_event(project, chance)
        replies.append(both_ways(project, event, cold_first=chance.random() < 0.3, **fields))
    assert {reply.decision for reply in replies} == {None, "deny", "block"}
    assert any(reply.context for reply in replies)


@pytest.mark.parametrize("data", [b"", b"\n\n", b"[1]", b"\xff{", b'{\n"prompt":\n"billing %s \\\\"\n}\n\n'])
def test_odd_payloads(project, data):
    project.warm_up()
    assert project.warmly(lambda: project.send(data)).raw == project.send(data, direct_command()).raw


def test_a_payload_and_a_reply_that_are_larger_than_a_pipe_holds(project):
    project.entry("tools/long", "tool: Bash\nmatch: make all\nmode: block", "It's 'so' — long. " * 1500)
    project.warm_up()
    reply = both_ways(project, "PreToolUse", padding="é" * 200_000, **bash("make all"))
    assert reply.decision == "deny"


def test_a_payload_past_the_limit(project):
    project.warm_up()
    reply = project.warmly(lambda: project.send(b"x" * (limits.PAYLOAD.most + 1)))
    assert limits.PAYLOAD.notice() in reply.message


@pytest.mark.parametrize("shell", ["dash", "bash", "bash --posix", "zsh", "busybox sh"])
def test_each_call_has_its_own_environment_and_folder(project, shell, tmp_path):
    if not shutil.which(shell.split()[0]):
        pytest.skip(f"there is no {shell}")
    elsewhere = tmp_path / "it's\n$else where"
    elsewhere.mkdir()

    def run(payload, cwd=project.root, **variables):
        words = [*shell.split(), "-c", project.command]
        data = json.dumps(payload).encode()
        return Reply(subprocess.run(words, input=data, capture_output=True, cwd=cwd, env=os.environ | variables))

    project.warm_up()
    for _ in range(2):
        assert "delivered billing.md" in project.warmly(lambda: run({"prompt": "billing"})).message
        quiet = project.warmly(lambda: run({"prompt": "billing"}, JIT_SHOW_PICKS="0", ODD="'\n\"$("))
        assert (quiet.message, "BILLING" in quiet.context) == ("", True)
        push = bash("git push --force")
        assert project.warmly(lambda push=push: run(push, elsewhere)).decision is None
        started_here = {"CLAUDE_PROJECT_DIR": str(project.root)}
        assert project.warmly(lambda push=push, given=started_here: run(push, elsewhere, **given)).decision == "deny"

    assert project.warmly(lambda: run(push | {"padding": "x" * 100_000})).decision == "deny"
    (project.folder / "0.busy").touch()
    assert run(push).decision == "deny"
    (project.folder / "0.busy").unlink()
    assert project.when_free()[1] == 10
    for padding in ("", "x" * 100_000):  # which the helper sees for itself, and which the shell sends
        project.warm_up()
        fail_after_saving(project)
        assert run(push | {"padding": padding}).decision == "deny"
        wait_until(lambda: not status())


@pytest.mark.parametrize("padding", [0, 1_000_000])
@pytest.mark.parametrize("kind", ["socket", "file"])
def test_a_host_may_give_its_payload_in_other_ways_than_a_pipe(project, tmp_path, kind, padding):
    project.warm_up()
    data = json.dumps(project.payload("PreToolUse", padding="x" * padding, **bash("git push --force"))).encode()
    words = ["/bin/sh", "-c", project.command]

    def through_a_file():
        (tmp_path / "payload").write_bytes(data)
        with open(tmp_path / "payload") as file:
            return subprocess.run(words, stdin=file, capture_output=True).stdout

    def through_a_socket():
        ours, theirs = socket.socketpair()
        with ours, subprocess.Popen(words, stdin=theirs, stdout=subprocess.PIPE) as call:
            theirs.close()
            ours.sendall(data)
            ours.shutdown(socket.SHUT_WR)
            assert ours.recv(1) == b""  # and not an error, as for a socket that was closed unread
            return call.stdout.read()

    assert b"deny" in project.warmly(through_a_socket if kind == "socket" else through_a_file)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, the shell sends the payload")
@pytest.mark.parametrize("wrapping", ["{}", "({}); true"], ids=["in the shell", "in a subshell"])
def test_a_payload_that_is_complete_is_read_where_it_lies(project, wrapping):
    project.warm_up()
    data = json.dumps(project.payload("PreToolUse", **bash("git push --force"))).encode()
    reader, writer = os.pipe()
    os.write(writer, data)
    os.close(writer)
    with open(reader, "rb") as stdin:
        words = ["/bin/sh", "-c", wrapping.format(project.command)]
        assert b"deny" in project.warmly(lambda: subprocess.run(words, stdin=stdin, capture_output=True)).stdout
        assert stdin.read() == data


def test_a_slow_pattern_is_stopped_each_time(project):
    project.entry("tools/slow", "tool: Bash\nmatch: ~^echo (a|aa)+$\nmode: block")
    project.warm_up()
    for _ in range(2):
        assert both_ways(project, "PreToolUse", **bash(f"echo {'a' * 60}b")).decision == "deny"
        assert both_ways(project, "PreToolUse", **bash("echo ab")).decision is None


def test_a_warm_hook_and_a_cold_one_know_each_other_as_twins(project):
    project.entry("vocabulary/billing", "keywords: billing\nmode: repeat")
    project.warm_up()
    data = json.dumps(project.payload("UserPromptSubmit", prompt="billing")).encode() + b"\n"
    assert "BILLING" in project.warmly(lambda: project.send(data)).context
    assert project.send(data, f"{JIT} hook --via=plugin").context == ""


def test_jev_is_asked_with_the_settings_of_the_moment(project):
    project.entry("tools/asks", "tool: Bash\nmatch: make\nconfirm: Is it risky?\nmode: block")
    project.warm_up()
    with FakeJev() as jev:
        jev.switch_on(project)
        jev.scores = {"risky": 0.99}
        assert project.warmly(lambda: project.bash("make a")).decision == "deny"
        assert project.warmly(lambda: project.bash("make b", env={"JIT_JEV_MODE": "off"})).decision is None
        assert project.warmly(lambda: project.bash("make c")).decision == "deny"
