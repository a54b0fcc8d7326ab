"""Registering with Codex."""

import json
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from collections.abc import Iterator
from pathlib import Path

from jit_context import system, user_files
from jit_context.checkout import repository_top
from jit_context.errors import JitError
from jit_context.hosts import codex_transcripts, commands
from jit_context.hosts.adapter import Json
from jit_context.hosts.codex import ADAPTER, REQUIREMENTS
from jit_context.hosts.hook_file import read_settings
from jit_context.hosts.our_hooks import MARK, USER, is_ours
from jit_context.hosts.setup import HostCheck, Registration, Setup, is_powershell, powershell_or
from jit_context.model.finding import Finding
from jit_context.version import VERSION

_FEATURE_NAMES = ("hooks", "codex_hooks")
_TOP_LEVEL_KEYS = {"hooks", "description"}
_POSIX_SHELLS = ("bash", "zsh", "sh")
_MEND = "Start `codex` in this project, and trust the project and its hooks when it asks."
_SECONDS = 10

_MISSING = "jit-context: jit is not installed, so no rule is in force. Install jit-context, then run jit init."
# This is for a user whose own shell is PowerShell. Codex trusts it by its text, so it must not change.
POWERSHELL_COMMAND = (
    f"<# {MARK} #> if (Get-Command jit -ErrorAction Ignore) {{ jit hook --via=user }} "
    f"else {{ {commands.print_json_in_powershell({'systemMessage': _MISSING})} }}"
)


def read_config(path: str) -> Json:
    """It is empty if there is no file. Raises JitError."""
    try:
        return tomllib.loads(user_files.read(path, missing_ok=True).text)
    except ValueError as error:
        raise JitError(f"{path} is not TOML ({error}).") from error


def user_config() -> Json:
    return read_config(f"{ADAPTER.user_folder()}/config.toml")


def has_plugin() -> bool:
    """A file that cannot be read enables none. `check_settings` reports it, if we are registered in another way."""
    try:
        plugins = user_config().get("plugins", {})
        return any(name.startswith("jit-context@") and about.get("enabled") for name, about in plugins.items())
    except (JitError, OSError, AttributeError):
        return False


def check_settings(registration: Registration) -> Iterator[Finding]:
    paths = [path for path in ADAPTER.loaded_files(registration.start) if Path(path).is_file()]
    configs = {path: read_config(path) for path in paths if path.endswith(".toml")}
    faults = list(_switches(configs))
    for path in registration.commands:
        if cause := _why_dropped(path):
            faults.append(Finding("error", "settings", f"Codex skips all of {path}: it has {cause}.", "Take that out."))
    yield from faults
    if not faults:
        yield Finding("ok", "settings", f"Nothing stops the hooks in Codex's settings: {', '.join(paths)}.")


def _switches(configs: dict[str, Json]) -> Iterator[Finding]:
    requirements = configs.pop(REQUIREMENTS, {})
    if requirements.get("allow_managed_hooks_only"):
        message = f"{REQUIREMENTS} has allow_managed_hooks_only, so Codex runs none of our hooks."
        yield Finding("error", "settings", message, "Ask your administrator to allow them.")
    # A later file overrides an earlier one, and the requirements override all.
    for path, config in [(REQUIREMENTS, requirements), *reversed(configs.items())]:
        features = config.get("features", {})
        if name := next((name for name in _FEATURE_NAMES if name in features), ""):
            if not features[name]:
                message = f"{path} switches all of Codex's hooks off."
                yield Finding("error", "settings", message, f"Remove `{name} = false` from its [features].")
            return


def _why_dropped(path: str) -> str:
    data = read_settings(path)
    if unknown := sorted(data.keys() - _TOP_LEVEL_KEYS):
        return f'the unknown key "{unknown[0]}"'
    hooks = [hook for groups in data["hooks"].values() for group in groups for hook in group.get("hooks", [])]
    if any(hook.get("type") == "http" for hook in hooks):
        return 'a hook of the type "http"'
    return ""


def check_trust(registration: Registration) -> Iterator[Finding]:
    config = user_config()
    users_own = ADAPTER.hook_files(registration.root)[USER]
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
    """Say for each hook of ours whether trust was once given."""
    state = config.get("hooks", {}).get("state", {})
    given = {_plain(key) for key, about in state.items() if about.get("trusted_hash") and about.get("enabled", True)}
    statuses = []
    for file in registration.commands:
        for hook in ADAPTER.our_hooks(file):
            places = [str(key) for key in hook.keys if key != "hooks"]
            statuses.append(_plain(":".join([file, *places])) in given)
    if registration.has_plugin:
        statuses.append(any(key.startswith("jit-context@") for key in given))
    return statuses


def _plain(key: str) -> str:
    """A key has `pre_tool_use` where the file has `PreToolUse`."""
    return key.replace("_", "").lower()


def _ask_codex(root: str) -> list[bool] | None:
    """Say for each hook of ours whether it runs. Return None if Codex is not here, or does not say."""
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


def words_for(shell: str) -> list[str]:
    """In place of a shell that it does not know, such as fish, Codex takes bash."""
    if is_powershell(shell):
        return [shell, "-NoProfile", "-Command"]
    return [shell if Path(shell).name in _POSIX_SHELLS else shutil.which("bash") or "sh", "-c"]


def _account_shell() -> str:
    if sys.platform == "win32":
        return ""
    import pwd  # which Windows lacks

    try:
        return pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:
        return ""


def _via(scope: str) -> str:
    return "user" if scope == USER else "settings"


class CodexSetup(Setup):
    adapter = ADAPTER
    title = "Codex"
    program = "codex"
    signs = (ADAPTER.FOLDER,)
    transcripts = codex_transcripts
    abilities = {title: ADAPTER.ABILITIES}
    caveats = (
        "Only its transcript tells that a command failed. With none, an `until` command counts.",
        "What the agent types into a shell that is already open, by `write_stdin`, reaches no hook, so no rule "
        "sees it.",
        "Its hosted tools, such as web search, reach no hook.",
        "An MCP tool's error reaches no hook, so `field: output` misses it, and it is not masked.",
    )
    after_registering = (
        "Codex skips a hook that you have not trusted, without a word. Start `codex` here, "
        "trust the project and its hooks when it asks, then run `jit doctor` to be sure."
    )

    def portable_command(self, scope: str) -> str:
        """Codex runs a command once for each file that holds it, so the hook has to tell the two apart."""
        if scope == USER and is_powershell(self.shell()[0]):
            return POWERSHELL_COMMAND
        return commands.portable(_via(scope))

    def definition(self, command: str, scope: str) -> Json:
        notice = commands.print_json_in_powershell({"systemMessage": f"jit-context: {commands.CANNOT_RUN}"})
        for_windows = commands.guarded_for_powershell(_via(scope), notice)
        return super().definition(command, scope) | {ADAPTER.WINDOWS_KEY: for_windows}

    def has_plugin(self, start: str) -> bool:
        return has_plugin()

    def shell(self) -> list[str]:
        return powershell_or(*words_for(_account_shell()))

    def shell_advice(self) -> str:
        if system.WINDOWS or not is_powershell(self.shell()[0]):
            return ""
        return "Run `jit init --host codex --user`. The project's hooks are for a POSIX shell, and yours is PowerShell."

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"turn_id": "doctor"}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": check_settings, "trust": check_trust}


SETUP = CodexSetup()
