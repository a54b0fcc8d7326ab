"""What a line tells of its commands beside their words."""

import pytest

from jit_context.model.call import CMD, READS
from jit_context.shell import files, follower
from jit_context.shell.line import Line
from jit_context.shell.published import Published
from jit_context.shell.run import ERREXIT


def run_named(name, text):
    return next(run for run in Line(text, "/shop").runs if run.name == name)


@pytest.mark.parametrize(
    ("text", "ends_line"),
    [
        ("set -eu; check; ls", True),
        ("{ set -o errexit; }; check; ls", True),
        ("(set -e; check; ls)", True),
        ("bash -ec 'check; ls'", True),
        ("(set -e); check; ls", False),
        ("(set -e; check); ls", False),
        ("x=$(set -e); check; ls", False),
        ("set -e; set +e; check; ls", False),
        ("set -e; bash -c 'check; ls'", False),
    ],
)
def test_an_option_holds_in_the_shell_that_sets_it(text, ends_line):
    assert (ERREXIT in run_named("check", text).options) == ends_line


def test_a_line_of_cmd_is_read_as_its_acts():
    line = Line(r"cd src && rd /s /q old\files & type ..\.env", "/shop", CMD)
    assert {file.path: file.action for file in files.touched(line) if file.action} == {
        "/shop/src/old/files": "write",
        "/shop/.env": "read",
    }


@pytest.mark.parametrize("text", ["wsl -d Ubuntu cat /shop/.env", "curl -s file:///shop/.env"])
def test_a_file_is_read_through_wsl_or_by_its_address(text):
    assert [file.path for file in files.touched(Line(text, "/shop")) if file.action == READS] == ["/shop/.env"]


@pytest.mark.parametrize(
    ("text", "texts", "paths"),
    [
        ("grog comment 7 --body 'Looks fine'", ["Looks fine"], []),
        ("python post.py --title=Hello", ["Hello"], []),
        ("grog comment 7 --body-file /tmp/body.md", [], ["/tmp/body.md"]),
        ("gh pr comment --body-file /tmp/body.md", [], ["/tmp/body.md"]),
        ("git commit -F /tmp/m", [], ["/tmp/m"]),
    ],
)
def test_published_text_is_found_for_any_program(text, texts, paths):
    line = Line(text, "/shop")
    published = Published(line.runs[0], line, set())
    assert (published.texts, published.files) == (texts, paths)


def fail(*_):
    raise KeyError("a word of the line")


def test_a_fault_of_the_reader_leaves_the_line_matched_as_text(project, monkeypatch):
    project.entry("tools/force", "tool: Bash\nmatch: git push --force\nmode: block")
    project.jit("rebuild")
    monkeypatch.setattr(follower, "scan", fail)
    answer = project.evaluate("PreToolUse", tool_name="Bash", tool_input={"command": "ls && git push -f"})
    assert answer["verdict"] == "deny"
    assert ["matched as text" in notice and "a word" not in notice for notice in answer["notices"]] == [True, False]


def test_a_fault_in_finding_files_is_told(monkeypatch):
    monkeypatch.setattr(files, "_acts_of", fail)
    line = Line("rm a; rm b", "/shop")
    assert [file.path for file in files.touched(line)] == ["/shop/a"]
    assert line.has_unseen_files and "KeyError" in line.notices[0]


def test_a_package_that_is_only_named_is_not_run(project):
    project.entry("tools/tests", "tool: Bash\nmatch: pytest\nmode: block")
    commands = ["uv tree --package pytest", "uv lock --upgrade-package pytest", "uv run pytest"]
    assert [project.verdict(command) for command in commands] == ["none", "none", "deny"]
