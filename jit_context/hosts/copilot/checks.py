"""The settings with which Copilot CLI skips hooks that are registered."""

import shutil
from collections.abc import Iterator

from jit_context import system
from jit_context.hosts.common_files import read_leniently
from jit_context.hosts.common_setup import Registration
from jit_context.hosts.copilot import files
from jit_context.hosts.flat_hooks import check_has_no_matcher
from jit_context.model.finding import Finding


def check_switches(registration: Registration) -> Iterator[Finding]:
    for path in files.loaded_files(registration.start) + files.borrowed_files(registration.start):
        # In a file of a `hooks` folder, the switch is for that file alone.
        is_anothers = system.parent(path).endswith("/hooks") and path not in registration.commands
        if read_leniently(path).get("disableAllHooks") and not is_anothers:
            yield Finding("error", "settings", f"{path} switches Copilot's hooks off.", "Remove disableAllHooks.")
    yield from check_has_no_matcher(registration)


def check_trust(registration: Registration) -> Iterator[Finding]:
    """A user's own hooks need no trust."""
    if all(system.relative(path, files.user_folder()) is not None for path in registration.commands):
        return
    if _is_trusted(registration.start):
        yield Finding("ok", "trust", "Copilot CLI trusts this folder.")
        return
    message = "Copilot CLI does not trust this folder, so it skips the project's hooks, under -p without a word."
    has_own = any(system.relative(path, files.user_folder()) is not None for path in registration.commands)
    only_vs_code = shutil.which("code") and not (shutil.which("copilot") or system.exists(files.user_folder()))
    mend = "Start `copilot` here, and trust the folder when it asks."
    yield Finding("warning" if has_own or only_vs_code else "error", "trust", message, mend)


def _is_trusted(folder: str) -> bool:
    if system.getenv("COPILOT_ALLOW_ALL") == "true":
        return True
    config = read_leniently(f"{files.user_folder()}/config.json")
    trusted = config.get("trustedFolders") or config.get("trusted_folders") or []
    return any(system.relative(system.real(folder), system.real(str(name))) is not None for name in trusted)
