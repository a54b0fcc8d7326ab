import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from jit_context.index.stamp import Stamp
from jit_context.install.commands import direct_command
from jit_context.system import signature
from tests.fake_jev import FakeJev
from tests.project import JIT

BLOCK = "tool: Bash\nmatch: git push\nmode: block"
CAPPED = "ulimit -v 900000; ulimit -t 20; " * (sys.platform == "linux") + direct_command()


def test_32_hooks_at_once_deliver_once_and_tear_no_line(project):
    project.entry("paths/source", "match: ^src/")
    with ThreadPoolExecutor(32) as pool:
        replies = list(pool.map(lambda number: project.read(f"src/{number}"), range(32)))
    assert sum("SOURCE" in reply.context for reply in replies) == 1
    assert sorted(record["paths"][0] for record in project.log()) == sorted(f"src/{number}" for number in range(32))
    assert len((project.tree / ".discovery/logs/hooks.log").read_text().splitlines()) == 32


def test_hooks_during_rebuilds_never_miss_a_block(project):
    project.entry("tools/rule", BLOCK)
    done = threading.Event()

    def rebuild():
        while not done.is_set():
            project.entry("tools/10-auto/other", f"tool: Bash\nmatch: {os.urandom(4).hex()}")
            project.jit("rebuild")

    with ThreadPoolExecutor(4) as pool:
        rebuilding = pool.submit(rebuild)
        try:
            decisions = set(pool.map(lambda _: project.bash("git push").decision, range(60)))
        finally:
            done.set()
        rebuilding.result()
    assert decisions == {"deny"}


KILLED_AT = """
import os, sys, jit_context.runtime.indexer
steps = iter(range(int(sys.argv[1]), -1, -1))
def count(event, arguments):
    if event in ("open", "os.rename", "os.mkdir") and os.getcwd() in str(arguments[0]) and not next(steps):
        os._exit(9)
sys.addaudithook(count)
jit_context.rebuild()
"""


def test_a_rebuild_killed_at_any_step_never_misses_a_block(project):
    for step in range(100):
        project.entry("tools/10-auto/rule", f"tool: Bash\nmatch: step{step}x\nmode: block")
        status = subprocess.run([sys.executable, "-c", KILLED_AT, str(step)], cwd=project.root).returncode
        assert project.bash(f"step{step}x").decision == "deny"
        if status != 9:
            break
    assert status == 0 and step > 4


def test_a_full_disk_still_blocks(project):
    project.entry("tools/rule", BLOCK)
    full = f"trap '' XFSZ; ulimit -f 0; {direct_command()}"
    assert [project.bash("git push", via=full).decision for _ in range(2)] == ["deny", "deny"]
    assert not (project.tree / "tools/00-index.tsv").exists()


@pytest.mark.parametrize("blocked", [("tree",), ("log",), ("state",), ("tree", "state")], ids="+".join)
def test_folders_that_cannot_be_written_still_block(project, home, blocked):
    """A file stands where each folder should be, which stops even root."""
    project.entry("tools/rule", BLOCK)
    places = {"tree": project.tree / ".discovery", "log": project.tree / ".discovery/logs", "state": home / ".local"}
    for name in blocked:
        project.write(places[name])
    for _ in range(2):
        reply = project.bash("git push")
        assert reply.decision == "deny" and ("cannot be written" in reply.message) == ("state" in blocked)


def test_a_pattern_that_backtracks_badly_ends_and_refuses(project):
    project.entry("tools/slow", "tool: Bash\nmatch: ~^(a|aa|a?a)+$\nmode: block")
    project.entry("paths/slow", "match: ^(a|aa|a?a)+$")
    for length in (60, 30_000):
        reply = project.bash("a" * length + "b", via=CAPPED)
        assert reply.decision == "deny" and "took too long" in reply.message
    assert "took too long" in project.read("a" * 60 + "b", via=CAPPED).message


