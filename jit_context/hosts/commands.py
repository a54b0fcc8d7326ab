"""The shell commands that hosts are given. None can exit 2, and each says what to do when the program is gone."""

import json
import shlex
from contextlib import suppress

from jit_context.hosts.our_hooks import MARK

_RECORDED = '"${XDG_DATA_HOME:-$HOME/.local/share}/jit-context/launch"'
_NOT_COPILOT = '[ -z "$COPILOT_CLI" ]'
_SHELL_TELLS = "JIT_SHELL_TELLS=1"  # so a damaged hook exits 1, and leaves the notice to the command
_GONE = "its Python or its files are gone, so no rule is in force. Install it again, then run jit init."
_POSIX_START = r"echo \'' <#' >/dev/null; "  # see `guarded_for_both_shells`
_POSIX_END = "; exit #> >$null; "
CANNOT_RUN = "jit is not installed or is broken, so no rule is in force. Install jit-context, then run jit doctor."
IS_INSTALLED = f'{{ command -v jit >/dev/null || [ -x "$HOME/.local/bin/jit" ] || [ -r {_RECORDED} ]; }}'


def print_json(value: dict[str, str]) -> str:
    # A host fills in `${NAME}` before the shell sees the quotes, and some shells' `echo` reads backslashes.
    reply = json.dumps(value).replace("$", r"\u0024")
    program = r"printf '%s\n'" if "\\" in reply else "echo"
    return f"{program} {shlex.quote(reply)}"


def tell_user(message: str) -> str:
    return print_json({"systemMessage": f"jit-context: {message}"})


def tell_user_of_copilot_too(message: str) -> str:
    """Copilot CLI shows only a line of progress, which would spoil the reply for any other host."""
    progress = print_json({"type": "progress", "message": f"jit-context: {message}"})
    return f"{{ {_NOT_COPILOT} || {progress}; {tell_user(message)}; }}"


def tell_teammate(install_command: str) -> str:
    """Tell whoever has a project's entries, but not the program. The team's install command is only shown."""
    if install_command:
        advice = f"Run jit init, after you install jit-context with: {install_command}"
    else:
        advice = "Install jit-context (with pipx or uv), then run jit init."
    return tell_user(f"this project's rules are not in force for you. {advice}")


def launch(python: str, launcher: str, arguments: str = "") -> str:
    """A command that becomes the hook, if both files are there."""
    python, launcher = shlex.quote(python), shlex.quote(launcher)
    return f"[ -x {python} ] && [ -r {launcher} ] && exec {python} -I -S {launcher}{arguments}"


def direct(python: str, launcher: str) -> str:
    """The command for a file of this machine alone.

    Copilot CLI runs it too, and refuses every call if it fails. So there the shell outlives the hook, to exit 0.
    """
    python, launcher = shlex.quote(python), shlex.quote(launcher)
    hook = f"{python} -I -S {launcher}"
    become_hook = f"[ -x {python} ] && [ -r {launcher} ] && {_NOT_COPILOT} && exec {hook}"
    return f"{MARK} {become_hook}; {_SHELL_TELLS} {hook} 2>/dev/null || {tell_user_of_copilot_too(_GONE)}"


def paths_of_direct(command: str) -> tuple[str, str] | None:
    """The interpreter and launcher of a direct command, if it is exactly one that we write."""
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


def guarded(via: str, notice: str) -> str:
    """A portable command for hosts that refuse every call if a hook fails. The shell outlives the hook, to exit 0."""
    hook = f"export {_SHELL_TELLS}; [ -r {_RECORDED} ] && . {_RECORDED}; jit hook --via=$via"
    return f"{MARK} via={via}; {{ ({hook}); }} 2>/dev/null || {notice}"


def guarded_for_powershell(via: str, notice: str) -> str:
    """PowerShell's version of `guarded`. The notice is a statement in that language."""
    return f"try {{ jit hook --via={via}; if ($LASTEXITCODE) {{ throw }} }} catch {{ {notice} }}; exit 0"


def print_json_in_powershell(value: dict[str, str]) -> str:
    """It has no double quote, which Windows PowerShell would lose on its command line."""
    quoted = {key: text.replace("'", "''") for key, text in value.items()}
    pairs = "; ".join(f"{key} = '{text}'" for key, text in quoted.items())
    return f"ConvertTo-Json -Compress @{{ {pairs} }}"


def guarded_for_both_shells(via: str, notice: dict[str, str]) -> str:
    """One text that both a POSIX shell and PowerShell run, for hosts that have no second command for Windows.

    A backslash escapes a quote only in the POSIX shell. So there `<#` is quoted, and the line ends at `#>`, which
    starts a comment. In PowerShell, all from `<#` to `#>` is a comment, and the line goes on after it.
    """
    posix = guarded(via, print_json(notice))
    powershell = guarded_for_powershell(via, print_json_in_powershell(notice))
    return f"{_POSIX_START}{posix}{_POSIX_END}{powershell}"


def posix_part(command: str) -> str:
    """What a POSIX shell runs of a command for both shells. Files that teams committed earlier hold only that."""
    return command.removeprefix(_POSIX_START).partition(_POSIX_END)[0]
