"""`jit adopt`: the plan, what it moves, adopting again, and undoing."""

import json
import os
import random
import re
import shutil
import subprocess
import sys

import pytest
import yaml

from jit_context.index.tree import Tree
from jit_context.sources.instructions import adopt
from jit_context.sources.instructions.adopted import fingerprint
from jit_context.sources.instructions.pieces import cut
from jit_context.sources.instructions.plan import read_plan
from jit_context.sources.instructions.survey import take_survey
from jit_context.sources.instructions.undo import undo
from tests.project import JIT

ROOT = """\
# Shop

A web shop. Ask before you add a dependency.

## Python: style

These are our conventions:

- Money is a Decimal.
- Do not catch Exception.

Templates are an exception.

## Commits

Start each subject with the ticket's number.

## Dunning

Dunning letters chase overdue invoices through the reminder mailer.
"""
WEB = """\
# Web

Be kind to screen readers.

## Styling

Colours are tokens.
"""
STYLE = "{lines: 5-12, place: move, globs: ['*.py']}"
COMMITS = "{lines: 14-16, place: move, before: [git commit]}"
DUNNING = "{lines: 18-20, place: reference, description: Dunning letters, fires: [chase the overdue invoices]}"
STYLING = "{lines: 5-7, place: move, globs: ['*.css']}"
LAYER = ".claude/jit-context/vocabulary/45-adopted"


def commit(project, subject="Change"):
    project.git("add", "-A")
    project.git("commit", "-qm", subject)


def snapshot(project):
    files = [path for path in project.root.rglob("*.md") if ".git" not in path.parts]
    return {path.relative_to(project.root).as_posix(): path.read_bytes() for path in files}


def text_of(project, file):
    return (project.root / file).read_text("utf-8")


def change(project, file, old, new):
    assert old in text_of(project, file)
    project.write(file, text_of(project, file).replace(old, new))


def plan_for(project, items_by_file, more=""):
    """The first item is in line 5 of the plan."""
    lines = ["files:"]
    texts = {document.file: document.text for document in take_survey(Tree(project.root.as_posix())).documents}
    for file, items in items_by_file.items():
        lines += [f"  {file}:", f"    digest: '{fingerprint(texts[file])}'", "    sections:"]
        lines += [f"      - {item}" for item in items]
    return "\n".join([*lines, more])


def apply(project, *items, file="AGENTS.md", more="", options=(), status=0):
    plan = project.write("../plan.yaml", plan_for(project, {file: items}, more))
    return project.jit("adopt", "--plan", plan, *options, status=status)


@pytest.fixture
def shop(project):
    shutil.rmtree(project.root / ".claude")
    project.git("init", "-q")
    project.write(".gitignore", "jit-adopt*.yaml\n")
    for file, text in {"AGENTS.md": ROOT, "web/AGENTS.md": WEB, "web/theme.css": "", "a.py": "", "b.css": ""}.items():
        project.write(file, text)
    commit(project, "Start")
    project.write("a.py", "pass")
    commit(project)
    return project


def test_an_entry_is_named_for_its_own_text_and_the_report_names_lines_that_point(shop):
    long_heading = "Changing the schema of Postgres and of ClickHouse"
    shop.write("AGENTS.md", f"# Shop\n\nSee the steps below.\n\n## Playbooks\n\n### {long_heading}\n\nMigrate.\n")
    commit(shop)
    assert 'AGENTS.md:3: words such as "see below"' in apply(shop, "{lines: 5-9, place: move, globs: ['*.py']}")
    assert [path.name for path in (shop.root / LAYER).iterdir()] == ["changing-the-schema-of-postgres.md"]


