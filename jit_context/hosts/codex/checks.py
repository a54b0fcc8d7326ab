"""The settings with which Codex skips hooks that are registered."""

import codecs
import tomllib
from collections.abc import Iterator
from pathlib import Path

from jit_context.errors import JitError
from jit_context.hosts.codex import files
from jit_context.hosts.common_setup import Registration
from jit_context.hosts.hook_file import GroupedHooks, Json
from jit_context.model.finding import Finding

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
