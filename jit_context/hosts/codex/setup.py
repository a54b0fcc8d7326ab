"""Registering with Codex."""

import re

from jit_context import system
from jit_context.hosts import commands
from jit_context.hosts.codex import files, transcripts, trust
from jit_context.hosts.common_files import USER
from jit_context.hosts.common_setup import HostCheck, Setup
from jit_context.hosts.hook_file import Json


class CodexSetup(Setup):
    files = files
    title = "Codex"
    program = "codex"
    transcripts = transcripts
    after_registering = (
        "Codex skips a hook that you have not trusted, without a word. Start `codex` here, "
        "trust the project and its hooks when it asks, then run `jit doctor` to be sure."
    )

    def portable_command(self, scope: str) -> str:
        """Codex runs a command once for each file that holds it, so the hook has to tell the two apart."""
        return commands.portable("user" if scope == USER else "settings")

    def has_plugin(self, start: str) -> bool:
        config = system.read_text(system.real(f"{files.user_folder()}/config.toml"))
        return bool(re.search(r'^\[plugins\."jit-context@[^"]*"\]\s*enabled\s*=\s*true', config, re.M))

    def test_call(self, folder: str, command: str) -> tuple[Json, dict[str, str]]:
        payload, variables = super().test_call(folder, command)
        return payload | {"turn_id": "doctor"}, variables

    def checks(self) -> dict[str, HostCheck]:
        return {"trust": trust.check_trust}
