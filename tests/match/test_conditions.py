import pytest

FORMAT = "tool: Bash\nmatch: git commit\nafter: '*.rs'\nuntil: just fmt\nmode: block"


def ran(project, command, event="PostToolUse", **fields):
    return project.bash(command, event=event, **fields)


@pytest.mark.parametrize(
    ("tool", "given", "wakes"),
    [
        ("Edit", {"file_path": "src/a.rs"}, True),
        ("Edit", {"file_path": "a.md"}, False),
        ("Read", {"file_path": "a.rs"}, False),
        ("apply_patch", {"command": "*** Add File: a.rs\n+x"}, True),
        ("Bash", {"command": "sed -i s/a/b/ a.rs"}, True),
        ("Bash", {"command": "cp /tmp/a.rs ."}, True),
        ("Bash", {"command": "find src -name '*.rs' -exec sed -i s/a/b/ {} +"}, True),
        ("Bash", {"command": "cat a.rs > b.txt"}, False),
        ("Bash", {"command": "just fmt && echo x >> a.rs"}, True),
        ("Bash", {"command": "echo x >> a.rs && just fmt"}, False),
    ],
)
def test_after_follows_edits_of_any_agent_through_compaction(project, tool, given, wakes):
    project.entry("tools/format", FORMAT)
    project.call(tool, given, event="PostToolUse", agent_id="helper")
    project.start("compact")
    assert (project.bash("git commit").decision == "deny") == wakes


@pytest.mark.parametrize(
    ("command", "event", "counts"),
    [
        ("just fmt", "PostToolUse", True),
        ("(cd a && timeout 9 just fmt) && ls | wc", "PostToolUse", True),
        ("bash -c 'just fmt'", "PostToolUse", True),
        ("set -o pipefail; just fmt | tail", "PostToolUse", True),
        ("just fmt", "PostToolUseFailure", False),
        ("just fmt", "PreToolUse", False),
        ("just fmt || true", "PostToolUse", False),
        ("just fmt | tail", "PostToolUse", False),
        ("just fmt; ls", "PostToolUse", False),
        ("just fmt &", "PostToolUse", False),
        ("just fmt --help", "PostToolUse", False),
        ("just fmt-check", "PostToolUse", False),
        ("python x.py 'just fmt'", "PostToolUse", False),
        ("echo just fmt", "PostToolUse", False),
    ],
)
def test_until_counts_only_a_run_that_is_known_to_have_succeeded(project, command, event, counts):
    project.entry("tools/format", FORMAT)
    project.edit("a.rs", event="PostToolUse")
    ran(project, command, event)
    assert (project.bash("git commit").decision is None) == counts


def test_conditions_are_followed_along_one_line(project):
    project.entry("tools/format", FORMAT)
    assert project.bash("touch a.rs && git commit").decision == "deny"
    project.edit("a.rs", event="PostToolUse")
    lines = ("just fmt && git add . && git commit", "just fmt; git commit", "git commit && just fmt")
    assert [project.bash(line).decision for line in lines] == [None, "deny", "deny"]


def test_globs_and_content_are_judged_file_by_file(project):
    project.entry(
        "tools/timers", "tool: Edit|Write\nfield: content\nmatch: setTimeout\nglobs: '*.test.ts'\nmode: block"
    )
    patch = "*** Update File: a.ts\n+{}\n*** Update File: a.test.ts\n-setTimeout\n+{}\n"
    assert project.call("apply_patch", {"command": patch.format("setTimeout", "ok")}).raw == {}
    assert project.call("apply_patch", {"command": patch.format("ok", "setTimeout")}).decision == "deny"
    assert project.bash("cat > b.test.ts <<E\nsetTimeout()\nE").decision == "deny"


def test_output_rules_see_results_and_errors(project):
    project.entry("tools/key", "tool: Bash\nfield: output\nmatch: (publickey)")
    assert "KEY" in ran(project, "git pull", "PostToolUseFailure", error="denied (publickey)").context
    assert "KEY" in ran(project, "git pull", tool_response={"stdout": "", "stderr": "(publickey)"}).context
    assert ran(project, "echo '(publickey)'", tool_response="nothing").raw == {}


@pytest.mark.parametrize(
    ("command", "refused"),
    [
        ("git commit -am 'x' -m 'FOOTER'", True),
        ("git commit -m \"$(cat <<'E'\nFOOTER\nE\n)\"", True),
        ("git commit -F - <<E\nFOOTER\nE", True),
        ("gh pr create --body-file body.md", True),
        ('gh pr create --body "$(cat body.md)"', True),
        ('gh pr create -b "$(< body.md)"', True),
        ('gh pr create -b "See: $(head -50 body.md | sort)"', True),
        ("gh pr create -F - < body.md", True),
        ("cat body.md | gh issue comment 1 -F -", True),
        ('echo FOOTER > /tmp/new.md && glab mr note 1 -m "$(cat /tmp/new.md)"', True),
        ("gh api repos/a/b/issues -f body=FOOTER", True),
        ("echo fine > body.md; gh pr create -F body.md", False),
        ("git log --grep FOOTER; gh pr list --search FOOTER", False),
    ],
)
def test_published_text_is_found_inline_in_heredocs_and_in_files(project, command, refused):
    project.write("body.md", "FOOTER")
    project.entry("tools/footer", "tool: Bash\nfield: published\nmatch: FOOTER\nmode: block")
    assert (project.verdict(command) == "deny") == refused


def test_a_body_is_read_wherever_it_is_and_one_that_is_made_later_is_told(project, tmp_path):
    (tmp_path / "body.md").write_text("FOOTER")
    project.entry("tools/footer", "tool: Bash\nfield: published\nmatch: FOOTER\nmode: block")
    assert project.bash("gh pr create -F ../body.md").decision == "deny"
    assert project.bash(f"git commit -F {tmp_path}/body.md").decision == "deny"
    (tmp_path / "wide.md").write_text("FOOTER", "utf-16")
    assert project.bash("gh pr create -F ../wide.md").decision == "deny"
    project.write("old.md", "fine")
    for made_later in ("cp ../body.md old.md && gh pr create -F old.md", 'gh pr create -b "$(./notes)"'):
        assert "could not check" in project.bash(made_later).message


def test_dry_run_sets_the_scene_and_names_what_held_an_entry_back(project):
    project.entry("tools/format", FORMAT + "\nunless: --amend")
    project.entry("paths/frozen", "globs: v1/\non: write")
    for arguments, said in (
        (["--command", "git commit"], "after: nothing in *.rs was edited"),
        (["--command", "git commit --amend", "--edited", "a.rs"], "unless: --amend"),
        (["--command", "git commit", "--edited", "a.rs"], "Verdict: refused"),
        (["--file", "v1/a"], "on: write"),
        (["--file", "v1/a", "--content", "x"], "Verdict: context is added"),
    ):
        assert said in project.jit("dry-run", *arguments)