def test_alone_it_writes_only_a_plan_in_which_everything_stays(shop):
    before = snapshot(shop)
    assert "lines: 5-12" in shop.jit("adopt", "--dry-run") and not (shop.root / "jit-adopt.yaml").exists()
    assert "--plan jit-adopt.yaml" in shop.jit("adopt")
    sections = yaml.safe_load(text_of(shop, "jit-adopt.yaml"))["files"]["AGENTS.md"]["sections"]
    assert [(one["lines"], one["place"]) for one in sections] == [
        (n, "stay") for n in ("1-3", "5-12", "14-16", "18-20")
    ]
    assert snapshot(shop) == before and not (shop.root / ".claude").exists()
    shop.jit("adopt", "--plan", "jit-adopt.yaml")
    assert (text_of(shop, "AGENTS.md"), text_of(shop, "web/AGENTS.md")) == (ROOT, WEB)


def test_a_plan_that_someone_has_filled_in_is_never_overwritten(shop):
    shop.jit("adopt")
    shop.write("AGENTS.md", ROOT + "\nMore.\n")
    assert "jit-adopt.1" not in shop.jit("adopt")
    change(shop, "jit-adopt.yaml", "files:", "files:  # my note")
    assert "jit-adopt.1.yaml" in shop.jit("adopt") and "my note" in text_of(shop, "jit-adopt.1.yaml")


def test_moved_text_arrives_before_the_step_that_it_governs(shop):
    said = apply(shop, STYLE, COMMITS, DUNNING)
    assert re.search(r"AGENTS.md:5-12 +python-style.md +move +\d+ +2 of 2", said)
    assert re.search(r"dunning.md +reference +\d+ +0 of 2", said) and "Context for a typical commit" in said
    remains = text_of(shop, "AGENTS.md")
    assert "Ask before" in remains and "Decimal" not in remains and "`dunning.md`: Dunning letters" in remains
    assert "JIT_MIN_VERSION" in text_of(shop, ".claude/jit-context/config.env") and "JIT_MIN_VERSION" in said
    assert ROOT[ROOT.index("## Python") : ROOT.index("\n\n## Commits")] in shop.edit("new.py").reason
    assert "ticket's number" in shop.bash("git status").context
    assert "reminder mailer" in shop.prompt("chase the overdue invoices").context
    for path in (shop.root / LAYER).rglob("*.md"):
        assert yaml.safe_load(path.read_text("utf-8").split("---\n")[1])["title"]
    shop.jit("check", "--strict")
    assert shop.json("replay", "--commits", "1")["commits"][0]["before"] == len(ROOT)


def test_the_report_comes_first_and_names_a_glob_that_matches_nothing(shop):
    before = snapshot(shop)
    said = apply(shop, "{lines: 5-7, place: move, globs: [/theme.css]}", file="web/AGENTS.md", options=["--dry-run"])
    assert 'the glob "/theme.css" matches no file' in said and "0 of 2" in said and snapshot(shop) == before


def test_a_nested_file_is_given_only_to_a_host_that_would_not_load_it(shop):
    apply(shop, STYLING, file="web/AGENTS.md")
    assert text_of(shop, "AGENTS.md") == ROOT and "`styling.md`" in text_of(shop, "web/AGENTS.md")
    assert shop.read("b.css").context == ""
    context = shop.read("web/theme.css").context
    assert "Colours are tokens" in context and "screen readers" not in context
    on_codex = shop.bash("cat web/theme.css", session_id="other", turn_id="1", model="gpt-5.5").context
    assert "Colours are tokens" in on_codex and on_codex.count("screen readers") == 1


def test_another_hosts_file_keeps_to_that_host_and_a_copy_changes_with_its_twin(shop):
    shop.write("CLAUDE.md", ROOT)
    shop.write("GEMINI.md", ROOT.replace("Decimal", "Fraction"))
    commit(shop)
    shop.jit(
        "adopt", "--plan", shop.write("../plan.yaml", plan_for(shop, {"AGENTS.md": [STYLE], "GEMINI.md": [STYLE]}))
    )
    assert text_of(shop, "CLAUDE.md") == text_of(shop, "AGENTS.md") != ROOT
    context = shop.read("a.py").context
    assert context.count("Decimal") == 1 and "Fraction" not in context
    shop.jit("adopt", "--undo")
    assert text_of(shop, "CLAUDE.md") == text_of(shop, "AGENTS.md") == ROOT


