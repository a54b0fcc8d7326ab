import json

import pytest

from benchmarks.corpus import everyday_events, write_tree
from jit_context.hosts.registry import read_event
from jit_context.index.tree import Tree
from jit_context.insight.snapshot import Snapshot
from jit_context.insight.trial import try_event
from jit_context.runtime import trees
from tests.history import SAMPLES, call, install_samples, prompt, write_session

FORCE = "tool: Bash\nmatch: git push --force\nmode: block"
RULES = {
    "vocabulary/billing": "keywords: billing",
    "vocabulary/staging": "keywords: staging",
    "vocabulary/host-text": "keywords: compact, conversation, notification, feedback, caveat, agents, context",
    "paths/totals": "match: ^src/Billing/Totals\nmode: repeat",
    "paths/written": "globs: src/**\non: write\nmode: repeat",
    "tools/force": FORCE,
    "tools/agent": "tool: Agent\nmatch: SUBTASK",
    "tools/no-remote": "tool: Bash\nfield: output\nmatch: No configured push destination",
    "replies/days": "match: 3 days|Looked",
}


def counts(result):
    return {row["entry"].rpartition("/")[2][:-3]: sum(row["outcomes"].values()) for row in result["entries"]}


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        # Billing comes again after compaction, and to a subagent only on Codex, where its task is a prompt.
        (
            "claude/main.jsonl",
            {"billing": 2, "staging": 1, "totals": 4, "written": 1, "force": 1, "agent": 1, "no-remote": 1, "days": 1},
        ),
        ("claude/worktree.jsonl", {"totals": 1}),
        ("claude/subfolder.jsonl", {"totals": 1}),
        ("claude/refused.jsonl", {"force": 1, "days": 1}),
        ("codex/plain", {"billing": 2, "totals": 2, "written": 2, "force": 1, "agent": 1, "no-remote": 1, "days": 1}),
        ("codex/scripted", {"billing": 1, "totals": 1, "written": 1, "force": 1, "agent": 1, "no-remote": 1}),
        ("codex/refused.jsonl", {"force": 1, "days": 1}),
    ],
)
def test_entries_fire_on_a_real_transcript_as_they_would_have_in_the_hook(project, sample, expected):
    for name, frontmatter in RULES.items():
        project.entry(name, frontmatter)
    result = project.json("replay", SAMPLES / sample)
    assert counts(result) == expected
    assert result["sessions"] == 1
    assert not any(result["skipped"].values())


@pytest.mark.parametrize(
    ("sample", "times"), [("claude/main.jsonl", 3), ("codex/refused.jsonl", 2), ("codex/plain", 2)]
)
def test_always_entries_come_to_each_subagent_and_after_compaction(project, sample, times):
    project.entry("vocabulary/house", "always: true")
    assert counts(project.json("replay", SAMPLES / sample)) == {"house": times}


@pytest.mark.parametrize("sample", ["claude/main.jsonl", "codex/plain", "codex/scripted"])
@pytest.mark.parametrize(("edited", "expected"), [("src/**", {"push": 1}), ("docs/**", {})])
def test_past_edits_wake_after_rules(project, sample, edited, expected):
    project.entry("tools/push", f"tool: Bash\nmatch: git push\nafter: {edited}\nmode: block")
    assert counts(project.json("replay", SAMPLES / sample)) == expected


@pytest.mark.parametrize("moved", [False, True])
def test_the_projects_sessions_are_found_where_the_hosts_keep_them(project, home, moved):
    project.entry("tools/force", FORCE)
    claude, codex = (home / "a", home / "b") if moved else (home / ".claude", home / ".codex")
    install_samples(project, claude, codex)
    env = {"CLAUDE_CONFIG_DIR": str(claude), "CODEX_HOME": str(codex)} if moved else {}
    result = json.loads(project.jit("replay", "--json", env=env))
    assert (result["transcripts"], result["sessions"], counts(result)) == (11, 8, {"force": 5})


def test_what_a_fork_copied_counts_once(project):
    project.entry("vocabulary/staging", "keywords: staging")
    result = project.json("replay", SAMPLES / "claude/fork.jsonl", SAMPLES / "claude/main.jsonl")
    assert counts(result) == {"staging": 1}
    assert result["skipped"]["copied_lines"] == 6


def test_worktrees_count_and_other_projects_do_not(project, tmp_path):
    project.entry("paths/src", "match: ^src/")
    project.git("init")
    project.git("commit", "--allow-empty", "-m", "Start")
    project.git("worktree", "add", tmp_path / "fix")
    project.write("clone/.claude/jit-context/config.env")
    project.git("init", "clone")
    for cwd in (tmp_path / "fix", tmp_path / "shop-two", project.root / "clone"):
        write_session(cwd, call("Read", file_path=f"{cwd}/src/app.py"))
    result = project.json("replay")
    assert (result["sessions"], result["entries"][0]["samples"][0]["text"]) == (1, "src/app.py")


