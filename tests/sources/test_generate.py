import os
import re

import pytest

from tests.project import REPOSITORY

ABOUT = "Amounts are integer cents, rounded once per invoice."


def module(project, folder, text=ABOUT):
    project.write(f"{folder}/code.py")
    return project.write(f"{folder}/README.md", f"# Title\n\n{text}\n")


def entries(project, layer="*"):
    return {
        path.relative_to(project.tree).as_posix(): path.read_text() for path in project.tree.glob(f"*/{layer}/*.md")
    }


def context_for(project, prompt):
    """What the prompt fires, without what is only suggested."""
    context = project.evaluate("UserPromptSubmit", prompt=prompt)["context"]
    return context.partition("[jit-context] These entries may fit")[0]


def context_at(project, path):
    return project.evaluate("PreToolUse", tool_name="Read", tool_input={"file_path": str(project.root / path)})[
        "context"
    ]


def test_a_folder_is_described_by_its_readme_docstring_or_manifest(project):
    sources = {
        "a/README.md": f"\ufeff# A\r\n\r\n[![ci](b.svg)](c)\r\n\r\n<!-- x -->\r\n\r\n{ABOUT}\r\n\r\n## Licence\r\nMIT",
        "b/README.rst": f"B\n===\n\n.. image:: b.svg\n\n{ABOUT}\n",
        "c/__init__.py": f'# coding: utf-8\n"""{ABOUT}"""\nraise SystemExit(open("ran", "w")) newer syntax\n',
        "d/package.json": f'{{"description": "{ABOUT}"}}',
        "e/pyproject.toml": f'[tool.poetry]\ndescription = "{ABOUT}"',
        "f/Cargo.toml": f'[package]\ndescription = "{ABOUT}"',
        "g/mod.rs": f"//! {ABOUT}\nmod x;",
        "app/[id], {x}/readme.md": ABOUT,
    }
    for file, text in sources.items():
        project.write(file, text.replace("cents", f"cents{len(text)}")).with_name("code.ts").touch()
    project.write("h/doc.go", f"// Package h counts. {ABOUT}\npackage h\n")
    project.jit("generate", "modules")
    for file, text in sources.items():
        assert context_at(project, file).partition("\n")[2] == ABOUT.replace("cents", f"cents{len(text)}"), file
    assert ABOUT in context_at(project, "h/main.go")
    assert not (project.root / "ran").exists()


def test_a_modules_text_comes_once_whether_it_is_named_or_touched(project):
    module(project, "src/billing")
    project.jit("generate")
    named = project.prompt("why is billing a cent short?").context
    touched = project.read("src/billing/code.py").context
    assert "`src/billing/`" in named
    assert (named + touched).count(ABOUT) == 1
    assert not project.read("lib/src/billing/code.py", session_id="another").context


def test_everyday_names_fire_only_when_said_as_modules(project):
    for name in ("core", "utils", "tests", "errors", "history", "type_checker", "build", "docs"):
        module(project, f"acme/{name}", f"Wombats {name[::-1]} quietly.")
    project.jit("generate")
    prompts = (REPOSITORY / "benchmarks/relevance/unrelated.txt").read_text().splitlines()
    # The ranking finds the one module whose whole name of two words is in a prompt.
    assert [prompt for prompt in prompts if context_for(project, prompt)] == [
        "the type checker complains about line 42"
    ]
    assert "`acme/core/`" in context_for(project, "what is in the core module?")


def test_a_prefix_that_many_folders_share_may_be_left_off(project):
    for name in ("cognito", "kinesis", "config", "sqs", "sns", "iam", "kms", "rds"):
        module(project, f"aws-{name}", f"Wombats {name[::-1]}x quietly.")
    project.jit("generate", "modules")
    assert "`aws-cognito/`" in context_for(project, "log in with Cognito")
    assert not context_for(project, "change the config")


