import os
import shutil
import time

import pytest

from jit_context.version import VERSION
from tests.project import Project

BLOCK = "tool: Bash\nmatch: {}\nmode: block"


def crowd(project, dimension, count=80):
    """More files than every call watches."""
    for number in range(count):
        project.entry(
            f"{dimension}/10-auto/a{number}",
            BLOCK.format(f"x{number}") if dimension == "tools" else f"keywords: k{number}",
        )


def test_the_same_entries_give_the_same_sorted_bytes(project, tmp_path):
    crowd(project, "vocabulary", 20)
    project.entry("vocabulary/odd\tname", 'title: "a\\tb\\nc"\nkeywords: odd')
    project.jit("rebuild")
    shutil.copytree(project.root, tmp_path / "copy")
    project.jit("rebuild", "--base", tmp_path / "copy")
    first, second = (
        (root / ".claude/jit-context/vocabulary/00-index.tsv").read_bytes()
        for root in (project.root, tmp_path / "copy")
    )
    assert first == second and first.splitlines() == sorted(first.splitlines())
    assert {line.count(b"\t") for line in first.splitlines() if line.startswith(b"entry")} == {2}
    assert "ODD\tNAME" in project.prompt("odd").context


@pytest.mark.parametrize(
    "damage",
    [
        lambda index: index.unlink(),
        lambda index: index.write_bytes(b""),
        lambda index: index.write_bytes(index.read_bytes()[:-40]),
        lambda index: index.write_bytes(index.read_bytes().replace(b"block", b"bl\xffck")),
        lambda index: index.write_bytes(index.read_bytes().replace(f"\t{VERSION}\n".encode(), b"\t0\n", 1)),
        lambda index: (index.unlink(), index.mkdir()),
        lambda index: (index.unlink(), os.mkfifo(index)),
    ],
    ids=["missing", "empty", "cut off", "garbled", "older", "a folder", "a pipe"],
)
def test_a_damaged_index_is_rebuilt_by_the_hook_that_finds_it(project, damage):
    project.entry("tools/rule", BLOCK.format("make"))
    project.jit("rebuild")
    damage(project.tree / "tools/00-index.tsv")
    assert project.bash("make").decision == "deny"


def test_a_new_or_edited_manual_rule_counts_from_the_next_call(project):
    crowd(project, "tools")
    project.start()
    rule = project.entry("tools/rule", BLOCK.format("aaaa"))
    assert project.bash("aaaa").decision == "deny"
    before = rule.stat()
    project.entry("tools/rule", BLOCK.format("bbbb"))
    os.utime(rule, ns=(before.st_atime_ns, before.st_mtime_ns))
    changed = project.bash("bbbb")
    assert changed.decision == "deny" and "rule.md changed during this session" in changed.message
    rule.unlink()
    assert "rule.md no longer refuses" in project.prompt("hi").message + project.bash("bbbb").message
    shutil.rmtree(project.tree)
    assert "a0.md" in project.bash("x0").message


@pytest.mark.parametrize("layer", ["00-manual", "10-auto"])
def test_an_edit_to_any_entry_counts_from_the_next_prompt(project, layer):
    crowd(project, "vocabulary", 105)
    project.entry(f"vocabulary/{layer}/zebra", "keywords: old")
    project.start()
    project.prompt("hello")
    project.entry(f"vocabulary/{layer}/zebra", "keywords: old, quagga", "NEW TEXT")
    assert "NEW TEXT" in project.prompt("quagga").context


def test_an_edit_to_a_rule_of_any_layer_counts_from_the_next_call(project):
    crowd(project, "tools", 250)
    project.start()
    project.entry("tools/10-auto/a99", BLOCK.format("deploy"))
    assert project.bash("deploy").decision == "deny"


def fill(project, layer, count):
    for number in range(count):
        project.entry(f"{layer}/r{number:04}", BLOCK.format(f"x{number}y") if "tools" in layer else "match: TODO")


@pytest.mark.parametrize(("layer", "count"), [("50-team", 250), ("00-manual", 1010)])
def test_a_changed_rule_is_in_force_after_the_next_prompt(project, layer, count):
    fill(project, f"tools/{layer}", count)
    project.start()
    project.prompt("hello")
    assert project.bash("deploy").decision is None
    project.entry(f"tools/{layer}/r{count - 1:04}", BLOCK.format("deploy"))
    prompt, call = project.prompt("go on"), project.bash("deploy")
    assert call.decision == "deny"
    assert "changed during this session" in prompt.message + call.message


def test_so_is_a_changed_entry_on_replies(project):
    fill(project, "replies/50-team", 55)
    project.start()
    project.entry("replies/50-team/r0054", "match: good enough")
    assert "r0054.md changed" in project.prompt("go on").message
    assert project.stop("It is good enough.").decision == "block"


def test_so_is_a_rule_of_a_tree_that_the_prompt_did_not_reach(project):
    project.git("init", "-q")
    nested = Project(project.root / "api")
    fill(nested, "tools/50-team", 55)
    assert project.bash("deploy", cwd=nested.root).decision is None
    nested.entry("tools/50-team/r0054", BLOCK.format("deploy"))
    project.prompt("go on")
    assert project.bash("deploy", cwd=nested.root).decision == "deny"


def test_a_long_build_finishes_in_the_background_and_rules_do_not_wait_for_it(project):
    crowd(project, "vocabulary", 5100)
    project.entry("tools/rule", BLOCK.format("make"))
    first = project.bash("make")
    assert first.decision == "deny" and "being indexed" in first.message
    assert any(project.prompt("k5099").context or time.sleep(0.1) for _ in range(600))
