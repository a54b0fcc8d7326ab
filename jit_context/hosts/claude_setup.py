"""Registering with Claude Code."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jit_context import system
from jit_context.errors import JitError
from jit_context.hosts import claude_transcripts, commands
from jit_context.hosts.adapter import Json
from jit_context.hosts.claude import ADAPTER
from jit_context.hosts.hook_file import Dialect, read_settings
from jit_context.hosts.our_hooks import TEAM_MARK
from jit_context.hosts.setup import HostCheck, Registration, Setup
from jit_context.model.finding import Finding

_VARIABLES_THAT_SKIP_HOOKS = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
# Claude Code drops a whole file if one setting in it has the wrong type. These are the ones that people often write.
_TYPES = {
    "model": str,
    "env": dict,
    "statusLine": dict,
    "includeCoAuthoredBy": bool,
    "permissions": dict,
    "permissions.allow": list,
    "permissions.ask": list,
    "permissions.deny": list,
}
_TYPE_NAMES = {str: "a string", dict: "an object", bool: "true or false", list: "a list"}


def check_settings(registration: Registration) -> Iterator[Finding]:
    settings = _read_all(ADAPTER.loaded_files(registration.start))
    faults = [*_switches(registration, settings), *_wrong_types(registration, settings), *_variables()]
    yield from faults
    if not faults:
        yield Finding("ok", "settings", f"Nothing stops the hooks in Claude Code's settings: {', '.join(settings)}.")


def _read_all(paths: list[str]) -> dict[str, Json]:
    """Return the settings of each file that has any. Claude Code too passes over one that it cannot read."""
    found = {}
    for path in paths:
        with suppress(JitError):
            found[path] = read_settings(path)
    return {path: values for path, values in found.items() if values}


def _deciding(settings: dict[str, Json], key: str) -> tuple[str, Any]:
    """The last file that sets a key, and its value."""
    for path, values in reversed(settings.items()):
        if key in values:
            return path, values[key]
    return "", None


def _switches(registration: Registration, settings: dict[str, Json]) -> Iterator[Finding]:
    managed = {path: settings[path] for path in ADAPTER.managed_files() if path in settings}
    is_ours_managed = not managed.keys().isdisjoint(registration.commands) or bool(enabled_plugins(list(managed)))
    ask_administrator = "Ask your administrator to enable the jit-context plugin in that file."

    path, is_off = _deciding(settings, "disableAllHooks")
    if is_off and (path in managed or not is_ours_managed):
        message = f"{path} switches all of Claude Code's hooks off."
        yield Finding("error", "settings", message, "Remove disableAllHooks from it.")

    path, is_managed_only = _deciding(managed, "allowManagedHooksOnly")
    if is_managed_only and not is_ours_managed:
        message = f"{path} has allowManagedHooksOnly, so Claude Code runs none of our hooks."
        yield Finding("error", "settings", message, ask_administrator)

    path, locked = _deciding(managed, "strictPluginOnlyCustomization")
    are_hooks_locked = locked is True or (isinstance(locked, list) and "hooks" in locked)
    if are_hooks_locked and not (is_ours_managed or registration.has_plugin):
        message = f"{path} has strictPluginOnlyCustomization, so Claude Code runs only the hooks of plugins."
        yield Finding("error", "settings", message, "Install the jit-context plugin.")


def _wrong_types(registration: Registration, settings: dict[str, Json]) -> Iterator[Finding]:
    for path in registration.commands:
        for name, wanted in _TYPES.items():
            value: Any = settings.get(path)
            for key in name.split("."):
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None and not isinstance(value, wanted):
                message = f'Claude Code skips {path} with its hooks, because "{name}" is not {_TYPE_NAMES[wanted]}.'
                yield Finding("error", "settings", message, f'Fix "{name}".')


def _variables() -> Iterator[Finding]:
    for name in _VARIABLES_THAT_SKIP_HOOKS:
        if system.getenv(name).lower() in ("1", "true", "yes", "on"):
            yield Finding("error", "settings", f"{name} is set, so Claude Code runs no hooks.", f"Unset {name}.")


def enabled_plugins(paths: list[str]) -> list[str]:
    """Our enabled plugins, each as `jit-context@MARKETPLACE`. A later file overrides an earlier one."""
    switches: Json = {}
    for values in _read_all(paths).values():
        if isinstance(values.get("enabledPlugins"), dict):
            switches |= values["enabledPlugins"]
    return [name for name, is_on in switches.items() if is_on and name.startswith("jit-context@")]


def check_plugin(registration: Registration) -> Iterator[Finding]:
    """A project's settings can enable a plugin that this user has never installed."""
    enabled = enabled_plugins(ADAPTER.loaded_files(registration.start))
    if not enabled or registration.commands:
        return
    folder = system.getenv("CLAUDE_CODE_PLUGIN_CACHE_DIR") or f"{ADAPTER.user_folder()}/plugins"
    installed = read_settings(f"{folder}/installed_plugins.json").get("plugins", {})
    if not any(name in installed for name in enabled):
        message = f"Claude Code's settings enable {enabled[0]}, but it is not among your installed plugins."
        yield Finding("warning", "hooks", message, f"Run `claude plugin install {enabled[0]}`, or `jit init`.")


def _search_settings(quoted_pattern: str) -> str:
    """A shell command that finds the pattern in any of a user's own files that Claude Code loads."""
    search = f"grep -qsE {quoted_pattern}"
    usual = '"$CLAUDE_PROJECT_DIR/.claude/settings.local.json" "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"'
    git_folder = '$(git -C "$CLAUDE_PROJECT_DIR" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)'
    return f'{search} {usual} || {search} "{git_folder}/../.claude/settings.local.json"'


class ClaudeSetup(Setup):
    adapter = ADAPTER
    title = "Claude Code"
    program = "claude"
    signs = (".claude/settings.json",)
    transcripts = claude_transcripts
    abilities = {title: ADAPTER.ABILITIES}
    caveats = ("No tool's error can be masked, be it a command's or an MCP server's.",)
    rare_events = ("PreSkillShellCommand",)
    events = (*Setup.events, *rare_events)
    result_events = ("PostToolUse", "PostToolUseFailure")
    extra_events = ("PermissionDenied",)
    dialect = Dialect(has_byte_order_marks=True)
    may_hold_paths = True

    def team_command(self, install_command: str = "") -> str:
        """The command is silent for whoever has the hooks or the plugin."""
        hooks, plugin = "jit-context-hook|jit hook", '"jit-context@.*true'
        if install_command:
            # A plugin without the program speaks for itself, but does not know the team's command.
            choose = f"ours='{hooks}'; {commands.IS_INSTALLED} && ours='{hooks}|{plugin}';"
            is_set_up = f"{choose} " + _search_settings('"$ours"')
        else:
            is_set_up = _search_settings(f"'{hooks}|{plugin}'")
        return f"{TEAM_MARK} {is_set_up} || {commands.tell_teammate(install_command)}"

    def has_plugin(self, start: str) -> bool:
        return bool(enabled_plugins(ADAPTER.loaded_files(start)))

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, _ = super().test_call(folder, command)
        return payload, {"CLAUDE_PROJECT_DIR": folder}

    def checks(self) -> dict[str, HostCheck]:
        return {"settings": check_settings, "plugin": check_plugin}


SETUP = ClaudeSetup()
