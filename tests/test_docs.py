"""A `markdown PATH` block is saved in the tree, and a `console` block is run and must print what it shows."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from jit_context.cli.app import COMMANDS
from jit_context.compiler.keys import KEYS
from tests.project import JIT, REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def has_examples(page):
    return any(path or kind == "console" for kind, path, _ in blocks(page))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_do_what_the_page_shows(project, page):
    environment = os.environ | {"PATH": f"{Path(JIT).parent}{os.pathsep}{os.environ['PATH']}"}
    for kind, path, text in blocks(page):
        if path:
            project.write(project.tree / path, text)
        elif kind == "python":
            subprocess.run([sys.executable, "-c", text], cwd=project.root, check=True)
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M) if kind == "console" else ():
            done = subprocess.run(
                command, shell=True, cwd=project.root, env=environment, capture_output=True, text=True
            )
            assert done.stdout + done.stderr == shown, command
    report = project.json("dry-run", "--strict")
    assert report["problems"] == []
    if page.name == "cookbook.md":
        assert [{one["key"] for one in entry["examples"]} for entry in report["verdicts"]] == [{"fires", "quiet"}] * 15


def test_the_manual_names_every_command_and_key():
    text = {page.stem: page.read_text("utf-8") for page in PAGES}
    assert [name for names in COMMANDS.values() for name in names if f"`jit {name}" not in text["commands"]] == []
    assert [key for keys in KEYS.values() for key in keys if f"`{key}`" not in text["entries"] + text["jev"]] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / file if file else page).read_text("utf-8"), re.M)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
