"""`jit import FILE`: a guide's entries point at it, and a rule's or a private file's are copies."""

FILLER = "Some more words make this section worth an entry of its own. " * 30
GUIDE = f"""\
# Database

Postgres holds every order.

## Migrations

Never edit an applied migration. {FILLER}

## Backups

Nightly snapshots go to cold storage. {FILLER}
"""


def entries(project):
    return {path.name: path.read_text() for path in project.tree.glob("*/45-*/*.md")}


def test_a_guide_stays_where_it_is_and_applies_everywhere(project):
    project.write("rules/db.md", GUIDE)
    project.jit("import", "rules/db.md")
    written = entries(project)
    assert "source: rules/db.md#migrations" in written["database-migrations.md"] and len(written) == 3
    assert not any("within" in text or FILLER in text for text in written.values())
    project.write("rules/db.md", GUIDE.replace("cold storage", "the glacier"))
    context = project.prompt("where do the nightly database backups and snapshots go?").context
    assert "the glacier" in context and "applied migration" not in context
    project.git("init", "-q")
    project.jit("check", "--strict")
    project.write("rules/db.md", f"{GUIDE}\n## Replicas\n\nThey lag.\n")
    assert "jit import rules/db.md" in project.jit("check")


def test_a_private_file_is_copied_to_where_git_ignores_it(project):
    project.git("init", "-q")
    project.write(".gitignore", "mine.md\n")
    project.write("mine.md", GUIDE.encode("utf-16"))
    project.jit("import", "mine.md")
    assert "cold storage" in entries(project)["database-backups.md"]
    assert "45-mine" not in project.git("status", "--porcelain", "--untracked-files=all")


def test_each_part_of_a_long_rule_keeps_its_trigger(project):
    project.write(".cursor/rules/db.mdc", f"---\nglobs: db/**\n---\n{GUIDE}\n" + f"{FILLER}\n\n" * 6)
    project.jit("import", ".cursor/rules/db.mdc")
    assert len(entries(project)) == 4 and all("- db/**" in text for text in entries(project).values())


def test_a_file_with_no_text_is_an_error(project):
    project.write("empty.md", "\n")
    assert "no text" in project.jit("import", "empty.md", status=2)