def test_folders_with_nothing_of_their_own_to_say_get_no_entry(project):
    project.write(".gitignore", "/generated/\n\\\n")
    project.write("src/.gitignore", "old*\n!oldest\n")
    for folder in ("generated/api", "src/old", "src/oldest", "node_modules/left-pad", "tests/fixtures/shop", ".tools"):
        module(project, folder)
    project.write("pictures/README.md", ABOUT)
    project.write("src/printing/__init__.py", '"""The printing module."""')
    for number in range(10, 20):
        module(project, f"services/svc{number}", f"svc{number} was bootstrapped with a starter template.")
    assert "11 in all" in project.jit("generate", "modules")
    assert sorted(entries(project)) == ["paths/10-auto/src-oldest.md", "vocabulary/10-auto/src-oldest.md"]


def test_a_long_readme_is_cut_between_paragraphs(project):
    module(project, "billing", "\n\n".join(f"Paragraph {number} is about ledgers." for number in range(400)))
    project.jit("generate")
    context = context_at(project, "billing/code.py")
    assert context.endswith("ledgers.\n\nThere is more in `billing/README.md`.") and len(context) < 1600


def test_files_that_cannot_be_read_are_named_and_the_rest_go_on(project, tmp_path):
    (tmp_path / "outside.md").write_text("Secret plans for wombats.")
    module(project, "billing")
    project.write("linked/code.py").with_name("README.md").symlink_to(tmp_path / "outside.md")
    project.write("broken/package.json", "{")
    project.write("latin/code.py").with_name("README.md").write_bytes(b"caf\xe9 \0 wombats")
    output = project.jit("generate")
    for part in (
        "linked/README.md: It is outside",
        "broken/package.json: It cannot be parsed",
        "latin/README.md: It is not",
    ):
        assert part in output
    assert sorted(entries(project)) == ["paths/10-auto/billing.md", "vocabulary/10-auto/billing.md"]


def test_running_again_removes_only_its_own_unedited_output(project):
    readmes = [module(project, name) for name in ("billing", "shipping")]
    project.jit("generate", "modules")
    first = entries(project)
    assert project.json("generate", "modules")["sources"][0]["written"] == []
    assert entries(project) == first
    project.write(".claude/jit-context/paths/10-auto/billing.md", first["paths/10-auto/billing.md"] + "Mine.\n")
    project.entry("paths/10-auto/theirs", "globs: *.py")
    for readme in readmes:
        readme.unlink()
    assert "kept paths/10-auto/billing.md" in project.jit("generate", "modules")
    assert sorted(entries(project)) == ["paths/10-auto/billing.md", "paths/10-auto/theirs.md"]


def test_an_area_names_its_modules(project):
    for folder in ("packages/billing", "packages/shipping", "payments/stripe", "payments/adyen", "alone/one"):
        module(project, folder)
    project.jit("generate", "groups", "--base", project.root, cwd=project.root.parent)
    assert "`packages/shipping/`" in context_at(project, "packages/billing/code.py")
    assert "`payments/adyen/`" in context_for(project, "how do payments work?")
    assert len(entries(project)) == 2


def test_decisions_fire_on_their_subject_and_number_while_they_hold(project):
    record = "# {}\n\n## Status\n\n{}\n\n## Context\n\nLong ago.\n\n## Decision\n\n{}\n"
    project.write(
        "docs/adr/0007-db.md", record.format("7. Use PostgreSQL for the event store", "Accepted", "ONE TABLE")
    )
    project.write("docs/adr/0002-db.md", record.format("2. Use MongoDB", "Superseded by 7", "DOCUMENTS"))
    project.write("docs/adr/template.md", record.format("Wombat", "Proposed", "FILL IN"))
    project.jit("generate", "decisions")
    for prompt in ("tune postgresql", "replay the event store", "what does ADR-0007 say?", "see adr 7"):
        assert "ONE TABLE" in context_for(project, prompt), prompt
    assert not context_for(project, "use MongoDB for the wombat documents")


@pytest.mark.parametrize(
    "text",
    [
        "## Dunning\n\nChasing debts.\n\nExample: a letter.\n\n## Order\n\nA paid basket.",
        "- **Dunning**: Chasing debts.\n- **Order** - A paid basket.",
        "## Terms\n\n**Dunning:** Chasing debts.\n\n**Order:** A paid basket.",
        "| Term | Meaning |\n|---|---|\n| Dunning | Chasing debts. |\n| Order | A paid basket. |",
        "Dunning\n: Chasing debts.\n\nOrder\n: A paid basket.",
    ],
)
def test_glossary_terms_fire_unless_they_are_everyday_words(project, text):
    project.write("docs/GLOSSARY.md", f"# Glossary\n\nWords that we use.\n\n{text}\n")
    project.jit("generate", "decisions")
    assert "Dunning: Chasing debts." in context_for(project, "when does dunning start?")
    assert not context_for(project, "sort these in order")
    assert len(entries(project)) == 2


