import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import jit_context
from jit_context.install import commands
from jit_context.runtime import log
from tests.project import JIT

PAYLOADS = sorted((Path(__file__).parents[1] / "payloads").glob("*.json"))


@pytest.fixture
def shop(project):
    project.entry("vocabulary/billing", "title: Billing rules\nkeywords: billing, checkout", "ROUND <b>once</b>\tonly")
    project.entry("paths/source", "match: ^src/")
    project.entry("tools/no-force", "tool: Bash\nmatch: git push\nforbid: --force")
    return project


def test_an_entry_arrives_verbatim_under_its_title_file_and_trigger(shop):
    reply = shop.prompt("fix billing")
    heading = "[jit-context] Billing rules (.claude/jit-context/vocabulary/00-manual/billing.md, fired on: billing)"
    assert reply.raw == {
        "systemMessage": "jit-context: delivered billing.md",
        "hookSpecificOutput": {
            "hookEventName": "UserPromptSubmit",
            "additionalContext": f"{heading}\nROUND <b>once</b>\tonly",
        },
    }
    assert shop.read("src/a", env={"JIT_SHOW_PICKS": "0"}).message == ""


def test_an_entry_comes_once_per_agent_until_it_is_forgotten_or_changes(shop):
    def arrives(**fields):
        return bool(shop.read("src/a.py", **fields).context)

    assert [arrives(), arrives(), arrives(agent_id="a"), arrives(agent_id="a")] == [True, False, True, False]
    shop.start("resume")
    shop.start("compact", agent_id="a")
    assert [arrives(), arrives(agent_id="a")] == [False, True]
    for source in ("compact", "clear"):
        shop.start(source)
        assert [arrives(), arrives()] == [True, False]
    shop.entry("paths/source", "match: ^src/\nmode: repeat")
    assert [arrives(), arrives()] == [True, True]


def test_always_entries_arrive_at_each_start(project):
    project.entry("vocabulary/house", "always: true")
    replies = [
        project.start(),
        project.prompt("hi"),
        project.hook("SubagentStart", agent_id="a"),
        project.start("compact"),
    ]
    assert ["HOUSE" in reply.context for reply in replies] == [True, False, True, True]


def test_text_that_the_host_wrote_uses_up_nothing(shop):
    assert shop.prompt("<task-notification>billing</task-notification>").raw == {}
    assert shop.prompt("billing").context


def test_what_does_not_fit_is_listed_and_comes_later(project):
    project.entry("vocabulary/00-aaa/early", "keywords: tax\ndescription: Early rules", "é" * 3000)
    project.entry("vocabulary/tax", "keywords: tax", "M" * 6000)
    project.entry("vocabulary/huge", "keywords: tax", "H" * 20_000)
    first, second, third, fourth = (project.prompt("tax").context for _ in range(4))
    assert "M" * 6000 in first and "early.md: Early rules" in first and "huge.md" in first and "é" not in first
    assert "H" * 2000 in second and "early.md: Early rules" in second
    assert "é" * 3000 in third and "huge.md" not in third and fourth == ""


def test_a_storm_of_hits_stays_within_the_limit_and_all_arrive_in_time(project):
    for number in range(300):
        project.entry(f"vocabulary/e{number}", "keywords: tax", f"<{number}>" + "x" * 150)
    contexts = [project.prompt("tax").context for _ in range(12)]
    assert re.search(r"and \d+ more$", contexts[0])
    assert sorted(map(int, re.findall(r"<(\d+)>", "".join(contexts)))) == list(range(300))


def test_a_reply_is_sent_back_once(project):
    project.entry("replies/no-guess", "match: should work")
    assert set(project.stop("It should work.").raw) == {"decision", "reason", "systemMessage"}
    assert project.stop("It should work.", again=True).raw == {}


def test_every_recorded_payload_is_answered(shop):
    fired = []
    for path in PAYLOADS:
        payload = json.loads(path.read_text().replace("/home/dev/shop", str(shop.root))) | {"session_id": path.stem}
        fired += [path.stem] * bool(shop.send(json.dumps(payload).encode()).context)
    assert {"claude-UserPromptSubmit", "claude-PreToolUse-Edit", "codex-PreToolUse-apply_patch"} <= set(fired)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", ""),
        (b'{"hook_event_name": "Novel"}', ""),
        (b'{"hook_event_name": "UserPromptSubmit", "prompt": "billing", "cwd": "/"}', ""),
        (b'{"prompt": "billing \\ud800 \xff", "session_id": "../../x"}', "delivered"),
        (b'{"prompt": "bill', "not a JSON object"),
        (b"[1]", "not a JSON object"),
        (b"[" * 100_000, "not a JSON object"),
        (b" " * 32_000_001, "limit of 32,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_input_ends_quietly_or_with_its_cause(shop, data, said):
    message = shop.send(data).message
    assert said in message and bool(said) == bool(message)


def test_a_call_that_is_too_large_to_check_is_put_to_the_user(shop):
    large = {"file_path": "a, b", "content": "x, " * 11_000_000}
    assert shop.call("Write", large).decision == "ask"
    result = shop.call("Write", large, "PostToolUse")
    assert result.decision is None and "limit of 32,000,000 bytes" in result.message


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["command", "file_path", "path", "pattern", "content"]), inner, max_size=3)
    ),
    max_leaves=4,
)


