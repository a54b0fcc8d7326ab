def agents(project):
    return (project.root / "AGENTS.md").read_text()


def test_the_index_names_what_teammates_have_and_leaves_the_rest_of_the_file(project):
    project.write("AGENTS.md", "# Shop\n\nBe brief.")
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
