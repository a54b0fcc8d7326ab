"""`before`: an entry reaches the agent before the call that it is about runs."""

import pytest


@pytest.fixture
def shop(project):
    project.entry("vocabulary/commits", "before: git commit")
    project.entry("vocabulary/reviews", "before: gh pr create")
    project.entry("vocabulary/tests", "before: [pnpm test, pytest]")
    project.entry("paths/style", "globs: '*.py'\nbefore: edit")
    project.write("a.py")
    return project


def test_a_call_waits_once_for_all_its_entries_and_is_not_called_refused(shop):
    line = "pytest -x && git -c a=b commit -m Fix"
    paused = shop.bash(line)
    assert paused.decision == "deny" and "COMMITS" in paused.reason and "TESTS" in paused.reason
    assert "refus" not in (paused.reason + paused.message).lower()
    assert shop.bash(line).raw == {}
    assert [hit["outcome"] for hit in shop.log()[0]["hits"]] == ["paused", "paused"]


@pytest.mark.parametrize("command", ["git status --short", "git diff", "git add -A"])
def test_commit_conventions_come_free_with_an_earlier_git_command(shop, command):
    reply = shop.bash(command)
    assert reply.decision is None and "COMMITS" in reply.context and "REVIEWS" not in reply.context
    assert shop.bash("git commit -m Fix").raw == {}


@pytest.mark.parametrize(
    ("prompt", "entry", "command"),
    [
        ("Commit that.", "COMMITS", "git commit"),
        ("open a PR", "REVIEWS", "gh pr create --fill"),
        ("run `pnpm test`, please", "TESTS", "pnpm test"),
    ],
)
def test_a_prompt_that_names_the_command_brings_the_entry(shop, prompt, entry, command):
    assert shop.prompt("test the login page").context == ""
    assert entry in shop.prompt(prompt).context
    assert shop.bash(command).raw == {}


def test_reading_a_file_brings_what_its_edit_needs(shop):
    assert "STYLE" in shop.read("a.py").context
    assert shop.edit("a.py").raw == {}


@pytest.mark.parametrize(
    ("tool", "given"),
    [("Write", {"file_path": "new.py", "content": "x"}), ("Bash", {"command": "sed -i s/a/b/ a.py"})],
)
def test_an_edit_with_no_earlier_sign_waits(shop, tool, given):
    assert shop.edit("notes.md").raw == {}
    assert "STYLE" in shop.call(tool, given).reason
    assert shop.call(tool, given).raw == {}


def test_it_is_needed_again_after_compaction_and_by_a_subagent(shop):
    shop.bash("git status")
    assert shop.bash("git commit", agent_id="a1").decision == "deny"
    shop.start("compact")
    assert shop.bash("git commit").decision == "deny"


def test_entries_with_no_room_hold_the_retry_too_so_that_none_is_lost(project):
    for name in "abc":
        project.entry(f"vocabulary/{name}", "before: make", f"{name * 3}-START\n{'word ' * 2200}\n{name * 3}-END")
    reasons = [project.bash("make").reason for _ in range(3)]
    assert [reason.count("-END") for reason in reasons] == [2, 1, 0]


def test_within_counts_the_folders_that_the_session_has_worked_in(project):
    project.entry("vocabulary/web", "before: git commit\nwithin: /web/")
    assert project.bash("git commit").decision is None
    project.edit("web/page.ts")
    assert "WEB" in project.bash("git commit").reason


def test_a_refusal_beside_it_is_still_a_refusal(shop):
    shop.entry("tools/no-amend", "tool: Bash\nmatch: git commit --amend\nmode: block")
    reply = shop.bash("git commit --amend")
    assert "Refused" in reply.reason and "COMMITS" in reply.reason and "jit allow" in reply.message


def test_work_in_a_folder_counts_on_the_very_line_that_commits_it(project):
    project.entry("vocabulary/commits", "before: git commit\nwithin: db/")
    assert not project.bash("git add web/a.js && git commit -m Fix").decision
    assert project.bash("git add db/a.sql && git commit -m Fix").decision == "deny"
