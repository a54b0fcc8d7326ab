"""No code outside `hosts/` names a host."""

import re

import pytest

from tests.project import REPOSITORY

PACKAGE = REPOSITORY / "jit_context"
# A parser has a cursor too, so that host counts only as a folder, a variable, a quoted name or a word in a sentence.
HOST = re.compile(
    r"""(?i:claude|codex|gemini|copilot|opencode)|\.cursor\b|CURSOR_|["']cursor["']|[a-z,] Cursor [a-z]"""
)
# Where the tree is, whichever host reads it, and another tool whose trees we read.
NOT_A_HOST = re.compile(r"\.claude\b|claude-jit-context")
# These read and write other tools' rule files, whose formats are known by their makers' names.
FILE_FORMATS = ("sources/importers/", "sources/instructions/", "cli/import_.py")
# These know texts and commands that may turn up in any host's session, or that a user types.
TEXTS = ("match/prompt_text.py", "match/facts/shows_secret/", "cli/examples.py")


def names_a_host(line):
    return bool(HOST.search(NOT_A_HOST.sub("", line)))


def test_only_the_adapters_name_a_host():
    found = []
    for path in sorted(PACKAGE.rglob("*.py")):
        name = path.relative_to(PACKAGE).as_posix()
        if not name.startswith(("hosts/", *FILE_FORMATS, *TEXTS)):
            lines = path.read_text("utf-8").splitlines()
            found += [f"{name}:{number}" for number, line in enumerate(lines, 1) if names_a_host(line)]
    assert found == []


@pytest.mark.parametrize(
    ("line", "is_found"),
    [
        ('if event.host == "cursor":', True),
        ('getenv("CLAUDE_PROJECT_DIR")', True),
        ("# Codex cannot ask", True),
        ('f"{root}/.claude/jit-context"', False),
        ("def take(cursor: Cursor) -> None:", False),
    ],
)
def test_what_counts_as_naming_one(line, is_found):
    assert names_a_host(line) == is_found
