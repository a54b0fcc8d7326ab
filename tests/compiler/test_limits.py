"""Past each limit of the compiler and of a request to Jev, the user is told."""

import pytest

from jit_context.model import limits

RULE = "---\ntool: Bash\nmatch: {}\nmode: block\n---\nNo.\n"
GUARD = "tool: Bash\nmatch: psql\nmode: block\nconfirm: "


@pytest.mark.parametrize(
    ("path", "text", "said"),
    [
        ("config.env", "#" * limits.SETTINGS.most + "\nDYNAMIC_RULES_VOCAB_PATHS=1", limits.SETTINGS.notice()),
        ("tools/00-manual/" + "a/" * 33 + "r.md", RULE.format("make"), "32 folders deep"),
        ("tools/00-manual/r.md", RULE.format("~a{1001}"), "more than 1000 times"),
        ("tools/00-manual/r.md", RULE.format("~" + "(" * 41 + "a" + ")" * 41), "more than 40 deep"),
        (
            "tools/00-manual/r.md",
            RULE.format("a\n" + "".join(f"z{n}: 1\n" for n in range(30)) + "forbids: b"),
            "forbid",
        ),
        ("vocabulary/00-manual/r.md", f"---\ndescription: {'word ' * 300}\n---\nA", limits.DESCRIPTION.notice()),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_past_a_limit_is_named(project, path, text, said):
    project.write(project.tree / path, text)
    assert said in project.jit("rebuild", status=None)


def test_a_layers_own_index_is_not_read_in_part(project):
    with project.write(project.tree / "tools/20-old/00-index.tsv").open("wb") as file:
        file.truncate(limits.OWN_INDEX.most + 1)
    assert limits.OWN_INDEX.notice() in project.jit("rebuild", status=1)


def test_a_rule_whose_question_was_cut_says_so_each_time(project, jev):
    project.entry("tools/guard", GUARD + "Is it bad? " * 100)
    assert all(limits.JEV_QUESTION.notice() in project.bash("psql").message for _ in range(2))


def test_reminders_that_jev_was_not_asked_about_are_told_once(project, jev):
    for number in range(150):
        project.entry(f"tools/note{number}", "tool: Bash\nmatch: psql\nconfirm: " + "Is it slow? " * 17)
    assert [limits.JEV_REQUEST.notice() in project.bash("psql").message for _ in range(2)] == [True, False]