def install(tmp_path, source):
    """Makes `source` an installed generator, with the entry point that the manual gives."""
    site = tmp_path / "site"
    (site / "owners-1.dist-info").mkdir(parents=True, exist_ok=True)
    (site / "owners-1.dist-info/METADATA").write_text("Name: owners\nVersion: 1\n")
    (site / "owners-1.dist-info/entry_points.txt").write_text("[jit_context.generators]\nowners = jit_owners:generate")
    (site / "jit_owners.py").write_text(source)
    return {"PYTHONPATH": os.fspath(site)}


def the_manuals_generator():
    return re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/sources.md").read_text(), re.S)[1]


def test_the_manuals_generator_works(project, tmp_path):
    project.write(".github/CODEOWNERS", "# who\n/src/billing/ @shop/payments\n")
    project.jit("generate", env=install(tmp_path, the_manuals_generator()))
    assert "@shop/payments" in project.edit("src/billing/totals.py").context


@pytest.mark.parametrize(
    ("line", "said"), [("raise KeyError('x')", "raised KeyError"), ("return ['text']", "must yield dicts")]
)
def test_a_broken_generator_keeps_its_entries_and_stops_no_other(project, tmp_path, line, said):
    project.write(".github/CODEOWNERS", "/src/ @shop/payments\n")
    project.jit("generate", env=install(tmp_path, the_manuals_generator()))
    module(project, "billing")
    assert said in project.jit("generate", status=1, env=install(tmp_path, f"def generate(root): {line}"))
    assert len(entries(project, "35-owners")) == 1 and entries(project, "10-auto")


def test_a_generators_bad_entries_are_named_and_stay_in_their_layer(project, tmp_path):
    drafts = [
        {"name": "../../00-manual/x", "body": "Fine.", "keywords": ["wombat"], "threshold": 0.5},
        {"name": "lost", "body": "x", "dimension": "../paths", "globs": "*"},
        {"name": "idle", "body": "x"},
    ]
    output = project.jit("generate", "owners", env=install(tmp_path, f"def generate(root): return {drafts}"))
    assert 'lost: "../paths" is not a dimension' in output and "idle: It has no" in output
    assert list(entries(project)) == ["vocabulary/35-owners/00-manual-x.md"]


def test_an_unknown_generator_is_refused_with_the_known_ones(project):
    assert "There are modules, groups, decisions and skills" in project.jit("generate", "modlues", status=2)


def test_templates_and_guides_for_users_are_left_out_of_a_monorepo(project):
    shared = "This package is part of the Acme toolkit, and follows its release schedule and its support policy."
    readmes = {
        "apps/web": "# React + Vite\n\nThis template provides a minimal setup to get React working in Vite.\n",
        "apps/site": "This is a Next.js project bootstrapped with `create-next-app`.\n\nOpen the browser now.\n",
        "packages/sdk": "# SDK\n\n## Quick start\n\n### First call\n\nCreate a client and fetch invoices.\n",
        "packages/cli": "# CLI\n\nGet it:\n\n```sh\nnpm install -g acme-cli\n```\n\nThen fetch your invoices.\n",
        "templates/worker": "# Worker\n\nYour queue consumer starts here, ready for deployment.\n",
        "packages/ledger": "# Ledger\n\nPostings are immutable and balance.\n\n## Getting started\n\nSign up first.\n",
        **{f"packages/{name}": f"# {name}\n\n{shared}\n" for name in ("alpha", "beta", "gamma")},
    }
    for folder, readme in readmes.items():
        project.write(f"{folder}/README.md", readme)
        project.write(f"{folder}/index.ts")
    project.jit("generate", "modules")
    [entry] = project.tree.glob("paths/*/*.md")
    assert entry.read_text().endswith("---\nPostings are immutable and balance.\n")