def test_a_cited_guide_can_be_delivered_from_where_it_is(shop):
    shop.write("docs/db.md", "# Database\n\nNever edit an old migration.\n")
    shop.write("AGENTS.md", ROOT + "\n| Guide | Read when |\n|---|---|\n| docs/db.md | You write SQL |\n")
    commit(shop)
    assert 'source: "docs/db.md"' in shop.jit("adopt", "--dry-run")
    apply(shop, more="guides:\n  - {source: docs/db.md, place: move, globs: ['*.sql']}")
    assert "old migration" in shop.read("1.sql").context
    shop.jit("adopt", "--undo")
    assert not (shop.root / LAYER).exists() and "old migration" in text_of(shop, "docs/db.md")


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("{lines: 5-9, place: move, before: make}", "Lines 7-10 of AGENTS.md belong together"),
        ("{lines: 9-12, place: move, before: make}", "Lines 7-10 of AGENTS.md belong together"),
        ("{lines: 12-16, place: stay}", "overlap those of the item in line 5"),
        ("{lines: 18-99, place: stay}", "has only 20 lines"),
        ("{lines: many, place: stay}", "such as 12-40"),
        ("{lines: 5, place: move, before: make}", "only headings"),
        ("{lines: 5-12, place: moev}", 'Did you mean "move"?'),
        ("{lines: 5-12, place: move}", "needs `globs` or `before`"),
        ("{lines: 5-12, place: stay, globs: src/}", "no effect with `place: stay`"),
        ("{lines: 5-12, place: reference}", "needs a `description`"),
        ("{lines: 5-12, place: move, glob: src/}", 'Did you mean "globs"?'),
        ("{lines: 5-12, place: stay, place: move}", "given twice"),
        ("{lines: 5-12, place: move, globs: ['!src/']}", "only excludes"),
        ("{lines: 5-12, place: move, before: edit}", "globs"),
        ("{lines: 5-12, place: move, globs: *.py}", "in quotes"),
        ("{lines: 5-12, place: correct, entry: ../../x.md}", "adopted from AGENTS.md"),
    ],
)
def test_a_bad_plan_changes_nothing_and_each_mistake_has_its_line(shop, item, message):
    before = snapshot(shop)
    said = apply(shop, COMMITS, item, status=2)
    assert re.search(rf"plan.yaml:6: .*{re.escape(message)}", said) and snapshot(shop) == before


def test_every_mistake_is_told_at_once_and_a_changed_file_needs_a_new_plan(shop):
    said = apply(shop, "{lines: 0, place: stay}", "{lines: 5-12}", more="guides: [{source: a.md}]", status=2)
    assert "3 mistakes" in said
    plan = shop.write("../plan.yaml", plan_for(shop, {"AGENTS.md": [STYLE]}))
    shop.write("AGENTS.md", "New.\n\n" + ROOT)
    assert "has changed since" in shop.jit("adopt", "--plan", plan, status=2)
    assert "Not committed" in apply(shop, "{lines: 16-18, place: move, before: make}", status=2)


def test_entries_that_git_would_ignore_are_not_written(shop):
    shop.write(".gitignore", ".claude/\n")
    assert "teammates would lose" in apply(shop, STYLE, status=2) and text_of(shop, "AGENTS.md") == ROOT


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("One.\n\nTwo.", [0, 2]),
        ("Lead-in.\n\n- a\n\n- b\n\n| x |\n|---|\n\n```\nx\n\ny\n```\n\nNext.", [0, 15]),
        ("As follows:\n\nThe thing.", [0]),
        ("**Bold heading**\n\nIts text.", [0]),
        ("1. a\n\nAside.\n\n2. b\n\nNext.", [0, 6]),
        ("<details>\n\nOne.\n\nTwo.\n\n</details>\n\nNext.", [0, 8]),
        ("---\nname: x\n---\n# Title\nText.", [3, 4]),
    ],
)
def test_where_a_section_may_be_divided(text, starts):
    assert [piece.start for piece in cut(".", "AGENTS.md", text)] == starts


