import pytest

from jit_context.model.entry import split_frontmatter

AGENTS = """\
---
owner: platform
---
# Shop

A web shop. Be brief.

## Conventions

### Migrations

Never edit a merged file in `db/migrations/`.

Python style
------------

No bare excepts.

## Packages

Use `pnpm add`, so that there is one lock file.

```sh
# not a heading
pnpm install
```

## Commit messages

Write the subject in the imperative.

## Dunning

Dunning letters go out through `ReminderMailer`.

## Formatting

Always run `just fmt` before you finish.

## General

- Ask when unsure.
- Prefer small steps.
- Old code is in `db/migrations/`.

## Mindset

Stay curious.

## To be written
"""


def bodies(project):
    return [split_frontmatter(path.read_text())[2] for path in project.tree.glob("*/*/*.md")]


def split(project, text=AGENTS, file="AGENTS.md"):
    project.write("db/migrations/1.sql")
    project.write(file, text)
    report = project.json("import", file)
    assert not report["rebuild"]["refused"]
    return report


def test_each_section_comes_when_it_applies(project):
    split(project)
    start = project.start().context
    later = {
        "Never edit a merged": project.read("db/migrations/1.sql"),
        "No bare excepts": project.edit("a/b.py"),
        "one lock file": project.bash("npm install left-pad"),
        "imperative": project.bash("git add ."),
        "Dunning letters": project.prompt("why is ReminderMailer slow?"),
    }
    for text, reply in later.items():
        assert text in reply.context and text not in start and not reply.decision
    for text in ("Be brief", "just fmt", "Ask when unsure", "Stay curious"):
        assert text in start


@pytest.mark.parametrize(
    "text",
    [
        AGENTS,
        AGENTS.replace("\n", "\r\n"),
        "No headings at all.\n\n[link]: https://example.com\n",
        "# A\n\none\n\n# A\n\ntwo\n\n# README\n\nthree\n\n# ???\n\n---\nmode: block\n---\n",
        "## Long\n\n" + "".join(f"- Rule number {number} stands, é.\n" for number in range(900)),
        "## 請求\n\n請求は月末です。\n\n## C++\n\nSee `../../etc` and `src/{a`.\n",
    ],
    ids=["usual", "crlf", "no-headings", "odd-headings", "long", "other-scripts"],
)
def test_no_line_is_lost_and_every_entry_can_be_delivered(project, text):
    report = split(project, text)
    assert sorted(filter(None, "\n".join(bodies(project)).splitlines())) == sorted(filter(None, text.splitlines()))
    assert (project.root / "AGENTS.md").read_bytes() == text.encode()
    assert not [problem for problem in report["rebuild"]["problems"] if problem["level"] == "warning"]


def test_resident_bytes_are_reported_and_so_is_loading_twice(project):
    text = "Be brief.\n\n## Migrations\n\nLeave `db/migrations/` alone.\n"
    assert split(project, text)["resident"] == {"before": len(text), "after": len("Be brief.")}
    output = project.jit("import", "AGENTS.md")
    assert f"{len(text)} bytes before, 9 after" in output and "loads twice" in output


def test_a_file_in_a_folder_applies_in_that_folder(project):
    project.write("web/src/a.ts")
    split(project, "Use tabs.\n\n## Sources\n\nNothing in `src/` is generated.\n", "web/CLAUDE.md")
    assert not project.start().context and not project.read("src/a.ts").context
    assert "Use tabs" in project.read("web/index.html").context
    assert "is generated" in project.read("web/src/a.ts").context


def test_sections_trimmed_from_the_original_keep_their_entries(project):
    split(project)
    before = sorted(bodies(project))
    split(project, "")
    assert sorted(bodies(project)) == before


def test_a_rule_file_that_was_split_is_not_imported_whole_as_well(project):
    split(project, "Be brief.\n", ".github/copilot-instructions.md")
    project.jit("import")
    assert project.start().context.count("Be brief") == 1


def test_a_dry_run_lists_the_entries_and_writes_none(project):
    project.write("AGENTS.md", AGENTS)
    assert "tools/45-agents/commit-messages.md" in project.jit("import", "--dry-run", "AGENTS.md")
    assert not list(project.tree.iterdir())


def test_a_file_that_cannot_be_split_is_refused_with_the_reason(project, tmp_path):
    (tmp_path / "outside.md").write_text("SECRET")
    (project.root / "link.md").symlink_to(tmp_path / "outside.md")
    project.write("latin.md", b"caf\xe9")
    for file, said in {"link.md": "outside the project", "none.md": "not a file", "latin.md": "not UTF-8"}.items():
        assert said in project.jit("import", file, status=2)
    assert not bodies(project)
