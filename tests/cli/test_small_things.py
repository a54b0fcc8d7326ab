import pytest


@pytest.mark.parametrize(("env", "width"), [({}, 100), ({"COLUMNS": "60"}, 60)])
def test_the_list_fits_the_terminal_and_keeps_names_whole(project, env, width):
    project.entry("tools/long-rule", f"title: {'A long title ' * 20}\ntool: Bash\nmatch: {'word ' * 50}\nmode: block")
    lines = project.jit("list", env=env).splitlines()
    assert lines[0].startswith("tools/00-manual/long-rule.md  block  A long title")
    assert max(map(len, lines)) == width


@pytest.mark.parametrize("command", [[], ["dry-run"], ["layers", "add"]])
def test_help_shows_no_value_after_a_switch(project, command):
    shown = project.jit(*command, "--help")
    assert "--help" in shown and "bool" not in shown


def test_new_writes_an_entry_for_every_session(project):
    project.jit("new", "vocabulary", "house", "--always", stdin="Write plainly.")
    assert "Write plainly." in project.start().context
    assert "keywords" not in (project.tree / "vocabulary/00-manual/house.md").read_text()
    assert "only in vocabulary" in project.jit("new", "paths", "a", "--always", "--globs", "a", status=2)


def test_new_writes_a_duty(project):
    duty = ["--match", "git commit", "--mode", "block", "--after", "src/**", "--until", "just fmt"]
    project.jit("new", "tools", "format", *duty, stdin="Format first.")
    commands = ("git commit", "just fmt && git commit")
    trials = [project.json("dry-run", "--edited", "src/a.rs", "--command", command) for command in commands]
    assert [trial["verdict"] for trial in trials] == ["deny", "none"]
    assert "needs `after`" in project.jit("new", "tools", "other", "--match", "x", "--until", "y", status=2)


def test_no_escape_character_reaches_the_question_to_the_user(project):
    project.entry("tools/deploy", "title: A\x1b[8m\ntool: Bash\nmatch: deploy\nmode: ask", "Sure?\x1b[2J\n\tहिंदी 👨‍💻")
    reply = project.bash("deploy '\x1b]0;x\x07 \x9b \u202eprod'")
    assert reply.decision == "ask" and set(reply.reason).isdisjoint("\x1b\x07\x9b\u202e")
    assert reply.reason.endswith("Sure?\\x1b[2J\n\tहिंदी 👨‍💻")


@pytest.mark.parametrize(
    ("source", "is_delivered"), [("user", True), ("system", False), ("loop_wakeup", False), ("poll_event", False)]
)
def test_a_prompt_that_the_host_wrote_fires_nothing(project, source, is_delivered):
    project.entry("vocabulary/billing", "keywords: billing")
    assert ("BILLING" in project.prompt("billing", source=source).context) == is_delivered
