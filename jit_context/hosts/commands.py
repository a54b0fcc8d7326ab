"""The shell commands that hosts are given. None can exit 2, and each says what to do when the program is gone."""

import json
import shlex
from contextlib import suppress

from jit_context.hosts.common_files import MARK

_RECORDED = '"${XDG_DATA_HOME:-$HOME/.local/share}/jit-context/launch"'
IS_INSTALLED = f'{{ command -v jit >/dev/null || [ -x "$HOME/.local/bin/jit" ] || [ -r {_RECORDED} ]; }}'


def tell_user(message: str) -> str:
    # A host fills in `${NAME}` before the shell sees the quotes, and some shells' `echo` reads backslashes.
    reply = json.dumps({"systemMessage": f"jit-context: {message}"}).replace("$", r"\u0024")
    program = r"printf '%s\n'" if "\\" in reply else "echo"
    return f"{program} {shlex.quote(reply)}"


def tell_teammate(install_command: str) -> str:
    """For whoever has a project's entries, but not the program. The team's install command is only shown."""
    if install_command:
        advice = f"Run jit init, after you install jit-context with: {install_command}"
    else:
        advice = "Install jit-context (with pipx or uv), then run jit init."
    return tell_user(f"this project's rules are not in force for you. {advice}")


def launch(python: str, launcher: str, arguments: str = "") -> str:
    """Become the hook, if both files are there."""
    python, launcher = shlex.quote(python), shlex.quote(launcher)
    return f"[ -x {python} ] && [ -r {launcher} ] && exec {python} -I -S {launcher}{arguments}"


def direct(python: str, launcher: str) -> str:
    """For a file of this machine alone."""
    gone = "its Python or its files are gone, so no rule is in force. Install it again, then run jit init."
    return f"{MARK} {launch(python, launcher)}; {tell_user(gone)}"


def paths_of_direct(command: str) -> tuple[str, str] | None:
    """The interpreter and launcher of a direct command, if it is exactly one that we would write."""
    with suppress(ValueError, IndexError):
        words = shlex.split(command)
        python, launcher = words[4], words[9]
        if command == direct(python, launcher):
            return python, launcher
    return None


def portable(via: str) -> str:
    """The same text on every machine and in every release, because Codex trusts a hook by its text."""
    gone = "jit is not installed, so no rule is in force. Install jit-context, then run jit init."
    recorded = f"via={via}; [ -r {_RECORDED} ] && . {_RECORDED}"
    return f"{MARK} {recorded}; command -v jit >/dev/null && jit hook --via=$via 2>/dev/null || {tell_user(gone)}"