@pytest.mark.parametrize(
    "fixed",
    [
        "<!-- BEGIN:nextjs-agent-rules -->\n# Next\n\nTheirs.\n<!-- END:nextjs-agent-rules -->",
        "<!-- rtk-instructions v2 -->\n## Rtk\n\n<!-- rule:1 -->\nTheirs.\n\n<!-- /rtk-instructions -->",
        "<!-- nx configuration start-->\n\nTheirs.\n\n<!-- nx configuration end-->",
        "<laravel-boost-guidelines>\n## Boost\n\nTheirs.\n</laravel-boost-guidelines>",
        "Theirs. <!-- a private note -->",
        "Theirs: @docs/more.md",
    ],
)
def test_other_tools_blocks_comments_and_imports_stay_in_the_file(shop, fixed):
    text = f"# Shop\n\n## Notes\n\nOurs, with `<!-- code -->`.\n\n{fixed}\n\n## Last\n\nOurs too.\n"
    shop.write("AGENTS.md", text)
    commit(shop)
    apply(shop, f"{{lines: 1-{text.count(chr(10))}, place: move, globs: ['*.py']}}")
    assert fixed in text_of(shop, "AGENTS.md") and "Ours" not in text_of(shop, "AGENTS.md")
    assert ("## Notes" in text_of(shop, "AGENTS.md")) == ("\n#" not in fixed)
    context = shop.read("a.py").context
    assert context.count("Ours") == 2 and "Theirs" not in context
    shop.jit("adopt", "--undo")
    assert text_of(shop, "AGENTS.md") == text


def test_files_that_are_not_the_projects_own_instructions_are_left_alone(shop):
    theirs = ["tests/fixtures/repo/AGENTS.md", ".agents/skills/x/AGENTS.md", ".ruler/AGENTS.md", "vendor/x/CLAUDE.md"]
    for file in [*theirs, "tests/fixtures/AGENTS.md"]:
        shop.write(file, WEB)
    shop.write("GEMINI.md", "<!-- Generated by Ruler -->\n" + WEB)
    shop.write("api/AGENTS.md", b"\0\1")
    commit(shop)
    shop.write("CLAUDE.local.md", "Mine.")
    result = shop.json("adopt")
    assert {one["file"] for one in result["left_alone"]} == {*theirs, "GEMINI.md", "api/AGENTS.md", "CLAUDE.local.md"}
    assert list(yaml.safe_load(result["text"])["files"]) == ["AGENTS.md", "tests/fixtures/AGENTS.md", "web/AGENTS.md"]


def test_with_nothing_to_read_it_fails(shop):
    shop.git("rm", "-q", "web/AGENTS.md")
    shop.write("AGENTS.md", b"\0\1")
    assert "AGENTS.md: It is not text" in shop.jit("adopt", status=2)
    assert "nothing to undo" in shop.jit("adopt", "--undo", status=2)


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8-sig", "\n")])
def test_a_file_is_read_and_written_as_it_was_saved(shop, encoding, line_end):
    saved = ROOT.replace("Money", "Money (€, déjà)").replace("shop", "café").replace("\n", line_end).encode(encoding)
    shop.write("AGENTS.md", saved)
    commit(shop)
    apply(shop, STYLE)
    assert "(€, déjà)" in shop.read("a.py").context
    assert f"## Commits{line_end}" in (shop.root / "AGENTS.md").read_bytes().decode(encoding)
    shop.jit("adopt", "--undo")
    assert (shop.root / "AGENTS.md").read_bytes() == saved


