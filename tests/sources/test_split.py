"""`jit import FILE`, which splits a file as `jit adopt` does, and leaves it as it is."""

import pytest

from jit_context.model.entry import split_frontmatter

FILLER = "This sentence only makes the section long enough to be worth an entry of its own. " * 3
CODE = "print('no bare excepts')\n" * 30
AGENTS = f"""\
---
owner: platform
---
# Shop

A web shop. Be brief.

## 1. Non-Negotiable Rules

- Small steps. {FILLER}
- Ask when unsure.

## Migrations

Never edit a merged file.

Each file in `db/migrations/` is numbered. {FILLER}

Python style
------------

```python
# not a heading
{CODE}```

## Packages

There is one lock file, which `pnpm add` keeps. {FILLER}

## Dunning

Dunning letters go out through the reminder mailer. {FILLER}

## To be written
"""


def bodies(project):
    return [split_frontmatter(path.read_text())[2] for path in project.tree.glob("*/*/*.md")]


def split(project, text=AGENTS, file="AGENTS.md", *options):
    project.write("db/migrations/1.sql")
    project.write(file, text)
    report = project.json("import", file, *options)
    assert not report["rebuild"]["refused"]
    return report


def test_duties_come_at_the_start_and_other_sections_are_named(project):
    split(project)
    start = project.start().context
    for text in ("Be brief", "Ask when unsure", "## Migrations\n\nNever edit a merged", "- Dunning", "- Packages"):
        assert text in start
    assert "is numbered" not in start and "reminder mailer" not in start


@pytest.mark.parametrize(
    "text",
    [
        AGENTS.replace("\n", "\r\n"),
        "# A\n\none\n\n# A\n\ntwo\n\n# README\n\nthree\n\n# ???\n\n---\nmode: block\n---\n\n[link]: https://example.com\n",
        "## Long\n\n" + "".join(f"- Rule number {number} stands, é.\n" for number in range(900)),
        f"## 請求\n\n請求は月末です。{FILLER * 4}\n\n## C++\n\nSee `../../etc` and `src/{{a`. {FILLER}\n",
    ],
    ids=["crlf", "odd-headings", "long", "other-scripts"],
)
def test_no_line_is_lost_and_every_entry_can_be_delivered(project, text):
    report = split(project, text)
    assert {line.rstrip() for line in text.splitlines()} <= {
        "",
        *map(str.rstrip, "\n".join(bodies(project)).split("\n")),
    }
    assert (project.root / "AGENTS.md").read_bytes() == text.encode()
    assert not [problem for problem in report["rebuild"]["problems"] if problem["file"].endswith("long.md")]


def test_resident_bytes_are_reported_and_so_is_loading_twice(project):
    text = f"Be brief.\n\n## Migrations\n\n{FILLER * 5}\n"
    assert split(project, text)["resident"] == {"before": len(text), "after": len("Be brief.\n")}
    assert "loads twice" in project.jit("import", "AGENTS.md")


def test_a_file_applies_in_its_folder_even_if_that_is_docs(project):
    split(project, "Always use relative links.\n", "docs/AGENTS.md")
    assert not project.start().context and not project.read("src/a.ts").context
    assert "relative links" in project.read("docs/a.md").context


def test_a_cited_file_does_not_narrow_a_section(project):
    project.write("tests/conftest.py")
    split(project, f"## Fixtures\n\nThey are in `tests/conftest.py`. {FILLER * 5}\n", "tests/AGENTS.md")
    assert "- Fixtures" in project.read("tests/test_cart.py").context


def test_duties_in_another_language_do_not_wait_for_keywords(project):
    text = f"## Pagos del cliente\n\nNunca guardes tarjetas.\n\nLos pagos que pasan por aquí. {FILLER * 5}\n"
    split(project, text)
    assert "Nunca guardes" in project.start().context
    assert not project.prompt("dime que pasa del lunes por favor").context


def test_another_tools_rule_keeps_its_scope_and_replaces_its_whole_entry(project):
    file = ".github/instructions/go.instructions.md"
    project.write(
        file, f"---\napplyTo: '**/*.go'\n---\n## Errors\n\nAlways wrap errors.\n\n## Channels\n\n{FILLER * 5}\n"
    )
    project.jit("import")
    project.jit("import", file)
    assert not project.start().context and not project.read("a.py").context
    assert project.read("cmd/a.go").context.count("Always wrap errors") == 1
    assert "split into entries already" in project.jit("import")


def test_no_text_is_lost_without_force(project):
    split(project, "# Payments\n\nMoney is integer cents.\n")
    assert "--force" in split(project, "# Payments\n\nSee jit.\n")["sources"][0]["notes"][0]["message"]
    assert "integer cents" in project.start().context
    split(project, "# Payments\n\nSee jit.\n", "AGENTS.md", "--force")
    assert bodies(project) == ["# Payments\n\nSee jit."]


def test_a_reworded_line_is_followed_and_a_trimmed_section_stays(project):
    split(project)
    split(project, AGENTS.replace("reminder mailer", "reminder queue"))
    before = sorted(bodies(project))
    assert "reminder mailer" not in "".join(before) and "reminder queue" in "".join(before)
    split(project, "")
    assert sorted(bodies(project)) == before


def test_several_files_are_split_and_removed_together(project):
    files = [project.write(f"{folder}/AGENTS.md", f"Use tabs in {folder}.\n") for folder in ("web", "api", "cli")]
    project.jit("import", *files)
    assert len(bodies(project)) == 3
    project.jit("import", "--remove", *files[:2])
    assert bodies(project) == ["Use tabs in cli."] and all(file.exists() for file in files)
    assert "has not been split" in project.jit("import", "--remove", files[0], status=2)


def test_a_dry_run_lists_the_entries_and_writes_none(project):
    project.write("AGENTS.md", AGENTS)
    assert "vocabulary/45-agents/dunning.md" in project.jit("import", "--dry-run", "AGENTS.md")
    assert not list(project.tree.iterdir())


def test_a_file_that_cannot_be_split_stops_the_import_with_the_reason(project, tmp_path):
    (tmp_path / "outside.md").write_text("SECRET")
    (project.root / "link.md").symlink_to(tmp_path / "outside.md")
    project.write("latin.md", b"caf\xe9")
    project.write("good.md", "Be brief.")
    for file, said in {"link.md": "outside the project", "none.md": "not a file", "latin.md": "not UTF-8"}.items():
        assert said in project.jit("import", "good.md", file, status=2)
    assert not bodies(project)
