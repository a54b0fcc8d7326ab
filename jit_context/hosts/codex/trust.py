"""Codex skips a hook that the user has not trusted, without a word."""

import json
import shutil
import subprocess
import threading
import tomllib
from pathlib import Path
from typing import Any

from jit_context import system
from jit_context.hosts.codex.files import hook_files, user_folder
from jit_context.hosts.common_files import LOCAL, MARK
from jit_context.hosts.common_setup import Registration
from jit_context.hosts.hook_file import GroupedHooks
from jit_context.model.finding import Finding
from jit_context.version import VERSION

_MEND = "Start `codex` in this project, and trust the project and its hooks when it asks."
_SECONDS = 10


def check_trust(registration: Registration) -> list[Finding]:
    return [_trust(registration.root, list(registration.commands), registration.has_plugin)]


def _trust(root: str, files: list[str], plugin: bool) -> Finding:
    places = hook_files(root)
    path = Path(user_folder(), "config.toml")
    try:
        config = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        return Finding("error", "trust", f"{path} is not TOML ({error}).", "Mend it.")
    project = system.real(places[LOCAL].removesuffix("/.codex/hooks.json"))
    trusted = [
        system.real(name) for name, about in config.get("projects", {}).items() if about.get("trust_level") == "trusted"
    ]
    if files == [places[LOCAL]] and not plugin and project not in trusted:
        return Finding("error", "trust", "Codex does not trust this project, so it skips its hooks.", _MEND)
    statuses = _ask_codex(root) or _read_config(config.get("hooks", {}).get("state", {}), files, plugin)
    if all(statuses):
        return Finding("ok", "trust", "Codex trusts the hooks.")
    return Finding(
        "error",
        "trust",
        f"Codex skips {statuses.count(False)} of our {len(statuses)} hooks as untrusted or switched off.",
        _MEND,
    )


def _read_config(state: dict[str, Any], files: list[str], plugin: bool) -> list[bool]:
    """Whether trust was given. Only Codex can tell whether a hook has changed since."""
    given = {
        key.replace("_", "").lower()
        for key, about in state.items()
        if about.get("trusted_hash") and about.get("enabled", True)
    }
    keys = [
        f"{file}:{event}:{place}:{number}"
        for file in files
        for event, groups in GroupedHooks(file).data["hooks"].items()
        for place, group in enumerate(groups)
        for number, hook in enumerate(group.get("hooks", []))
        if MARK in str(hook.get("command"))
    ]
    return [key.replace("_", "").lower() in given for key in keys] + [
        any(key.startswith("jit-context@") for key in given)
    ] * plugin


def _ask_codex(root: str) -> list[bool]:
    """Empty if Codex is not here, or does not say."""
    if not (program := shutil.which("codex")):
        return []
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "jit-context", "version": VERSION}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [root]}},
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [program, "app-server"], cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as server:
        assert server.stdin and server.stdout
        timer = threading.Timer(_SECONDS, server.terminate)
        timer.start()
        try:
            server.stdin.write("".join(json.dumps(message) + "\n" for message in messages).encode())
            server.stdin.flush()
            answer = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
            hooks = [
                hook
                for folder in answer["result"]["data"]
                for hook in folder["hooks"]
                if MARK in str(hook.get("command"))
            ]
            return [hook["trustStatus"] in ("trusted", "managed") and hook.get("enabled", True) for hook in hooks]
        except (OSError, ValueError, KeyError, TypeError, StopIteration):
            return []
        finally:
            timer.cancel()
            server.terminate()
