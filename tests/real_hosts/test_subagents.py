import pytest

from tests.real_hosts.drivers import call

pytestmark = pytest.mark.host

MARKS = ("ROUND-ONCE", "SOURCE-NOTE", "HOUSE-STYLE")


def wait_for(*files):
    condition = " && ".join(f"[ -e {file} ]" for file in files)
    return f"timeout 60 sh -c 'until {condition}; do sleep 0.1; done'"


def first_counts(run, lane):
    first_request = next(request["text"] for request in run.seen if request["lane"] == lane)
    return [first_request.count(mark) for mark in MARKS]


def start_named(task):
    """Codex's other tool for it. Its subagent gets no prompt, and here none of the parent's conversation."""
    name = task.split()[0].lower().replace("-", "_")
    return call("spawn_agent", task_name=name, message=task, fork_turns="none") | {"namespace": "collaboration"}


@pytest.mark.parametrize(("name", "is_named"), [("claude", False), ("codex", False), ("codex", True)])
def test_two_subagents_at_once_each_start_with_what_their_task_calls_for(project, request, name, is_named):
    host = request.getfixturevalue(name)
    project.entry("vocabulary/house", "always: true", "HOUSE-STYLE")
    host.init()
    tasks = ("TASK-A fix the billing total", "TASK-B tidy src/app.py")
    starts = [start_named(task) if is_named else host.delegate(task)[0] for task in tasks]
    lanes = {  # each subagent waits for the other, so both are surely running
        "": [*starts, host.shell(wait_for("a-done", "b-done") + "; sleep 1")],
        "TASK-A": [host.shell(f"touch a; {wait_for('b')} && touch a-done")],
        "TASK-B": [host.read("src/app.py"), host.shell(f"touch b; {wait_for('a')} && touch b-done")],
    }
    options = ["--enable", "multi_agent_v2"] if is_named else []
    run = host.ask("go", lanes, *options)
    assert (project.root / "a-done").exists() and (project.root / "b-done").exists()
    assert [first_counts(run, lane) for lane in ("TASK-A", "TASK-B")] == [[1, 0, 1], [0, 1, 1]]
    assert run.counts(*MARKS, lane="TASK-B") == [0, 1, 1]
    assert run.counts(*MARKS) == [0, 0, 1]
