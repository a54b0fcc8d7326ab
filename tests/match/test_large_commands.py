"""However long a line is, a rule holds or the user is told."""

import pytest

from jit_context.model import limits

GENERATED = "tool: Edit|Write\nglobs: gen/\nmode: block"


def test_a_file_is_seen_after_a_long_script(project):
    project.entry("tools/rule", "tool: Bash\nmatch: git add\nglobs: '*.pem'\nmode: block")
    script = "".join(f"total_{number} = add(a, b, c, d, e, f, g)\n" for number in range(300))
    assert project.bash(f"./tool <<'E'\n{script}E\ngit add certs/key.pem").decision == "deny"


def test_every_value_of_nested_loops_counts(project):
    project.entry("tools/rule", GENERATED)
    folders, names = " ".join(f"d{number}" for number in range(20)), "a.ts b.ts c.ts"
    loops = "for d in %s gen z; do for f in %s; do sed -i s/a/b/ $d/$f; done; done"
    assert project.bash(loops % (folders, names)).decision == "deny"


def test_a_heredoc_of_over_a_megabyte_meets_a_content_rule(project):
    project.entry("tools/rule", "tool: Write\nfield: content\nmatch: AKIA\nmode: block")
    filler = "a line of text\n" * 40_000
    assert project.bash(f"cat > a.txt <<'E'\n{filler}AKIA\n{filler}E").decision == "deny"


def test_a_folder_stands_for_what_is_in_it(project):
    project.entry("tools/rule", "tool: Edit|Write\nglobs: '*.lock'\nmode: block")
    project.entry("paths/locks", "globs: '*.lock'")
    project.write("web/app/yarn.lock")
    project.write("docs/a.md")
    replies = [project.bash(command) for command in ("rm -r web", "mv web old", "rm -r docs", "cp -r web copy")]
    assert [(reply.decision, reply.context) for reply in replies] == [
        ("deny", ""),
        ("deny", ""),
        (None, ""),
        (None, ""),
    ]


@pytest.mark.parametrize(
    ("limit", "most", "command"),
    [
        ("COMMAND", 20, "echo " + "a" * 30),
        ("COMMAND_WORDS", 5, "echo a b c d e f"),
        ("COMMAND_DEPTH", 2, "echo $(echo $(echo $(echo $(pwd))))"),
        ("COMMAND_WORK", 1000, "echo {a,b}{c,d}{e,f}{g,h}{i,j}"),
        ("COMMAND_AS_TEXT", 10, "echo 'is never closed"),
        ("FILES_FOLLOWED", 2, "cat config/*"),
        ("NAMES_LISTED", 2, "rm -r config"),
        ("PATCH", 3, "git apply config/a"),
    ],
)
def test_the_user_is_told_of_each_limit_that_a_line_meets(project, monkeypatch, limit, most, command):
    project.entry("tools/rule", "tool: Read|Write|Bash\nmatch: ~^never$|^$\nmode: block")
    for name in "abc":
        project.write(f"config/{name}", "some text")

    def notices():
        return " ".join(project.evaluate("PreToolUse", tool_name="Bash", tool_input={"command": command})["notices"])

    assert "limit" not in notices()
    monkeypatch.setattr(getattr(limits, limit), "most", most)
    assert getattr(limits, limit).notice() in notices()