def test_a_long_run_is_cut_so_that_all_of_it_arrives(shop):
    paragraphs = [f"Paragraph {number}. " + "Word " * 600 for number in range(5)]
    shop.write("AGENTS.md", "## Long\n\n" + "\n\n".join(paragraphs) + "\n\n## List\n\n" + "- item\n" * 2000)
    commit(shop)
    assert "too long to arrive whole" in apply(shop, "{lines: 13-2014, place: move, before: make}", status=2)
    apply(shop, "{lines: 1-11, place: move, globs: ['*.py']}")
    given = shop.read("a.py").context + shop.edit("a.py").reason
    assert [given.count(text.strip()) for text in paragraphs] == [1] * 5


def test_undo_after_a_commit_keeps_the_edits_made_since(shop):
    apply(shop, STYLE, DUNNING)
    commit(shop)
    edits = [("Decimal", "Money object"), ("A web shop.", "The shop."), ("number.", "number.\n\nSign it.")]
    change(shop, f"{LAYER}/python-style.md", *edits[0])
    (shop.root / LAYER / "python-style.md").rename(shop.root / LAYER / "renamed.md")
    change(shop, "AGENTS.md", *edits[1])
    change(shop, "AGENTS.md", *edits[2])
    change(shop, "AGENTS.md", "<!-- jit:end", "Typed in the index.\n<!-- jit:end")
    commit(shop)
    before = snapshot(shop)
    assert "would get" in shop.jit("adopt", "--undo", "--dry-run") and snapshot(shop) == before
    shop.jit("adopt", "--undo")
    expected = ROOT
    for old, new in edits:
        expected = expected.replace(old, new)
    restored = text_of(shop, "AGENTS.md")
    assert "Typed in the index." in restored
    assert restored.replace("Typed in the index.", "").split() == expected.split()
    assert not list(shop.tree.glob("*/45-adopted"))


def test_any_plans_are_undone_to_the_byte(shop):
    blocks = [
        "# Top",
        "## Same",
        "## Other",
        "### Deep",
        "Same text.",
        "- a\n- b",
        "```\n# x\n\n```",
        "---",
        "<!-- c -->",
    ]
    tree, chance = Tree(shop.root.as_posix()), random.Random(1)
    for number in range(25):
        parts = [chance.choice([*blocks, *[f"Text {place}."] * 6]) for place in range(14)]
        text = "".join(part + chance.choice(["\n\n", "\n\n", "\n\n\n"]) for part in parts).rstrip("\n")
        shop.write("AGENTS.md", text := text + "\n" * (number % 3))
        for _ in range(2):
            survey = take_survey(tree)
            free = [piece for piece in survey.pieces["AGENTS.md"] if not (piece.fixed or piece.is_heading)]
            busy = {piece for one in survey.corrections["AGENTS.md"] for piece in one.pieces}
            items = [
                f"{{lines: {piece.start + 1}-{piece.last_line + 1}, place: move, before: make}}"
                for piece in free
                if piece not in busy and chance.random() < 0.5
            ]
            adoption = adopt.work_out(survey, read_plan(plan_for(shop, {"AGENTS.md": items}), survey))
            for placed in adoption.placed:
                shop.write(f".claude/jit-context/{placed.entry.file}", placed.entry.text)
            for file, remains in adoption.remains.items():
                shop.write(file, remains)
        undo(tree, dry_run=False)
        assert text_of(shop, "AGENTS.md") == text


@pytest.mark.parametrize("takes_whole_file", [True, False])
def test_a_section_that_a_merge_brings_back_corrected_is_a_correction(shop, takes_whole_file):
    apply(shop, STYLE, DUNNING)
    commit(shop)
    corrected = ROOT.replace("a Decimal", "an integer")
    if takes_whole_file:
        shop.write("AGENTS.md", corrected)
    else:
        change(shop, "AGENTS.md", "## Commits", corrected[ROOT.index("## Python") : corrected.index("\n\nStart each")])
    commit(shop)
    assert "correction" in shop.jit("adopt")
    assert "loses this line: - Money is a Decimal." in shop.jit("adopt", "--plan", "jit-adopt.yaml")
    context = shop.read("a.py").context
    assert "an integer" in context and "Decimal" not in context
    assert not re.search("integer|reminder mailer", text_of(shop, "AGENTS.md"))
    shop.jit("adopt", "--undo")
    assert text_of(shop, "AGENTS.md") == corrected


