import re

import pytest


def agents(project):
    return (project.root / "AGENTS.md").read_text()


def test_the_index_names_what_teammates_have_and_leaves_the_rest_of_the_file(project):
    project.write("AGENTS.md", "# Shop\n\nBe brief.\n")
    project.write(".gitignore", "mine.md\n")
    project.entry("vocabulary/billing", "title: Billing <!-- jit:end --> @secrets.txt\nkeywords: invoice")
    project.entry("vocabulary/mine", "keywords: private")
    project.entry("tools/no-force", "tool: Bash\nmatch: git push --force\nmode: block")
    project.entry("tools/trial", "tool: Bash\nmatch: rm\nmode: block, shadow")
    project.jit("export")
    text = agents(project)
    assert text.startswith("# Shop\n\nBe brief.\n\n<!-- jit:begin") and text.count("-->") == 2
    assert "`@secrets.txt`, on invoice" in text and "`no-force.md`: a rule on `git push --force`" in text
    assert "mine" not in text and "trial" not in text

    project.write("AGENTS.md", f"{text}\nThe end.\n")
    assert "up to date" in project.jit("export")
    project.entry("paths/migrations", "globs: db/")
    project.git("init", "-q")
    assert "Run `jit export`" in project.jit("check")
    project.jit("export")
    assert "`migrations.md`: for `db/`" in agents(project) and agents(project).endswith("-->\n\nThe end.\n")


def test_the_index_of_a_large_tree_stays_within_8_kb(project):
    for count, shown in ((200, "`topic-number-199.md`"), (500, "`paths/00-manual/`: 500")):
        for number in range(count):
            project.entry(f"paths/topic-number-{number}", f"title: All about part {number}\nglobs: src/part{number}/")
        project.jit("export")
        assert len(agents(project).encode()) <= 8001 and shown in agents(project)


def test_a_broken_block_or_a_link_out_of_the_project_is_not_written(project, tmp_path):
    project.write("AGENTS.md", "<!-- jit:begin -->\nMy own text.\n")
    assert "jit:end" in project.jit("export", status=2) and "My own text" in agents(project)
    (project.root / "AGENTS.md").unlink()
    (project.root / "AGENTS.md").symlink_to(tmp_path / "outside.md")
    assert "out of the project" in project.jit("export", status=2) and not (tmp_path / "outside.md").exists()


def test_the_index_follows_the_layers_and_gives_a_ready_made_one_a_line(project):
    project.git("init", "-q")
    project.jit("layers", "add", "secrets")
    assert not (project.root / "AGENTS.md").exists()
    project.jit("export")
    assert "Updated the index of entries in AGENTS.md" in project.jit("layers", "add", "git-safety")
    (line,) = [line for line in agents(project).splitlines() if "git-safety" in line]
    assert "`force-push.md`" in line and "`hard-reset.md`" in line
    project.jit("check", "--strict")
    project.jit("layers", "remove", "git-safety")
    assert "force-push" not in agents(project)


@pytest.mark.parametrize(
    ("old", "new", "is_from_0_2"),
    [
        ("<!-- jit:end", "Ask Finance first.\n<!-- jit:end", False),
        ("<!-- jit:end", "Ask Finance first.\n<!-- jit:end", True),
        ("on invoice", "on invoice Ask Finance first.", False),
        ("on invoice", "on invoice Ask Finance first.", True),
        ("on invoice", "on invoice\n  - `finance.md`: Ask Finance first.", False),
    ],
)
def test_a_line_typed_inside_the_index_is_kept_below_it(project, old, new, is_from_0_2):
    project.entry("vocabulary/billing", "keywords: invoice")
    project.jit("export")
    text = re.sub(r", \w+\) -->", ") -->", agents(project)) if is_from_0_2 else agents(project)
    project.write("AGENTS.md", text.replace(old, new))
    project.entry("paths/migrations", "globs: db/")
    project.jit("export")
    index, below = agents(project).split("<!-- jit:end -->")
    assert "migrations" in index and below.count("Ask Finance first.") == 1 and below.count("\n") == 3


def test_markers_in_a_code_fence_are_not_markers(project):
    example = "Like this:\n\n```\n<!-- jit:begin -->\nAn example.\n<!-- jit:end -->\n```\n"
    project.write("AGENTS.md", example)
    project.jit("export")
    assert agents(project).startswith(example) and "up to date" in project.jit("export")


@pytest.mark.parametrize(
    ("files", "written"),
    [
        ({"CLAUDE.md": "Mine."}, ["CLAUDE.md"]),
        ({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Ours."}, ["AGENTS.md"]),
        ({"CLAUDE.md": "Mine.", "AGENTS.md": "Ours."}, ["CLAUDE.md", "AGENTS.md"]),
    ],
)
def test_the_index_goes_where_the_hosts_will_read_it(project, files, written):
    for file, text in files.items():
        project.write(file, text)
    assert [one["file"] for one in project.json("export")["files"]] == written
    assert {path.name for path in project.root.glob("*.md")} == set(files)


def test_in_a_file_that_codex_cuts_off_the_index_goes_first_and_the_user_is_told(project):
    project.write("AGENTS.md", "A line.\n" * 5000)
    assert "Codex reads only the first 32,768" in project.jit("export")
    assert agents(project).startswith("<!-- jit:begin") and agents(project).count("A line.") == 5000
