"""Ask the user's own coding agent one question, with no right to write or run anything.

The agent starts in an empty folder, so no project's hooks, servers or settings come into play, and all that it needs
is in the question. It keeps one tool that only reads, since some hosts take an empty list of tools for no limit.
"""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from jit_context.errors import JitError

_MOST_SECONDS = 30 * 60
_GEMINI_POLICY = """\
[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = "read_file"
decision = "allow"
priority = 901
"""
_CODEX_FEATURES_OFF = ("shell_tool", "unified_exec", "apps", "plugins", "multi_agent", "browser_use", "computer_use")


def _claude(question: str, folder: str) -> str:
    rights = ["--tools", "Read", "--strict-mcp-config", "--disable-slash-commands"]
    return _run(["claude", "--print", *rights, "--no-session-persistence", "--output-format", "text"], question, folder)


def _codex(question: str, folder: str) -> str:
    """Its sandbox stops writes, but neither commands nor the tools of MCP servers. So those are switched off."""
    settings = ['approval_policy="never"', 'web_search="disabled"']
    settings += [f"features.{feature}=false" for feature in _CODEX_FEATURES_OFF]
    options = [word for setting in settings for word in ("--config", setting)]
    try:
        names = [
            server["name"] for server in json.loads(_run(["codex", *options, "mcp", "list", "--json"], "", folder))
        ]
    except (ValueError, TypeError, KeyError) as error:
        raise JitError("`codex mcp list --json` did not list its servers, so they cannot be switched off.") from error
    options += [word for name in names for word in ("--config", f"mcp_servers.{name}.enabled=false")]
    command = ["codex", "exec", "--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral", *options, "-"]
    return _run(command, question, folder)


def _gemini(question: str, folder: str) -> str:
    policy = Path(folder, "policy.toml")
    policy.write_text(_GEMINI_POLICY, "utf-8")
    rights = ["--approval-mode", "default", "--admin-policy", str(policy), "--policy", str(policy)]
    # No extension and no server is called "none".
    nothing_added = ["--extensions", "none", "--allowed-mcp-server-names", "none"]
    # It would read each `@path` of the question as a file to take in.
    question = question.replace("@", "\\@")
    return _run(["gemini", "--skip-trust", *rights, *nothing_added, "--prompt", "Reply as asked."], question, folder)


def _copilot(question: str, folder: str) -> str:
    rights = ["--available-tools", "view", "--disable-builtin-mcps", "--no-ask-user"]
    return _run(["copilot", "--silent", *rights], question, folder)


def _opencode(question: str, folder: str) -> str:
    agent = {"mode": "primary", "permission": {"*": "deny", "read": "allow"}}
    settings = {"OPENCODE_CONFIG_CONTENT": json.dumps({"agent": {"jit-adopt": agent}})}
    return _run(["opencode", "run", "--agent", "jit-adopt"], question, folder, settings)


# By the host's name, which is also its program's.
AGENTS: dict[str, Callable[[str, str], str]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
    "opencode": _opencode,
}


def installed() -> list[str]:
    return [name for name in AGENTS if shutil.which(name)]


def require(name: str) -> None:
    """Raises JitError unless that agent can be asked here."""
    if name not in AGENTS:
        raise JitError(f'"{name}" is not an agent that jit can ask. Name one of: {", ".join(AGENTS)}.')
    if name not in installed():
        raise JitError(f"`{name}` is not on your PATH. Install it, or fill in the plan yourself.")


def ask(name: str, question: str) -> str:
    """Return the agent's reply. Raises JitError."""
    require(name)
    with tempfile.TemporaryDirectory(prefix="jit-question-", ignore_cleanup_errors=True) as folder:
        return AGENTS[name](question, folder)


def _run(command: list[str], stdin: str, folder: str, settings: dict[str, str] | None = None) -> str:
    name, *arguments = command
    try:
        done = subprocess.run(
            [shutil.which(name) or name, *arguments],
            input=stdin,
            cwd=folder,
            env={**os.environ, "PWD": folder, **(settings or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_MOST_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise JitError(f"`{name}` gave no answer in {_MOST_SECONDS // 60} minutes.") from error
    if done.returncode:
        last_words = " ".join((done.stderr.strip() or done.stdout).split())[-400:]
        raise JitError(f"`{name}` failed with status {done.returncode}. Check that you are signed in. {last_words}")
    return done.stdout
