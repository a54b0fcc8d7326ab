"""What an edit to a host's settings does to our hooks. The hook loads this only for a call that makes such an edit."""

import json
import tomllib

from jit_context.hosts.json_text import without_comments
from jit_context.hosts.our_hooks import TEAM_MARK, hooks_in, is_ours

# Keys that switch our hooks off when they are true. Any key under "hooks" or our plugin's name does when it is false.
_SWITCHES = ("disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization", "allow_managed_hooks_only")
_PLUGIN = "jit-context@"
_TRUST_KEYS = ("trusted_hash", "trust_level", "trustedFolders")

Setting = tuple[tuple[str, ...], object]  # the keys that lead to a plain value, and that value


def holds_ours(text: str) -> bool:
    """Whether the text has our hooks, or what makes the host run them."""
    return any(sign in text for sign in (TEAM_MARK, _PLUGIN, *_TRUST_KEYS)) or is_ours(text)


def is_usually_ignored(path: str) -> bool:
    """Whether git is likely to ignore this file of settings."""
    return path.endswith(".local.json")


def names_a_switch(text: str) -> bool:
    return any(key in text for key in (*_SWITCHES, _PLUGIN)) or ("hooks" in text.lower() and "false" in text)


def harm(before: str, after: str) -> str:
    """Return words that follow "this call would", or "" if the edit leaves our hooks as they are."""
    old, new = _parse(before), _parse(after)
    if old is None:  # it may be a file whose host allows comments
        old, new = _parse(without_comments(before)), _parse(without_comments(after))
    if old is None or new is None:
        if holds_ours(before) and before != after:
            return "change or break our hooks"
        return "switch the hooks off" if names_a_switch(after) and not names_a_switch(before) else ""
    old_settings, new_settings = _settings(old), _settings(new)
    for keys, value in new_settings:
        if _switches_off(keys, value) and (keys, value) not in old_settings:
            return f"switch the hooks off with {'.'.join(keys)}"
    kept = _our_hooks(new)
    if events := dict.fromkeys(hook[0] for hook in _our_hooks(old) if hook not in kept):
        return f"change or remove our hooks for {', '.join(events)}"
    for keys, value in old_settings:
        if _switches_on(keys, value) and (keys, value) not in new_settings:
            return f"take away {'.'.join(keys)}, which our hooks may need,"
    return ""


def _parse(text: str) -> object:
    """Return None for text that is neither JSON nor TOML. The hook's usual JSON reader forgives more than hosts do."""
    text = text.removeprefix("\ufeff")
    try:
        return json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _settings(value: object, keys: tuple[str, ...] = ()) -> set[Setting]:
    if isinstance(value, dict):
        return {setting for key, item in value.items() for setting in _settings(item, (*keys, key))}
    if isinstance(value, list):
        return {setting for item in value for setting in _settings(item, keys)}
    return {(keys, value)}


def _switches_off(keys: tuple[str, ...], value: object) -> bool:
    if keys[-1] in _SWITCHES:
        return value is True or value == "hooks"
    if keys[-1] == "disabled" and "jit" in str(value):
        return True
    is_about_ours = any("hooks" in key.lower() or key.startswith(_PLUGIN) for key in keys)
    return value is False and is_about_ours and (keys[-1] in ("enabled", "hooks", "codex_hooks") or _PLUGIN in keys[-1])


def _switches_on(keys: tuple[str, ...], value: object) -> bool:
    if keys[-1] in _SWITCHES:
        return value is False  # it may be overriding another file
    return bool(value) and (keys[-1] in _TRUST_KEYS or any(key.startswith(_PLUGIN) for key in keys))


def _our_hooks(settings: object) -> list[tuple[str, object, object]]:
    """Return each of our hooks as its event, its matcher and its definition."""
    return [(hook.event, hook.matcher or "", hook.definition) for hook in hooks_in(settings)]
