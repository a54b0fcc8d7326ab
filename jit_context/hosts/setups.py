"""Every host, for `jit init`, `uninstall`, `doctor` and `replay`. The hook does not load this."""

from jit_context.hosts.claude.setup import ClaudeSetup
from jit_context.hosts.codex.setup import CodexSetup
from jit_context.hosts.common_setup import Setup
from jit_context.hosts.copilot.setup import CopilotSetup
from jit_context.hosts.cursor.setup import CursorSetup
from jit_context.hosts.gemini.setup import GeminiSetup
from jit_context.hosts.opencode.setup import OpenCodeSetup

DEFAULT = ClaudeSetup()
_OTHERS = (CodexSetup(), GeminiSetup(), CopilotSetup(), OpenCodeSetup(), CursorSetup())
SETUPS: dict[str, Setup] = {setup.name: setup for setup in (DEFAULT, *_OTHERS)}
TRANSCRIPT_FORMATS = {name: setup.transcripts for name, setup in SETUPS.items() if setup.transcripts}