def test_since_leaves_out_older_events(project):
    project.entry("tools/force", FORCE)
    for days_ago in (1, 40):
        write_session(project.root, call("Bash", command="git push --force"), days_ago=days_ago)
    assert counts(project.json("replay", "--since", "30d")) == {"force": 1}
    assert counts(project.json("replay", "--since", "2020-01-01")) == {"force": 2}
    assert "Try a longer --since" in project.jit("replay", "--since", "2h")


@pytest.mark.parametrize(
    "name", ["force", "00-manual/force.md", "tools", ".claude/jit-context/tools/00-manual/force.md"]
)
def test_one_entry_can_be_picked(project, name):
    for entry in ("tools/force", "vocabulary/billing"):
        project.entry(entry, RULES[entry])
    assert counts(project.json("replay", "--entry", name, SAMPLES / "codex/plain")) == {"force": 1}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 0, "There are no transcripts of this project"),
        (["--entry", "nothing"], 2, "jit list"),
        (["--since", "soon"], 2, "30d"),
        (["missing.jsonl"], 2, "does not exist"),
    ],
)
def test_it_says_what_is_missing(project, arguments, status, message):
    assert message in project.jit("replay", *arguments, status=status)


def test_odd_lines_are_skipped_and_counted(project):
    project.entry("tools/force", FORCE)
    broken = [b"{cut", b"\xff\x00", b"[1]", b"[" * 100_000, b"x" * 17_000_000, {"type": "user"}, prompt(7)]
    broken += [{"type": ["user"]}, prompt("hello") | {"cwd": 7}]
    odd = [call("Read", file_path="a\0/\ud800"), call("Bash", command=None), prompt("hi") | {"timestamp": "never"}]
    rows = [prompt("hello"), *broken, *odd, {"type": "from-the-future"}, call("Bash", command="git push --force")]
    write_session(project.root, *rows).with_name("old.jsonl.zst").touch()
    output = project.jit("replay")
    assert "refused 1" in output
    assert "Skipped 1 line of an unknown kind, 9 broken lines, 1 compressed file" in output


def test_samples_are_redacted_and_stay_text(project):
    project.entry("tools/force", FORCE)
    project.entry("vocabulary/billing", "keywords: billing")
    command = "API_TOKEN=hunter2hunter2 git push --force # [red]x[/red] \x1b[2J"
    write_session(project.root, call("Bash", command=command), prompt("so " * 500 + "check billing" + " so" * 500))
    output = project.jit("replay")
    assert "API_TOKEN=[REDACTED] git push --force # [red]x[/red] \\x1b[2J" in output
    assert "so check billing so" in output
    assert "hunter2" not in output + project.jit("replay", "--json")


def test_nothing_is_sent_logged_or_remembered(project, jev, home):
    project.entry("tools/risky", "tool: Bash\nmatch: rm\nconfirm: Does it delete data?\nmode: block")
    project.jit("rebuild")
    write_session(project.root, call("Bash", command="rm -r uploads"))

    def files():
        return {path: path.read_bytes() for top in (home, project.root) for path in top.rglob("*") if path.is_file()}

    before = files()
    assert project.json("replay")["entries"][0]["outcomes"] == {"for Jev": 1}
    assert (files(), jev.requests) == (before, [])


def test_the_tree_kept_in_memory_answers_as_the_hooks_does(project):
    write_tree(project.root, 300)
    plain, kept = trees.load(Tree(str(project.root))), Snapshot(str(project.root))
    events = [read_event(payload) for payload in everyday_events(project.root, 300)]
    expected = [try_event([plain], event) for event in events]
    assert [try_event([kept], event) for event in events] == expected
    assert any(result["hits"] for result in expected)


def test_personal_and_nested_trees_take_part_where_they_apply(project, home):
    type(project)(home).entry("tools/force", FORCE)
    type(project)(project.root / "api").entry("tools/make", "tool: Bash\nmatch: make\nmode: block")
    commands = ("make", "cd api && make", "git push --force")
    write_session(project.root, *(call("Bash", command=command) for command in commands))
    assert {row["entry"]: row["outcomes"] for row in project.json("replay")["entries"]} == {
        "~/.claude/jit-context/tools/00-manual/force.md": {"refused": 1},
        "api/.claude/jit-context/tools/00-manual/make.md": {"refused": 1},
    }
