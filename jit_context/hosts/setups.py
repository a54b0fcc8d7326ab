"""Every host, for `jit init`, `uninstall`, `doctor` and `replay`. The hook does not load this."""

from jit_context.hosts.claude.setup import ClaudeSetup
from jit_context.hosts.codex.setup import CodexSetup
from jit_context.hosts.common_setup import Setup

DEFAULT = ClaudeSetup()
SETUPS: dict[str, Setup] = {setup.name: setup for setup in (DEFAULT, CodexSetup())}
TRANSCRIPT_FORMATS = {name: setup.transcripts for name, setup in SETUPS.items() if setup.transcripts}
