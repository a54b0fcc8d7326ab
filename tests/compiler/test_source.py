"""An entry whose text stays in a document of the project."""

import pytest

import jit_context

GUIDE = """---
title: Front
---
# Database

Use Postgres.

## Migrations & `seeds`

Never edit an applied one.

```sh
# Not a heading
```

### Naming

Start with the date.

<a id="idx"></a>
## Indexes

Build them concurrently.

Naming
------

End in _idx.
"""


def given(project):
    return project.evaluate("UserPromptSubmit", prompt="the billing schema")["context"]


def errors(project):
    return [one["message"] for one in jit_context.rebuild(project.root)["problems"] if one["level"] == "error"]


@pytest.mark.parametrize(
    ("source", "start", "end"),
    [
        ("docs/db.md", "# Database", "End in _idx."),
        ("docs/db.md#migrations--seeds", "## Migrations", "Start with the date."),
        ("./docs/db.md # why", "# Database", "End in _idx."),
        ("/docs/db.md#Migrations & seeds", "## Migrations", "Start with the date."),
        ("docs\\db.md #Indexes", "## Indexes", "concurrently."),
        ("[guide](docs/db.md#idx)", "## Indexes", "concurrently."),
        ("@docs/db.md#naming-1", "Naming\n---", "End in _idx."),
    ],
)
def test_the_body_is_the_document_or_its_section(project, source, start, end):
    project.write("docs/db.md", GUIDE.replace("\n", "\r\n").encode("utf-16"))
    project.entry("vocabulary/db", f"keywords: billing schema\nsource: {source}", "")
    body = given(project).partition("\n")[2]
    assert body.startswith(start) and body.endswith(end)


def test_an_entrys_own_text_comes_first(project):
    project.write("db.txt", "Use Postgres.")
    project.entry("vocabulary/db", "keywords: billing schema\nsource: db.txt", "From the guide:")
    assert given(project).endswith("\nFrom the guide:\n\nUse Postgres.")


def test_an_edit_to_the_section_counts_and_one_elsewhere_does_not(project):
    project.write("docs/db.md", GUIDE)
    project.entry("vocabulary/db", "keywords: billing schema\nsource: docs/db.md#indexes", "")
    assert "concurrently" in project.prompt("the billing schema").context
    project.write("docs/db.md", GUIDE.replace("Use Postgres.", "Use\nSQLite."))
    assert project.prompt("the billing schema").raw == {}
    project.write("docs/db.md", GUIDE.replace("concurrently.", "at night.\n\nAnd slowly."))
    assert project.prompt("the billing schema").context.endswith("at night.\n\nAnd slowly.")


def test_a_heading_that_goes_is_told_until_it_is_back(project):
    project.write("docs/db.md", GUIDE.replace("## Indexes", "## Indices"))
    project.entry("vocabulary/db", "keywords: billing schema\nsource: docs/db.md#indexes", "")
    assert 'has no heading "indexes"' in project.prompt("the billing schema").message
    assert "db.md:3: error: source:" in project.jit("check", status=1)
    project.write("docs/db.md", GUIDE)
    assert "concurrently" in project.prompt("the billing schema").context


def test_a_rule_still_refuses_when_its_document_is_gone(project):
    project.entry("tools/db", "tool: Bash\nmatch: dropdb\nmode: block\nsource: docs/db.md", "")
    reply = project.bash("dropdb shop")
    assert reply.decision == "deny" and "docs/db.md is not there" in reply.message
    project.write("docs/db.md", "Ask the DBA.")
    assert project.bash("dropdb shop").reason.endswith("Ask the DBA.")


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("private.md", "git ignores private.md"),
        ("to-private.md", "git ignores"),
        (".env", "not a Markdown or text file"),
        ("to-env.md", "not Markdown or text"),
        ("../outside.md", "outside the project"),
        ("to-outside.md", "outside the project"),
        (".git/notes.txt", "outside the project"),
        ("empty.md", "is empty"),
    ],
)
def test_only_a_shared_document_of_the_project_is_read(project, source, told):
    project.git("init", "-q")
    for name in ("private.md", ".env", "../outside.md", ".git/notes.txt"):
        project.write(name, "SECRET")
    for link, target in {"to-private.md": "private.md", "to-env.md": ".env", "to-outside.md": "../outside.md"}.items():
        (project.root / link).symlink_to(target)
    project.write(".gitignore", "private.md\n")
    project.write("empty.md", "\n")
    project.entry("vocabulary/db", f"keywords: billing schema\nsource: {source}", "")
    (error,) = errors(project)
    assert told in error and "SECRET" not in given(project)


def test_a_source_that_only_credits_the_text_is_ignored(project):
    project.entry("vocabulary/db", "keywords: billing schema\nsource: https://example.com/db.md", "Use Postgres.")
    assert errors(project) == [] and given(project).endswith("Use Postgres.")
