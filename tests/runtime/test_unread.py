"""`mode: block, once` refuses until the agent can have read the entry."""

import json
import time

import pytest

from tests.project import JIT


@pytest.fixture(autouse=True)
def rule(project):
    project.entry("tools/read-first", "tool: Edit|Write\nglobs: src/\nmode: block, once")


def write(project, name, text="x", **fields):
    given = {"file_path": project.root / "src" / name, "content": text}
    return project.call("Write", given, **{"tool_use_id": name} | fields).decision


def test_every_call_of_the_reply_is_refused_and_a_retry_passes_at_once(project):
    assert [write(project, name) for name in "abc"] == ["deny"] * 3
    assert write(project, "b", "as the entry asked", tool_use_id="retry") is None
    assert write(project, "d") is None


def test_another_edit_to_the_same_file_is_no_retry(project):
    def edit(old):
        return project.call("Edit", {"file_path": project.root / "src/a", "old_string": old, "new_string": "x"})

    assert [edit(old).decision for old in ("one", "two", "one")] == ["deny", "deny", None]


@pytest.mark.parametrize("sign", ["prompt", "final reply", "turn id", "pause"])
def test_any_call_passes_once_the_agent_has_had_its_turn(project, sign):
    assert write(project, "a", prompt_id="1") == "deny"
    if sign == "prompt":
        project.prompt("go on")
    elif sign == "final reply":
        project.stop()
    elif sign == "pause":
        time.sleep(2.1)
    assert write(project, "b", prompt_id="2" if sign == "turn id" else "1") is None


def test_a_twin_is_no_retry(project):
    plugin = f"{JIT} hook --via=plugin"
    assert [write(project, name, via=via) for name in "ab" for via in (None, plugin)] == ["deny"] * 4
    assert [write(project, "a", tool_use_id="retry", via=via) for via in (plugin, None)] == [None, None]


def claude_rows(reply, ids):
    for id in ids:  # while a reply streams in, a result can come before the next call
        yield {"type": "assistant", "message": {"id": reply, "content": [{"type": "tool_use", "id": id}]}}
        yield {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": id}]}}


def codex_rows(reply, ids):
    for kind in ("function_call", "function_call_output"):
        yield from ({"type": "response_item", "payload": {"type": kind, "call_id": id}} for id in ids)


@pytest.mark.parametrize(
    ("rows", "file", "fields"),
    [
        (claude_rows, "log.jsonl", {}),
        (claude_rows, "log/subagents/agent-a1.jsonl", {"agent_id": "a1"}),
        (codex_rows, "log.jsonl", {"turn_id": "t"}),
    ],
    ids=["claude", "claude subagent", "codex"],
)
def test_the_transcript_tells_replies_apart_whatever_the_pause(project, rows, file, fields):
    project.write(file, "\n".join(map(json.dumps, [*rows("first", "ab"), *rows("second", "c")])))
    fields = fields | {"transcript_path": project.root / "log.jsonl"}
    assert write(project, "a", **fields) == "deny"
    time.sleep(2.1)
    assert [write(project, name, **fields) for name in "bc"] == ["deny", None]
