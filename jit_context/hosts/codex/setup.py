"""Registering with Codex."""

import codecs
import json
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from jit_context import system
from jit_context.errors import JitError
from jit_context.hosts import commands
from jit_context.hosts.checkouts import repository_top
from jit_context.hosts.codex import files, transcripts, wire
from jit_context.hosts.codex.files import hook_files
from jit_context.hosts.common_files import MARK, USER, is_ours
from jit_context.hosts.common_setup import HostCheck, Registration, Setup, check_not_narrowed
from jit_context.hosts.hook_file import GroupedHooks, Json
from jit_context.model.finding import Finding
from jit_context.version import VERSION

_FEATURE_NAMES = ("hooks", "codex_hooks")
_TOP_LEVEL_KEYS = {"hooks", "description"}


def read_config(path: str) -> Json:
    """Empty if there is no file. Raises JitError."""
    try:
        return tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError as error:
        raise JitError(f"{path} is not TOML ({error}).") from error


def user_config() -> Json:
    return read_config(f"{files.user_folder()}/config.toml")


def has_plugin() -> bool:
    """A file that cannot be read enables none. `check_settings` reports it, if we are registered in another way."""
    try:
        plugins = user_config().get("plugins", {})
        return any(name.startswith("jit-context@") and about.get("enabled") for name, about in plugins.items())
    except (JitError, OSError, AttributeError):
        return False


def check_settings(registration: Registration) -> Iterator[Finding]:
    paths = [path for path in files.loaded_files(registration.start) if Path(path).is_file()]
    configs = {path: read_config(path) for path in paths if path.endswith(".toml")}
    faults = list(_switches(configs))
    for path in registration.commands:
        if cause := _why_dropped(path):
            faults.append(Finding("error", "settings", f"Codex skips all of {path}: it has {cause}.", "Take that out."))
    yield from faults
    if not faults:
        yield Finding("ok", "settings", f"Nothing stops the hooks in Codex's settings: {', '.join(paths)}.")


def _switches(configs: dict[str, Json]) -> Iterator[Finding]:
    requirements = configs.pop(files.REQUIREMENTS, {})
    if requirements.get("allow_managed_hooks_only"):
        message = f"{files.REQUIREMENTS} has allow_managed_hooks_only, so Codex runs none of our hooks."
        yield Finding("error", "settings", message, "Ask your administrator to allow them.")
    # A later file overrides an earlier one, and the requirements override all.
    for path, config in [(files.REQUIREMENTS, requirements), *reversed(configs.items())]:
        features = config.get("features", {})
        if name := next((name for name in _FEATURE_NAMES if name in features), ""):
            if not features[name]:
                message = f"{path} switches all of Codex's hooks off."
                yield Finding("error", "settings", message, f"Remove `{name} = false` from its [features].")
            return


def _why_dropped(path: str) -> str:
    if Path(path).read_bytes().startswith(codecs.BOM_UTF8):
        return "a byte order mark at its start"
    data = GroupedHooks(path).data
    if unknown := sorted(data.keys() - _TOP_LEVEL_KEYS):
        return f'the unknown key "{unknown[0]}"'
    hooks = [hook for groups in data["hooks"].values() for group in groups for hook in group.get("hooks", [])]
    if any(hook.get("type") == "http" for hook in hooks):
        return 'a hook of the type "http"'
    return ""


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


class CodexSetup(Setup):
    files = files
    title = "Codex"
    program = "codex"
    transcripts = transcripts
    abilities = {title: wire.ABILITIES}
    caveats = (
        "Only its transcript tells that a command failed. With none, an `until` command counts.",
        "What the agent types into a shell that is already open, by `write_stdin`, reaches no hook, so no rule "
        "sees it.",
    )
    after_registering = (
        "Codex skips a hook that you have not trusted, without a word. Start `codex` here, "
        "trust the project and its hooks when it asks, then run `jit doctor` to be sure."
    )

    def events_for(self, scope: str) -> tuple[str, ...]:
        """PowerShell cannot run the project's file, to which the events after a call are otherwise added."""
        return self.events + self.result_events if scope == USER and is_powershell() else self.events

    def portable_command(self, scope: str) -> str:
        """Codex runs a command once for each file that holds it, so the hook has to tell the two apart."""
        if scope != USER:
            return commands.portable("settings")
        return POWERSHELL_COMMAND if is_powershell() else commands.portable("user")

    def has_plugin(self, start: str) -> bool:
        return has_plugin()

    def shell(self) -> list[str]:
        return hook_shell()

    def shell_advice(self) -> str:
        if not is_powershell():
            return ""
        return "Run `jit init --host codex --user`. The project's hooks are for a POSIX shell, and yours is PowerShell."

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"turn_id": "doctor"}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": check_settings, "matchers": check_not_narrowed, "trust": check_trust}
