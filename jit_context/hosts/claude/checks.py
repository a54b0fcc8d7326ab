"""The settings with which Claude Code skips hooks that are registered."""

from collections.abc import Iterator
from contextlib import suppress

from jit_context.errors import JitError
from jit_context.hosts.claude import files
from jit_context.hosts.common_setup import Registration
from jit_context.hosts.hook_file import read_settings
from jit_context.model.finding import Finding


def check_switches(registration: Registration) -> Iterator[Finding]:
    for path in files.loaded_files(registration.start):
        with suppress(JitError):
            if read_settings(path).get("disableAllHooks"):
                yield Finding("error", "settings", f"{path} switches all hooks off.", "Remove disableAllHooks from it.")
