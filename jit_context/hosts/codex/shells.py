"""Codex runs a hook through the shell of the user's account. It does not look at $SHELL."""

import os
import shutil
import sys
from pathlib import PureWindowsPath

from jit_context.hosts.common_files import MARK

_POWERSHELLS = ("pwsh", "powershell")
_POSIX_SHELLS = ("bash", "zsh", "sh")
_MISSING = "jit-context: jit is not installed, so no rule is in force. Install jit-context, then run jit init."
# It has no double quote, which Windows PowerShell would lose on its command line.
POWERSHELL_COMMAND = (
    f"<# {MARK} #> if (Get-Command jit -ErrorAction Ignore) {{ jit hook --via=user }} "
    f"else {{ ConvertTo-Json -Compress @{{ systemMessage = '{_MISSING}' }} }}"
)


def hook_shell() -> list[str]:
    return words_for(_account_shell())


def is_powershell() -> bool:
    return _name(_account_shell()) in _POWERSHELLS


def words_for(shell: str) -> list[str]:
    """In place of a shell that it does not know, such as fish, Codex takes bash."""
    if _name(shell) in _POWERSHELLS:
        return [shell, "-NoProfile", "-Command"]
    if _name(shell) in _POSIX_SHELLS:
        return [shell, "-c"]
    return [shutil.which("bash") or "sh", "-c"]


def _name(shell: str) -> str:
    return PureWindowsPath(shell).stem.lower()  # which takes either kind of slash


def _account_shell() -> str:
    if sys.platform == "win32":
        return shutil.which("pwsh") or "powershell"
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:
        return ""
