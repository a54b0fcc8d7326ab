import os
import shutil
import time

import pytest

from jit_context.version import VERSION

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


@pytest.mark.parametrize("noticed_by", ["the agent's edit", "session start", "a hit on it"])
def test_an_edit_deep_in_a_large_layer_is_noticed(project, noticed_by):
    crowd(project, "vocabulary")
    file = project.entry("vocabulary/10-auto/zebra", "keywords: old")
    project.start()
    if noticed_by == "the agent's edit":
        project.edit(file)
    project.entry("vocabulary/10-auto/zebra", "keywords: fresh", "NEW TEXT")
    if noticed_by == "session start":
        project.start()
    assert "NEW TEXT" in project.prompt("old fresh" if noticed_by == "a hit on it" else "fresh").context


def test_a_long_build_finishes_in_the_background_and_rules_do_not_wait_for_it(project):
    crowd(project, "vocabulary", 5100)
    project.entry("tools/rule", BLOCK.format("make"))
    first = project.bash("make")
    assert first.decision == "deny" and "being indexed" in first.message
    assert any(project.prompt("k5099").context or time.sleep(0.1) for _ in range(600))