def test_a_correction_does_not_replace_an_entry_that_has_been_edited(shop):
    apply(shop, STYLE)
    change(shop, f"{LAYER}/python-style.md", "Templates", "Mail templates")
    shop.write("AGENTS.md", ROOT.replace("a Decimal", "an integer"))
    commit(shop)
    shop.jit("adopt")
    assert "has been edited" in text_of(shop, "jit-adopt.yaml")
    before = snapshot(shop)
    shop.jit("adopt", "--plan", "jit-adopt.yaml")
    assert snapshot(shop) == before


def test_text_that_someone_moved_back_is_left_alone(shop):
    apply(shop, STYLE, COMMITS)
    commit(shop)
    (shop.root / LAYER / "commits.md").unlink()
    change(shop, "AGENTS.md", "## Dunning", "## Commits\n\nStart each subject with the ticket's number.\n\n## Dunning")
    commit(shop)
    assert "moved back" in shop.jit("adopt", "--dry-run")
    apply(shop, "{lines: 5-11, place: move, before: make}")
    assert "ticket's number" in text_of(shop, "AGENTS.md") and "reminder mailer" not in text_of(shop, "AGENTS.md")


OLD_ADOPTION = {
    "AGENTS.md": "# Shop\n\nA web shop. Ask before you add a dependency.\n\n## Python: style\n\n"
    "These are our conventions:\n\n- Do not catch Exception.\n\n"
    "## Commits\n\nStart each subject with the ticket's number.\n\n"
    "<!-- jit:begin (written by `jit export`) -->\n## More instructions\n\n"
    "- `vocabulary/45-adopted/`\n  - `dunning.md`: Dunning\n<!-- jit:end -->\n",
    "web/AGENTS.md": "Moved to `.claude/jit-context/paths/45-adopted/web/duties.md`."
    " Read it unless jit's hooks deliver it.\n",
    f"{LAYER}/python-style.md": "---\ntitle: Python: style\ndescription: Money\n---\n## Python: style\n\n"
    "These are our conventions:\n\n- Money is a Decimal.\n\nTemplates are an exception.\n",
    f"{LAYER}/dunning.md": "---\ndescription: Letters\n---\n" + ROOT[ROOT.index("## Dunning") :],
    f"{LAYER}/web/styling.md": "---\ntitle: web: Styling\ndescription: Colours\n---\n" + WEB[WEB.index("## Sty") :],
    ".claude/jit-context/paths/45-adopted/web/duties.md": "---\nwithin: /web/\n---\n# Web\n\n"
    f"Be kind to screen readers.\n\nMore in `{LAYER}/web/`, a file each:\n- Styling\n",
    ".claude/jit-context/tools/45-adopted/no-x.md": "---\ntool: Bash\nmatch: x y\nmode: block, shadow\n---\n"
    "Do not catch Exception.\n",
}


@pytest.mark.parametrize("is_committed", [True, False])
def test_what_release_0_2_adopted_is_undone_with_the_edits_made_since(shop, is_committed):
    for file, text in OLD_ADOPTION.items():
        shop.write(file, text)
    if is_committed:
        commit(shop)
    assert "jit adopt --undo" in shop.jit("adopt", status=2) and "jit adopt --undo" in shop.jit("doctor", status=None)
    change(shop, f"{LAYER}/python-style.md", "a Decimal.", "an integer.\n- Dates are in UTC.")
    change(shop, f"{LAYER}/python-style.md", "\nTemplates are an exception.\n", "")
    change(shop, "web/AGENTS.md", "deliver it.", "deliver it. Ask Design first.")
    shop.jit("adopt", "--undo")
    expected = ROOT.replace("a Decimal.", "an integer.\n- Dates are in UTC.")
    assert text_of(shop, "AGENTS.md") == expected.replace("Templates are an exception.\n\n", "")
    assert text_of(shop, "web/AGENTS.md") == f"{WEB}\nAsk Design first.\n"
    assert not list(shop.tree.glob("*/45-adopted"))