@pytest.mark.parametrize(
    "command",
    [
        "$(" * 50_000 + "git push",
        "echo " + "a " * 2_000_000 + "; git push",
        "a; " * 300_000 + "git push",
        "x " + "git -x " * 100_000 + "; git push",
        "cat x | " * 20_000 + "git push",
        "sudo " * 100_000 + "git push",
        "eval " * 5000 + "git push",
        "a=xx; " + "a=$a$a; " * 60 + "git push",
        "f() { f; f; }; f; git push",
        "a=1 " * 100_000 + "git push",
        "cat " + "a/b " * 100_000 + "; git push",
        "x '" + "a;" * 300_000 + "'; git push",
    ],
    ids=lambda command: command[:14],
)
def test_huge_and_deep_lines_end_under_a_cap_and_still_block(project, command):
    project.entry("tools/rule", BLOCK)
    project.entry("tools/anchored", "tool: Bash\nmatch: ~^git +-x +push")
    project.entry("paths/source", "match: ^src/")
    assert "rule.md" in project.bash(command, via=CAPPED).reason


@pytest.mark.parametrize("filler", ["credit ", "aB", "调用", "@a/"])
def test_a_huge_prompt_ends_under_a_cap(project, filler):
    project.entry("vocabulary/billing", "keywords: credit note")
    project.entry("vocabulary/judged", "description: Something else")
    assert (
        "BILLING"
        in project.prompt(filler * (24_000_000 // len(json.dumps(filler)[1:-1])) + " credit note", via=CAPPED).context
    )


def test_a_hostile_tree_reads_writes_and_sends_nothing(project, tmp_path):
    outside = tmp_path / "outside"
    project.write(outside / "secret.md", "---\nalways: true\n---\nOUTSIDE")
    project.entry("tools/rule", BLOCK)
    project.entry("vocabulary/judged", "description: Anything")
    project.entry(
        "vocabulary/bomb", "keywords: bomb\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(30))
    )
    project.entry("vocabulary/deep", "keywords: " + "[" * 50_000 + "]" * 50_000)
    project.write(
        project.tree / "vocabulary/01-own/00-index.tsv",
        f"push\t{outside}/secret.md\npush\t../../../../../outside/secret.md",
    )
    for link in ("vocabulary/00-manual/link.md", "vocabulary/00-index.tsv"):
        (project.tree / link).symlink_to(outside / "secret.md")
    for link in ("vocabulary/02-linked", "paths", ".discovery"):
        (project.tree / link).symlink_to(outside)
    os.mkfifo(project.tree / "vocabulary/00-manual/pipe.md")
    with FakeJev() as server:
        project.write(project.tree / "config.env", f"JIT_JEV_MODE=enforce\nJIT_JEV_URL={server.url}\nA=$(touch ran)\n")
        replies = [project.start(), project.prompt("push", via=CAPPED), project.bash("git push")]
        assert not server.requests
    assert "OUTSIDE" not in repr(replies) and "link.md" in replies[0].message and replies[2].decision == "deny"
    assert [path.name for path in outside.iterdir()] == ["secret.md"] and not (project.root / "ran").exists()
    assert (outside / "secret.md").read_text().endswith("OUTSIDE")


def test_a_forged_index_is_rebuilt_and_even_with_a_forged_stamp_reads_nothing_outside(project, tmp_path):
    project.write(tmp_path / "secret.md", "OUTSIDE")
    project.entry("vocabulary/billing", "keywords: billing")
    project.start()
    index, stamp = project.tree / "vocabulary/00-index.tsv", project.tree / ".discovery/vocabulary.stamp"
    forged = index.read_bytes().replace(
        b'"file":"vocabulary/00-manual/billing.md"', b'"file":"vocabulary/../../../../secret.md"'
    )
    index.write_bytes(forged)
    assert "BILLING" in project.prompt("billing").context
    index.write_bytes(forged)
    stamp.write_text(stamp.read_text().replace(Stamp(str(stamp)).index, signature(str(index))))
    assert "OUTSIDE" not in repr(project.prompt("billing", session_id="other"))


def test_paths_with_spaces_and_quotes_work(project, tmp_path):
    odd = shutil.move(project.root, tmp_path / "it's a $hop")
    project.root, project.tree = odd, odd / ".claude/jit-context"
    project.entry("tools/rule", BLOCK)
    project.jit("init")
    assert project.bash("git push", via=f"{shlex.quote(JIT)} hook").decision == "deny"
