"""The shell commands that hosts are given. None can exit 2, and each says what to do when the program is gone."""

import json
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from jit_context import system
from jit_context.hosts.registered import MARK

PYTHON = Path(sys.executable).as_posix()
LAUNCHER = (Path(__file__).parents[1] / "hook/launch.py").as_posix()
TEAM_MARK = ": jit-context-team;"
_RECORDED = '"${XDG_DATA_HOME:-$HOME/.local/share}/jit-context/launch"'


def _say(message: str) -> str:
    return "echo " + shlex.quote(json.dumps({"systemMessage": f"jit-context: {message}"}))


def _exec(python: str, launcher: str, arguments: str = "") -> str:
    python, launcher = shlex.quote(python), shlex.quote(launcher)
    return f"[ -x {python} ] && [ -r {launcher} ] && exec {python} -I -S {launcher}{arguments}"


def direct_command(python: str = PYTHON, launcher: str = LAUNCHER) -> str:
    """For a file of this machine alone."""
    gone = "its Python or its files are gone, so no rule is in force. Install it again, then run jit init."
    return f"{MARK} {_exec(python, launcher)}; {_say(gone)}"


def recorded_paths(command: str) -> tuple[str, str] | None:
    """The interpreter and launcher of a direct command, if it is exactly one that we would write."""
    with suppress(ValueError, IndexError):
        words = shlex.split(command)
        if command == direct_command(words[4], words[9]):
            return words[4], words[9]
    return None


def portable_command(via: str) -> str:
    """The same text on every machine and in every release, because Codex trusts a hook by its text."""
    gone = "jit is not installed, so no rule is in force. Install jit-context, then run jit init."
    recorded = f"via={via}; [ -r {_RECORDED} ] && . {_RECORDED}"
    return f"{MARK} {recorded}; command -v jit >/dev/null && jit hook --via=$via 2>/dev/null || {_say(gone)}"


def team_command() -> str:
    """For the committed settings: silent for whoever has the hooks or the plugin."""
    files = '"$CLAUDE_PROJECT_DIR/.claude/settings.local.json" "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"'
    missing = "this project's rules are not in force for you. Install jit-context (with pipx or uv), then run jit init."
    return f"{TEAM_MARK} grep -qsE 'jit-context-hook|jit hook|\"jit-context@.*true' {files} || {_say(missing)}"


def record_launcher() -> None:
    """Leave word of this installation for portable commands, which then need not search for it."""
    path = system.user_folder("XDG_DATA_HOME", ".local/share") + "/launch"
    text = _exec(PYTHON, LAUNCHER, ' --via="$via"') + "\n"
    with suppress(OSError):
        if system.read_text(path) != text:
            system.replace(path, text.encode())