def test_an_old_adoption_without_its_history_still_loses_no_line(shop):
    for file, text in OLD_ADOPTION.items():
        shop.write(file, text)
    shop.git("checkout", "-q", "--orphan", "squashed")
    commit(shop)
    shop.jit("adopt", "--undo")
    for file, original in (("AGENTS.md", ROOT), ("web/AGENTS.md", WEB)):
        assert set(text_of(shop, file).split("\n")) == set(original.split("\n"))


def fake_agent(project, *replies):
    """Stands in for the `claude` program. Returns the environment that finds it, and the file of its questions."""
    questions = project.root.parent / "questions.jsonl"
    program = project.write(
        "../bin/claude",
        f"#!{sys.executable}\nimport json, sys\n"
        f"with open({str(questions)!r}, 'a') as file: print(json.dumps(sys.stdin.read()), file=file)\n"
        f"print({replies!r}[len(open({str(questions)!r}).readlines()) - 1])\n",
    )
    program.chmod(0o755)
    return {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}, questions


def test_an_agent_is_started_only_when_asked_and_is_shown_its_mistakes(shop):
    plans = [plan_for(shop, {"AGENTS.md": [item]}) for item in ("{lines: 5-9, place: move, before: make}", STYLE)]
    env, questions = fake_agent(shop, *(f"Here it is:\n```yaml\n{plan}```" for plan in plans))
    shop.jit("adopt", env=env)
    assert not questions.exists()
    shop.jit("adopt", "--agent", "claude", env=env)
    first, second = map(json.loads, questions.read_text().splitlines())
    assert "9\t- Money is a Decimal." in first and "HOW TO CHOOSE" in first and "belong together" in second
    assert "Decimal" in shop.read("a.py").context and STYLE in text_of(shop, "jit-adopt.yaml")


