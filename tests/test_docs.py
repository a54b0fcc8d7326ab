"""The manual's examples do what it shows.

A `markdown PATH` block is saved in the tree, or in the project if PATH starts with `./`. A `console` block is run and
must print what it shows, where a line of `...` stands for any lines.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from jit_context.cli.app import COMMANDS
from jit_context.compiler.keys import KEYS
from tests.cli.test_help import EVERY_COMMAND
from tests.project import JIT, REPOSITORY

PAGES = [*sorted(REPOSITORY.glob("*.md")), *sorted((REPOSITORY / "docs").glob("*.md"))]
PROJECT_AS_SHOWN = "/home/you/shop"
GIT_SETTINGS = "[user]\nname = Test\nemail = test@example.com\n"


def blocks(page):
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def has_examples(page):
    return any(path or kind == "console" for kind, path, _ in blocks(page))


def is_as_shown(printed, shown):
    lines = [r"(?:.*\n)+" if line == "...\n" else re.escape(line) for line in shown.splitlines(keepends=True)]
    return re.fullmatch("".join(lines), printed) is not None


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_do_what_the_page_shows(project, home, page):
    (home / ".gitconfig").write_text(GIT_SETTINGS)
    if page.name == "cookbook.md":
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=project.root, check=True)  # for the rule on a branch
    environment = os.environ | {"PATH": f"{Path(JIT).parent}{os.pathsep}{os.environ['PATH']}"}
    for kind, path, text in blocks(page):
        if path:
            project.write(path if path.startswith("./") else project.tree / path, text)
        elif kind == "python":
            subprocess.run([sys.executable, "-c", text], cwd=project.root, check=True)
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M) if kind == "console" else ():
            done = subprocess.run(
                command, shell=True, cwd=project.root, env=environment, capture_output=True, text=True
            )
            printed = (done.stdout + done.stderr).replace(str(project.root), PROJECT_AS_SHOWN)
            assert is_as_shown(printed, shown), f"$ {command}\n{printed}"
    report = project.json("dry-run", "--strict")
    assert report["problems"] == []
    if page.name == "cookbook.md":
        recipes = page.read_text("utf-8").count("\n## ") - 1  # one heading is that of a recipe's document
        kinds = [{one["key"] for one in entry["examples"]} for entry in report["verdicts"]]
        assert kinds == [{"fires", "quiet"}] * recipes


def test_the_manual_names_every_command_and_key():
    text = {page.stem: page.read_text("utf-8") for page in PAGES}
    assert [name for names in COMMANDS.values() for name in names if f"`jit {name}" not in text["commands"]] == []
    assert [key for keys in KEYS.values() for key in keys if f"`{key}`" not in text["entries"] + text["judges"]] == []


def test_the_manual_names_every_option():
    """`jit new` has an option for each key, which the manual says once."""
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    commands = [command for typed, command in EVERY_COMMAND.items() if typed not in ("jit", "jit new")]
    options = {name for command in commands for option in command.params for name in option.opts if name[0] == "-"}
    assert [name for name in sorted(options) if not re.search(rf"{name}(?![\w-])", manual)] == []


def test_the_manual_names_every_rule_of_the_safety_layers():
    page = (REPOSITORY / "docs/layers.md").read_text("utf-8")
    for layer in ("git-safety", "destructive", "secrets"):
        rules = list((REPOSITORY / "layers" / layer / "tools").glob("*.md"))
        assert rules and [rule.stem for rule in rules if f"`{rule.stem}`" not in page] == []


def test_the_picture_shows_what_the_hook_says():
    drawn = subprocess.run([sys.executable, REPOSITORY / "scripts/draw-session"], capture_output=True, check=True)
    assert drawn.stdout == (REPOSITORY / "docs/session.svg").read_bytes(), "Run scripts/draw-session again."


def test_the_readme_lists_every_page():
    readme = (REPOSITORY / "README.md").read_text("utf-8")
    others = [page.relative_to(REPOSITORY).as_posix() for page in PAGES if page.name != "README.md"]
    assert [page for page in others if f"({page})" not in readme.partition("## Manual")[2]] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / file if file else page).read_text("utf-8"), re.M)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]
