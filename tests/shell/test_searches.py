"""The files that a search lists for another command, and folders that a line does not spell out."""

import pytest

from jit_context.model import limits


@pytest.fixture
def shop(project):
    project.write("gen/client.ts", "export const oldName = 1\n")
    project.write("src/cart.py", "oldName = only_here\n")
    project.write(".env", "KEY=oldName\n")
    project.entry("tools/generated", "tool: Edit|Write\nglobs: gen/\nmode: block")
    project.entry("tools/secret", "tool: Read\nglobs: .env\nmode: block")
    return project


def test_a_command_counts_for_the_files_that_a_search_lists_for_it(shop):
    commands = [
        "grep -rl oldName . | xargs sed -i s/oldName/newName/",
        "grep -rli OLDNAME | sort | xargs -I{} sed -i s/a/b/ {}",
        "git grep -lE 'nowhere|olds?Name' | xargs perl -pi -e s/a/b/",
        r"sed -i s/a/b/ $(rg -l '\bold[A-Z]ame\b' -g '*.ts')",
        'for f in $(grep -rl oldName .); do rm "$f"; done',
        "grep -rl KEY . | xargs cat",
    ]
    assert [command for command in commands if shop.verdict(command) != "deny"] == []


def test_it_does_not_count_for_the_files_that_the_search_leaves_out(shop):
    commands = [
        "grep -rl only_here . | xargs sed -i s/a/b/",
        "grep -rl oldName src | xargs sed -i s/a/b/",
        "grep -rl oldName --include='*.py' . | xargs sed -i s/a/b/",
        "grep -rl oldName --exclude-dir=gen . | xargs sed -i s/a/b/",
        "grep -rl oldName . | grep -v gen/ | xargs sed -i s/a/b/",
        "rg -l oldName -g '!gen/**' | xargs sed -i s/a/b/",
        "rg -l oldName -t py | xargs sed -i s/a/b/",
        "rg -l KEY | xargs cat",
        "grep -rl oldName . | xargs wc -l",
        "grep -rl oldName . | xargs grep -n const",
        "grep -r oldName .",
    ]
    assert [command for command in commands if shop.verdict(command) != "none"] == []


def test_the_user_is_told_when_a_search_has_too_much_to_read(shop, monkeypatch):
    monkeypatch.setattr(limits.SEARCHED, "most", 10)
    answer = shop.evaluate("PreToolUse", tool_name="Bash", tool_input={"command": "grep -rl x . | xargs rm"})
    assert limits.SEARCHED.notice() in answer["notices"]


def test_the_user_is_told_once_that_paths_in_an_unknown_folder_are_guessed(shop):
    for command in ('cd "$DIR" && make', 'cd "$DIR" && rm /tmp/a', 'cd "$DIR"; cd /tmp; rm a', "d=src; cd $d; rm a"):
        assert shop.bash(command).raw == {}
    assert "does not spell out" in shop.bash('cd "$DIR" && sed -i s/a/b/ client.ts').message
    assert shop.bash('cd "$OTHER" && rm client.ts').raw == {}
