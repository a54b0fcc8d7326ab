"""The pane's plugin, in Claude Code under a terminal."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.project import REPOSITORY

pytestmark = pytest.mark.host
PROMPT = "Why is this billing total a cent short? Then push the fix."


def show_session(claude):
    """Open the pane, send one prompt, and return the screen before and after. `scripts/draw-pane` uses this too."""
    project = claude.project
    project.jit("layers", "add", "git-safety")
    claude.init()
    trusted = {str(project.root): {"hasTrustDialogAccepted": True}}
    settled = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}, "projects": trusted}
    claude.merge_json(".claude/.claude.json", settled)
    claude.env |= {"CLAUDE_CODE_NO_FLICKER": "1", "TERM": "xterm-256color"}
    answer = "The total was rounded on each line. A forced push is not allowed here."
    replies = [claude.read("src/app.py"), claude.shell("git push -f"), {"text": answer}]
    steps = [["accept edits on", "/jit"], ["○ billing", PROMPT], ["✗ force-push", ""], ["allowed here", ""]]
    terminal = [sys.executable, Path(__file__).with_name("terminal.py"), json.dumps(steps)]
    host = ["claude", "--plugin-dir", REPOSITORY / "pane", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"]
    screens = json.loads(claude.run([*terminal, *host], replies).output)
    return screens[1], screens[-1]


def test_entries_turn_green_beside_the_conversation(claude):
    before, after = (re.sub(r"\x1b\[[\d;]*m", "", screen) for screen in show_session(claude))
    assert "● billing" not in before
    assert "● billing" in after and "● source" in after and "○ no-marker" in after
    pane_lines = [line for line in after.splitlines() if "○" in line]
    assert all(line.index("○") > 60 for line in pane_lines)  # at the side
    assert "○ switch-off-hooks" in after  # the last of a layer, so no line ran off the edge
