import pytest


def fires(project, tool, cwd="", **given):
    return (
        project.evaluate("PreToolUse", tool_name=tool, tool_input=given, cwd=str(project.root / cwd))["verdict"]
        == "remind"
    )


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat src/Billing/Totals.php", True),
        ("sed -i s/a/b/ ./src/x/../Billing/New.php", True),
        ("cd src && cat Billing/Totals.php", True),
        ("cd src/Billing; head Totals.php", True),
        ("(cd src); cat Billing/Totals.php", False),
        ("git -C src diff Billing", True),
        ("tool 'read:src/Billing/Totals.php'", True),
        ("tool --config=src/Billing/a.ini", True),
        ("python -c \"open('src/Billing/Totals.php')\"", True),
        ("pytest src/Billing/test_a.py::test_b", True),
        ('f=src/Billing; cat "$f/Totals.php"', True),
        ("echo x > src/Billing/new.txt", True),
        ("ls src/Billing", True),
        ("curl https://example.com/src/Billing/x", False),
        ("git commit -m 'Fix src/Billing/Totals.php'", False),
        ("echo src/Billing/Totals.php # src/Billing/a", False),
        ("cat > notes.md <<EOF\nsrc/Billing/Totals.php\nEOF", False),
        ("cat /elsewhere/src/Billing/a.php", False),
    ],
)
def test_paths_come_from_commands(project, command, expected):
    project.write("src/Billing/Totals.php")
    project.entry("paths/billing", "match: ^src/Billing/")
    assert fires(project, "Bash", command=command) == expected


def test_paths_come_from_every_file_tool_from_patches_and_from_prompts(project):
    project.write("src/Billing/Totals.php")
    project.entry("paths/billing", "globs: src/Billing/**")
    assert fires(project, "Write", file_path=f"{project.root}/src/Billing/New.php", content="")
    assert fires(project, "Read", file_path=f"{project.root}\\src\\Billing\\Totals.php")
    assert fires(project, "NotebookEdit", notebook_path="src/Billing/a.ipynb")
    assert fires(project, "Grep", cwd="src", pattern="x", path="Billing")
    assert fires(project, "Glob", pattern="src/Billing/*.php")
    assert fires(
        project, "apply_patch", command="*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: src/Billing/b\n"
    )
    assert not fires(project, "Grep", pattern="src/Billing/x")
    assert project.prompt("write to a@src/Billing/x").raw == {}
    assert "BILLING" in project.prompt("look at @src/Billing/Totals.php, please").context


def test_a_bare_word_counts_if_it_names_a_file(project):
    project.entry("paths/make", "match: ^Makefile$")
    assert not fires(project, "Bash", command="vim Makefile")
    project.write("Makefile")
    assert fires(project, "Bash", command="vim Makefile")


def test_folders_above_the_project_never_match_and_outside_paths_match_whole(project):
    project.entry("paths/shop", "match: /(shop|Commands)/")
    assert not fires(project, "Read", file_path=f"{project.root}/a.php")
    assert fires(project, "Read", file_path=f"{project.root}/Commands/a.php")
    assert fires(project, "Read", file_path="/srv/shop/a.php")


def test_a_worktree_uses_its_own_entries_and_the_refusals_of_the_start(project, tmp_path):
    project.entry("paths/source", "match: ^src/")
    project.git("init", "-q")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    side = project.root / ".claude/worktrees/side"
    project.git("worktree", "add", "-q", side)
    project.entry("tools/guard", "tool: Bash\nmatch: make\nmode: block")
    project.entry("tools/note", "tool: Bash\nmatch: make")
    project.write(side / ".claude/jit-context/vocabulary/00-manual/own.md", "---\nkeywords: own\n---\nOWN")
    assert "SOURCE" in project.read(side / "src/a.py").context
    assert project.read(side / "src/a.py", cwd=side).raw == {}
    assert "OWN" in project.prompt("own", cwd=side).context
    refused = project.bash("make", cwd=side)
    assert (refused.decision, refused.context) == ("deny", "")
    assert project.bash("make", cwd=tmp_path).decision == "deny"
    assert (
        project.bash("make", cwd=side, session_id="new", env={"CLAUDE_PROJECT_DIR": str(project.root)}).decision
        == "deny"
    )