@settings(max_examples=200)
@given(
    event=st.sampled_from(["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart"]),
    tool=st.sampled_from(["Bash", "Read", "Edit", "Grep", "apply_patch", "WebFetch", "mcp__a__b", 1]),
    fields=st.dictionaries(st.sampled_from(["tool_input", "prompt", "tool_response", "agent_id", "turn_id"]), VALUES),
)
def test_any_shape_of_payload_gets_a_verdict(shop, event, tool, fields):
    assert shop.evaluate(event, tool_name=tool, **fields)["verdict"] in ("none", "remind")


def test_a_part_of_the_hook_does_only_its_third(shop):
    for part, expected in (
        ("prompt", (False, False)),
        ("path", (True, False)),
        ("tool", (False, True)),
        ("", (True, True)),
    ):
        reply = shop.bash("git push --force src/a", via=f"{JIT} hook {part}", session_id=f"s{part}")
        assert (bool(reply.context), bool(reply.decision)) == expected
    assert "takes prompt, path or tool" in shop.bash("ls", via=f"{JIT} hook --nonsense").message


def test_a_half_uninstalled_hook_says_so_and_lets_the_call_through(shop, tmp_path):
    package = shutil.copytree(Path(jit_context.__file__).parent, tmp_path / "site/jit_context")
    (package.parent / "pyproject.toml").touch()  # so that each file is looked at
    command = commands.direct_command(sys.executable, str(package / "hook/launch.py"))
    payload = json.dumps(shop.payload("PreToolUse", tool_name="Bash", tool_input={"command": "git push --force"}))
    for gone, said in (
        ("shell/scanner.py", "jit-context: "),
        ("engine/pipeline.py", "damaged"),
        ("hook/launch.py", "gone"),
    ):
        (package / gone).unlink()
        done = subprocess.run(["sh", "-c", command], input=payload, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        assert said in json.loads(done.stdout).pop("systemMessage") and "deny" not in done.stdout


def test_the_common_path_imports_only_our_modules_and_built_in_ones(shop, jev):
    shop.entry("tools/teardown", "tool: Bash\nmatch: ~^terraform[[:space:]]+destroy\nmode: block")
    shop.entry("paths/sql", "globs: '*.sql'")
    commands_ = ("ls", "git push --force", "terraform destroy", "cat a/b.sql")
    events = [shop.payload("PreToolUse", tool_name="Bash", tool_input={"command": command}) for command in commands_]
    events += [shop.payload("UserPromptSubmit", prompt="billing"), shop.payload("Stop"), shop.payload("SessionStart")]

    def imported(*arguments, event=None):
        python = [sys.executable, "-I", "-S", "-X", "importtime", *arguments]
        lines = subprocess.run(python, input=json.dumps(event), capture_output=True, text=True).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    for event in events:  # the first calls build the indexes, and compile the patterns
        imported(commands.LAUNCHER, event=event)
    loaded = set().union(*(imported(commands.LAUNCHER, event=event | {"session_id": "new"}) for event in events))
    others = {name for name in loaded if not name.startswith("jit_context")} - imported("-c", "import os")
    assert "gc" in others and others <= {
        "_json",
        "mmap",
        "_sre",
        "gc",
        "__future__",
        "binascii",
        "_blake2",
        "itertools",
    }
    assert not jev.requests


def test_logs_hold_paths_programs_and_triggers_and_nothing_private(shop):
    shop.write("src/a.py")
    shop.prompt("billing PRIVATE")
    shop.bash("TOKEN=PRIVATE curl https://example.com/PRIVATE -d PRIVATE/PRIVATE src/a.py")
    shop.call("WebFetch", {"url": "https://example.com/PRIVATE"})
    shop.stop("PRIVATE")
    shop.write("new\nline\x1b[31m")
    shop.read("new\nline\x1b[31m")
    folder = shop.tree / log.FOLDER
    people = (folder / "hooks.log").read_text().splitlines()
    assert "PRIVATE" not in (folder / "events.jsonl").read_text() + "".join(people)
    assert re.fullmatch(
        r"\[\d\d:\d\d:\d\d\.\d{3}\] pre-tool \(Bash\) \d+ms \| 00-manual/source.md\(\^src/\) \[shown:1\] << src/a.py",
        people[1],
    )
    assert people[4].endswith("| (none) << new\\nline\\x1b[31m") and len(people) == 5
    assert (folder / "events.jsonl").stat().st_mode & 0o777 == 0o600


def test_logs_rotate_and_old_sessions_are_pruned(shop, home):
    shop.prompt("billing")
    os.truncate(shop.tree / log.FOLDER / "events.jsonl", log.ROTATE_BYTES)
    (old,) = (home / ".local/state/jit-context/sessions").iterdir()
    os.utime(old, (0, 0))
    shop.start(session_id="new")
    shop.prompt("hi", session_id="new")
    assert (shop.tree / log.FOLDER / "events.jsonl.1").exists() and len(shop.log()) == 1 and not old.exists()
