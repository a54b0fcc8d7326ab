import pytest

from jit_context.errors import JitError
from jit_context.insight.figures import parse_span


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


def test_a_suggestion_alone_is_no_verdict_but_is_shown(project):
    project.entry(
        "vocabulary/releases",
        "keywords: shipit\ndescription: How to cut a release and publish the changelog",
        "Tag the release, and publish the changelog.",
    )
    prompt = ("--prompt", "where is the changelog for the website")
    trial = project.json("dry-run", *prompt)
    assert (trial["verdict"], [hit["outcome"] for hit in trial["hits"]]) == ("none", ["suggested"])
    assert "These entries may fit" in project.jit("dry-run", *prompt, "--show")
    assert project.json("dry-run", "--prompt", "shipit")["verdict"] == "remind"


def test_off_says_when_a_name_is_in_several_trees_and_a_path_takes_one(project):
    project.git("init", "-q")
    nested = "api/.claude/jit-context/tools/00-manual/no-wipe.md"
    project.entry("tools/no-wipe", "tool: Bash\nmatch: acme wipe\nmode: block")
    project.write(nested, "---\ntool: Bash\nmatch: acme drop\nmode: block\n---\nNo.\n")
    assert "is in 2 trees" in project.jit("off", "no-wipe")
    project.jit("on")
    assert "trees" not in project.jit("off", nested)
    assert [project.bash(f"cd api && acme {verb}").decision for verb in ("wipe", "drop")] == ["deny", None]


@pytest.mark.parametrize(("text", "seconds"), [("1 hour", 3600), ("2 Days", 172_800), ("1hr 30mins", 5400)])
def test_a_length_of_time_may_be_spelt_out(text, seconds):
    assert parse_span(text, "--for") == seconds


def test_a_month_is_not_taken_for_a_minute():
    with pytest.raises(JitError, match='"1 month" is not'):
        parse_span("1 month", "--for")


def test_check_does_not_say_that_a_path_which_never_existed_is_gone(project):
    project.git("init", "-q")
    project.entry("vocabulary/tax", "keywords: tax", "See `src/tax.py`.")
    assert '"src/tax.py", which does not exist' in project.jit("check")
