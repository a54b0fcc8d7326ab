"""What `before`, `only_if`, `mask` and `agent` compile into."""

import pytest

from jit_context.compiler.entries import compile_entry
from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import read_fields
from jit_context.compiler.problems import Broken
from jit_context.compiler.releases import needed_by
from jit_context.compiler.settings import Settings


def compiled(dimension, frontmatter):
    form = Form(f"{dimension}/00-manual/a.md", read_fields(frontmatter.split("\n")))
    return compile_entry(form, "Text.", "", Settings())


@pytest.mark.parametrize("dimension", ["vocabulary", "paths"])
@pytest.mark.parametrize(
    "typed",
    [
        "git commit, gh pr create",
        "git commit|gh pr create",
        "[git commit, gh pr create]",
        "\n- git commit\n- gh pr create",
    ],
)
def test_before_is_a_trigger_by_itself(dimension, typed):
    entry = compiled(dimension, f"before: {typed}")
    assert [pattern["text"] for pattern in entry.before] == ["git commit", "gh pr create"]
    assert not entry.before_edit


def test_before_edit_is_not_a_command():
    entry = compiled("paths", "globs: db/\nbefore: Edit, ~migrate{1,2}")
    assert (entry.before_edit, [pattern["text"] for pattern in entry.before]) == (True, ["migrate{1,2}"])


def test_a_fact_is_a_trigger_by_itself():
    assert compiled("tools", "tool: Bash\nonly_if: loses-work\nmode: block").only_if == "loses-work"


@pytest.mark.parametrize("typed", ["match: ~tok_\\w+", "only_if: shows-secret"])
def test_a_mask_guards_but_does_not_refuse(typed):
    entry = compiled("tools", f"tool: *\nfield: output\nmode: mask\n{typed}")
    assert (entry.action, entry.is_guard, entry.can_refuse) == ("mask", True, False)


@pytest.mark.parametrize(("version", "verdict"), [("0.3", "deny"), ("99.0", "none")])
def test_an_entry_can_be_off_for_older_releases_alone(project, version, verdict):
    project.entry("tools/a", f"tool: Bash\nmatch: make\nmode: block\nenabled: false\nenabled_from: {version}")
    assert project.verdict("make") == verdict


@pytest.mark.parametrize(
    ("frontmatter", "release"),
    [
        ("keywords: before", ""),
        ("before: git commit", "0.3.0"),
        ("mode: shadow, Mask", "0.3.0"),
        ("mode: block", ""),
        ("mode: deny", "0.3.0"),
    ],
)
def test_an_entry_says_which_release_it_needs(frontmatter, release):
    assert needed_by(f"---\n{frontmatter}\n---\nsource: text") == release


def test_agents_are_in_lower_case():
    assert compiled("replies", "match: x\nagent: Explore, main").agents == ["explore", "main"]


@pytest.mark.parametrize(
    ("dimension", "frontmatter", "told"),
    [
        ("vocabulary", "keywords: a\nbefore: edit", "Name them in `globs`"),
        ("tools", "tool: Bash\nonly_if: raining", "Use loses-work or shows-secret"),
        ("paths", "globs: a\nhost: kodex", "no host is called"),
        ("paths", "globs: a\nonly_if: loses-work", "works only in tools"),
        ("tools", "tool: Bash\nmatch: a\nmode: mask", "Add `field: output`"),
        ("tools", "tool: Bash\nfield: output\ncommand: ls\nmode: mask", "says what to mask"),
        ("tools", "tool: Bash\nfield: output\nmatch: a\nmode: mask, once", "Drop `once`"),
        ("replies", "match: a\nmode: mask", "only a tool rule can mask"),
    ],
)
def test_a_key_that_cannot_work_says_why(dimension, frontmatter, told):
    with pytest.raises(Broken, match=told):
        compiled(dimension, frontmatter)


def test_each_command_of_an_until_is_a_step():
    (until,) = compiled("replies", "after: src/\nuntil: ./fmt && ./lint --all").until
    assert [step["words"] for step in until["steps"]] == [["./fmt"], ["./lint", "--all"]]
