"""An edit in place to a rule that no call watches."""

import time

import pytest

from jit_context.index import places
from jit_context.index.stamp import Stamp
from jit_context.runtime.session_file import SessionFile
from tests.project import Project

BLOCK = "tool: Bash\nmatch: {}\nmode: block"


def fill(project, layer, count):
    for number in range(count):
        project.entry(f"{layer}/r{number:03}", BLOCK.format(f"x{number}y") if "tools" in layer else "match: TODO")


@pytest.mark.parametrize(("layer", "count"), [("50-team", 55), ("50-team", 150), ("50-team", 250), ("00-manual", 250)])
def test_a_changed_rule_is_in_force_after_the_next_prompt(project, layer, count):
    fill(project, f"tools/{layer}", count)
    project.start()
    project.prompt("hello")
    assert project.bash("deploy").decision is None
    project.entry(f"tools/{layer}/r{count - 1:03}", BLOCK.format("deploy"))
    prompt, call = project.prompt("go on"), project.bash("deploy")
    assert call.decision == "deny"
    assert "changed during this session" in prompt.message + call.message


def test_so_is_a_changed_entry_on_replies(project):
    fill(project, "replies/50-team", 55)
    project.start()
    project.entry("replies/50-team/r054", "match: good enough")
    assert "r054.md changed" in project.prompt("go on").message
    assert project.stop("It is good enough.").decision == "block"


def test_so_is_a_rule_of_a_tree_that_the_prompt_did_not_reach(project):
    project.git("init", "-q")
    nested = Project(project.root / "api")
    fill(nested, "tools/50-team", 55)
    assert project.bash("deploy", cwd=nested.root).decision is None
    nested.entry("tools/50-team/r054", BLOCK.format("deploy"))
    project.prompt("go on")
    assert project.bash("deploy", cwd=nested.root).decision == "deny"


def test_calls_watch_few_of_many_rules_and_the_rest_are_swept_behind_the_prompt(project):
    fill(project, "tools/00-manual", 400)
    project.start()
    stamp = places.files_in_tree(str(project.root), "tools")[1]
    assert Stamp(stamp)._watched_count < 160 < Stamp(stamp).whole_count
    project.prompt("hello")

    def is_due():
        return SessionFile(project.session, "").session.is_sweep_due(str(project.root))

    assert any(not is_due() or time.sleep(0.05) for _ in range(200))
