"""Registering with Gemini CLI."""

from collections.abc import Iterator
from typing import Any

from jit_context import system
from jit_context.hosts import commands
from jit_context.hosts.adapter import Json
from jit_context.hosts.gemini import ADAPTER
from jit_context.hosts.hook_file import Dialect
from jit_context.hosts.our_hooks import is_ours, read_leniently
from jit_context.hosts.setup import HostCheck, Registration, Setup, powershell_or
from jit_context.model.finding import Finding

HOOK_NAME = "jit-context"


def _deciding(paths: list[str], *keys: str) -> tuple[str, Any]:
    """The last file that has a setting, and its value."""
    for path in reversed(paths):
        value: Any = read_leniently(path)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return path, value
    return "", None


def check_switches(registration: Registration) -> Iterator[Finding]:
    paths = ADAPTER.loaded_files(registration.start)
    path, is_on = _deciding(paths, "hooksConfig", "enabled")
    if is_on is False:
        yield Finding("error", "settings", f"{path} switches Gemini CLI's hooks off.", "Remove hooksConfig.enabled.")
    for path in paths:
        _, names = _deciding([path], "hooksConfig", "disabled")
        if isinstance(names, list) and any(name == HOOK_NAME or is_ours(str(name)) for name in names):
            yield Finding("error", "settings", f"{path} switches our hook off.", "Take it out of hooksConfig.disabled.")


def check_trust(registration: Registration) -> Iterator[Finding]:
    if _is_trusted(registration.start):
        yield Finding("ok", "trust", "Gemini CLI trusts this folder.")
    else:
        message = "Gemini CLI does not trust this folder, so it skips the hooks."
        yield Finding("error", "trust", message, "Start `gemini` here, and trust the folder when it asks.")


def _is_trusted(folder: str) -> bool:
    if system.getenv("GEMINI_CLI_TRUST_WORKSPACE") in ("true", "false"):
        return system.getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true"
    not_the_projects = [path for path in ADAPTER.loaded_files(folder) if path != f"{folder}/.gemini/settings.json"]
    if _deciding(not_the_projects, "security", "folderTrust", "enabled")[1] is False:
        return True
    path = system.getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or f"{ADAPTER.user_folder()}/trustedFolders.json"
    levels = read_leniently(path)
    for name in sorted(levels, key=len, reverse=True):  # the longest that covers the folder decides
        covered = system.parent(name) if levels[name] == "TRUST_PARENT" else name
        if covered and system.relative(system.real(folder), system.real(covered)) is not None:
            return levels[name] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


class GeminiSetup(Setup):
    adapter = ADAPTER
    title = "Gemini CLI"
    program = "gemini"
    signs = (ADAPTER.FOLDER, "GEMINI.md")
    abilities = {title: ADAPTER.ABILITIES}
    caveats = (
        "It shows a masked output to the agent as an error, with a line that says that the call ran.",
        "The agent sees `<` and `>` in an entry as `&lt;` and `&gt;`.",
        "On resuming a `gemini -p` session, it drops the first prompt if `always` entries came with it.",
        "A tool's error, other than a command's failure, takes no context, so a reminder on its output is lost.",
    )
    events = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")
    call_event = "BeforeTool"
    result_events = ()
    dialect = Dialect(has_comments=True)
    one_second = 1000  # `gemini hooks migrate` keeps a number that meant seconds
    after_registering = "Gemini CLI runs a project's hooks only in a folder that you trust, and only if started in it."

    def portable_command(self, scope: str) -> str:
        """Both scopes have one text, which Gemini CLI then runs once."""
        return commands.guarded_for_both_shells(self.name, {"systemMessage": f"jit-context: {commands.CANNOT_RUN}"})

    def definition(self, command: str, scope: str) -> Json:
        """Without a name, the whole command is printed beside each notice."""
        return {"name": HOOK_NAME, "type": "command", "command": command}

    def shell(self) -> list[str]:
        return powershell_or("bash", "-c")

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"tool_name": "run_shell_command"}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": check_switches, "trust": check_trust}


SETUP = GeminiSetup()
