"""Codex skips a hook that the user has not trusted, without a word."""

import json
import shutil
import subprocess
import threading
from collections.abc import Iterator

from jit_context import system
from jit_context.hosts.checkouts import repository_top
from jit_context.hosts.codex.checks import user_config
from jit_context.hosts.codex.files import hook_files
from jit_context.hosts.common_files import USER, is_ours
from jit_context.hosts.common_setup import Registration
from jit_context.hosts.hook_file import GroupedHooks, Json
from jit_context.model.finding import Finding
from jit_context.version import VERSION

_MEND = "Start `codex` in this project, and trust the project and its hooks when it asks."
_SECONDS = 10


def check_trust(registration: Registration) -> Iterator[Finding]:
    config = user_config()
    users_own = hook_files(registration.root)[USER]
    needs_project = users_own not in registration.commands and not registration.has_plugin
    if needs_project and not _trusts_project(config, registration.root):
        yield Finding("error", "trust", "Codex does not trust this project, so it skips its hooks.", _MEND)
        return
    statuses = _ask_codex(registration.start)
    verdict = "Codex says that it trusts the hooks."
    if statuses is None:
        statuses = _recorded_trust(config, registration)
        verdict = "Codex's config.toml trusts the hooks. Codex could not be asked whether they have changed since."
    if not statuses:
        yield Finding("error", "trust", "Codex says that it has loaded none of our hooks.", _MEND)
    elif all(statuses):
        yield Finding("ok", "trust", verdict)
    else:
        message = f"Codex skips {statuses.count(False)} of our {len(statuses)} hooks as untrusted or switched off."
        yield Finding("error", "trust", message, _MEND)


def _trusts_project(config: Json, root: str) -> bool:
    projects = config.get("projects", {})
    trusted = {system.real(name) for name, about in projects.items() if about.get("trust_level") == "trusted"}
    return any(system.real(folder) in trusted for folder in (root, repository_top(root) or root))


def _recorded_trust(config: Json, registration: Registration) -> list[bool]:
    """For each hook of ours, whether trust was once given."""
    state = config.get("hooks", {}).get("state", {})
    given = {_plain(key) for key, about in state.items() if about.get("trusted_hash") and about.get("enabled", True)}
    statuses = []
    for file in registration.commands:
        for event, groups in GroupedHooks(file).data["hooks"].items():
            for place, group in enumerate(groups):
                for number, hook in enumerate(group.get("hooks", [])):
                    if is_ours(str(hook.get("command"))):
                        statuses.append(_plain(f"{file}:{event}:{place}:{number}") in given)
    if registration.has_plugin:
        statuses.append(any(key.startswith("jit-context@") for key in given))
    return statuses


def _plain(key: str) -> str:
    """A key has `pre_tool_use` where the file has `PreToolUse`."""
    return key.replace("_", "").lower()


def _ask_codex(root: str) -> list[bool] | None:
    """For each hook of ours, whether it runs. None if Codex is not here, or does not say."""
    if not (program := shutil.which("codex")):
        return None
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
                if is_ours(str(hook.get("command")))
            ]
            return [hook["trustStatus"] in ("trusted", "managed") and hook.get("enabled", True) for hook in hooks]
        except (OSError, ValueError, KeyError, TypeError, StopIteration):
            return None
        finally:
            timer.cancel()
            server.terminate()