def test_an_agent_that_gives_no_plan_changes_nothing(shop):
    env, _ = fake_agent(shop, *["I would rather not."] * 3)
    before = snapshot(shop)
    assert "nothing was changed" in shop.jit("adopt", "--agent", "claude", env=env, status=2)
    assert "Name one of" in shop.jit("adopt", "--agent", "vim", status=2) and snapshot(shop) == before


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal.")
@pytest.mark.parametrize(("typed", "is_asked", "is_applied"), [("\n", 0, 0), ("y\nn\n", 1, 0), ("y\n\n", 1, 1)])
def test_in_a_terminal_it_offers_the_agent_and_asks_before_it_applies(shop, typed, is_asked, is_applied):
    env, questions = fake_agent(shop, plan_for(shop, {"AGENTS.md": [STYLE]}))
    keyboard, terminal = os.openpty()
    os.write(keyboard, typed.encode())
    subprocess.run([JIT, "adopt"], cwd=shop.root, env=os.environ | env, stdin=terminal, stdout=terminal, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert (questions.exists(), text_of(shop, "AGENTS.md") != ROOT) == (is_asked, is_applied)


def test_a_plan_that_was_pasted_from_a_chat_is_read(shop):
    pasted = plan_for(shop, {"AGENTS.md": [STYLE]}).replace("  ", "\t").replace("place: ", "place:\u00a0")
    shop.jit("adopt", "--plan", shop.write("../plan.yaml", f"```yaml\n{pasted}```\n".encode("utf-16")))
    assert "Decimal" in shop.read("a.py").context


def test_applying_a_plan_again_finishes_what_was_cut_short_and_doubles_nothing(shop):
    plan = shop.write("../plan.yaml", plan_for(shop, {"AGENTS.md": [STYLE], "web/AGENTS.md": [STYLING]}))
    shop.jit("adopt", "--plan", plan)
    finished = snapshot(shop)
    shop.write("web/AGENTS.md", WEB)
    assert "moved already" in shop.jit("adopt", "--plan", plan) and snapshot(shop) == finished
    change(shop, "../plan.yaml", "*.py", "*.pyi")
    assert "edited since" in shop.jit("adopt", "--plan", plan, status=2)


@pytest.mark.parametrize("other", ["Run the tests with pytest now.", "Run the tests with vitest now."])
@pytest.mark.parametrize("parent", ["## Front\n\nJS.\n\n", ""])
def test_a_section_that_stayed_is_never_taken_for_its_twin_that_moved(shop, parent, other):
    text = f"# P\n\n## Back\n\nGo.\n\n### Test\n\nRun the tests with pytest now.\n  \n{parent}### Test\n\n{other}\n"
    shop.write("AGENTS.md", text)
    commit(shop)
    apply(shop, "{lines: 7-9, place: move, before: make}")
    commit(shop)
    assert "place: correct" not in shop.jit("adopt", "--dry-run")
    shop.jit("adopt", "--undo")
    assert text_of(shop, "AGENTS.md") == text


def test_every_host_gets_the_entries_of_agents_md_unless_it_has_its_own_version(shop):
    shop.write("CLAUDE.md", "Be brief.\n")
    shop.write("GEMINI.md", ROOT + "\nMore.\n")
    commit(shop)
    assert "follow another file: Gemini CLI." in apply(shop, STYLE) and "Decimal" in shop.read("a.py").context
    shop.write("GEMINI.md", "@AGENTS.md\n")
    assert "gemini now follows AGENTS.md" in shop.jit("doctor", status=None)


def test_a_file_that_is_imported_by_way_of_another_is_followed(shop):
    shop.git("mv", "AGENTS.md", "GEMINI.md")
    shop.write("CLAUDE.md", "@docs/ai.md\n")
    shop.write("docs/ai.md", "@../GEMINI.md\n")
    commit(shop)
    apply(shop, STYLE, file="GEMINI.md")
    assert "Decimal" in shop.read("a.py").context


def test_undo_follows_a_file_that_has_been_renamed(shop):
    apply(shop, STYLE)
    commit(shop)
    shop.git("mv", "AGENTS.md", "CLAUDE.md")
    shop.write("AGENTS.md", "@CLAUDE.md\n")
    shop.jit("export")
    shop.jit("adopt", "--undo")
    assert (text_of(shop, "CLAUDE.md"), text_of(shop, "AGENTS.md")) == (ROOT, "@CLAUDE.md\n")


def test_undo_keeps_a_paragraph_under_its_heading_and_says_what_it_was_unsure_of(shop):
    shop.write("AGENTS.md", "# P\n\n## Prod\n\nBe careful.\n\nNever drop tables.\n\n## Scratch\n\nPlay.\n")
    commit(shop)
    apply(shop, "{lines: 7, place: move, before: psql}")
    change(shop, "AGENTS.md", "## Prod\n\nBe careful.\n\n## Scratch", "## Local\n\nAny.\n\n## Prod\n\nCare.\n\n## Toy")
    assert "See that it is in its place" in shop.jit("adopt", "--undo")
    assert "Never drop" in text_of(shop, "AGENTS.md").partition("## Prod")[2].partition("## Toy")[0]


def test_undo_keeps_both_versions_of_a_section_that_came_back_changed_and_says_so(shop):
    apply(shop, COMMITS)
    change(shop, "AGENTS.md", "## Dunning", "## Commits\n\nStart each subject with the issue's number.\n\n## Dunning")
    assert 'two versions of "## Commits"' in shop.jit("adopt", "--undo")
    assert text_of(shop, "AGENTS.md").count("Start each subject") == 2
