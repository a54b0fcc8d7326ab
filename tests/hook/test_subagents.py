"""A subagent gets what its task calls for, in its first request."""

import json

import pytest

from jit_context.install.commands import direct_command
from tests.project import JIT


@pytest.fixture
def shop(project):
    project.entry("vocabulary/billing", "keywords: billing\nglobs: billing/", "ROUND-ONCE")
    project.entry("vocabulary/house", "always: true\nkeywords: total", "HOUSE-STYLE")
    project.entry("paths/workers", "globs: src/workers/", "WORKER-NOTE")
    project.write("src/workers/mail.py")
    return project


def delegate(project, task, **fields):
    return project.call("Agent", {"description": "Look", "prompt": task, "subagent_type": "Explore"}, **fields)


def test_each_task_gets_its_own_entries_and_the_parent_none(shop):
    assert "ROUND-ONCE" in shop.prompt("billing").context
    first, second = delegate(shop, "fix the billing total"), delegate(shop, "look at `src/workers/mail.py:12`.")
    assert first.input["prompt"].startswith("fix the billing total\n\n")
    assert first.input | {"prompt": ""} == {"description": "Look", "prompt": "", "subagent_type": "Explore"}
    marks = ("ROUND-ONCE", "WORKER-NOTE", "HOUSE-STYLE")
    assert [[reply.input["prompt"].count(mark) for mark in marks] for reply in (first, second)] == [
        [1, 0, 0],
        [0, 1, 0],
    ]
    assert (first.decision, first.context) == (None, "")
    assert "WORKER-NOTE" in shop.read("src/workers/mail.py").context
    assert "HOUSE-STYLE" in shop.hook("SubagentStart", agent_id="one").context


def test_a_task_can_call_for_an_entry_by_its_description(shop):
    shop.entry("vocabulary/refunds", "description: Issuing refunds and chargebacks through the payment gateway")
    assert "REFUNDS" in delegate(shop, "issue refunds and chargebacks through the payment gateway").input["prompt"]


def test_a_task_that_calls_for_nothing_is_left_alone(shop):
    assert delegate(shop, "say hello and/or see https://example.com/src/workers/a.py").raw == {}


@pytest.mark.parametrize(("mode", "decision", "is_briefed"), [("block", "deny", False), ("ask", "ask", True)])
def test_rules_on_the_call_still_decide(shop, mode, decision, is_briefed):
    shop.entry("tools/no-agents", f"tool: Agent\nmatch: billing\nmode: {mode}")
    reply = delegate(shop, "fix billing")
    assert (reply.decision, bool(reply.input)) == (decision, is_briefed)


def test_what_came_with_a_task_does_not_come_again_to_that_subagent(shop):
    for agent, task in (("one", "fix billing"), ("two", "see src/workers/")):
        record = {"type": "user", "message": {"content": delegate(shop, task).input["prompt"]}}
        shop.write(f"talk/subagents/agent-{agent}.jsonl", json.dumps(record) + "\n")
    transcript = shop.root / "talk.jsonl"
    assert not shop.read("billing/a.py", agent_id="one", transcript_path=transcript).context
    assert "ROUND-ONCE" in shop.read("billing/a.py", agent_id="two", transcript_path=transcript).context


def test_two_registrations_give_the_same_task_and_log_it_once(shop):
    replies = [delegate(shop, "fix billing", via=via) for via in (direct_command(), f"{JIT} hook --via=plugin")]
    assert replies[0].input == replies[1].input is not None
    assert len(shop.log("prompt")) == 1


def test_a_task_that_arrives_as_a_prompt_is_not_added_to_the_call(shop):
    assert shop.call("spawn_agent", {"message": "fix billing"}, turn_id="1").raw == {}
    context = shop.prompt("fix billing in src/workers/mail.py", agent_id="one", turn_id="2").context
    assert "ROUND-ONCE" in context and "WORKER-NOTE" in context


def test_a_named_subagent_gets_its_tasks_entries_with_its_start(shop):
    tasks = {"one": "fix billing", "two": "read src/workers/mail.py"}
    for name, task in tasks.items():
        assert shop.call("collaborationspawn_agent", {"task_name": name, "message": task}, turn_id="1").raw == {}
    counts = []
    for name in reversed(tasks):
        transcript = shop.write(f"{name}.jsonl", json.dumps({"payload": {"agent_path": f"/root/{name}"}}))
        context = shop.hook("SubagentStart", agent_id=name, turn_id="2", transcript_path=transcript).context
        counts.append([context.count(mark) for mark in ("ROUND-ONCE", "WORKER-NOTE", "HOUSE-STYLE")])
    assert counts == [[0, 1, 1], [1, 0, 1]]
