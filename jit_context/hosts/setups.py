"""Every host's set-up, for `jit init`, `uninstall`, `doctor` and `replay`. The hook does not load this."""

from importlib import import_module

from jit_context.hosts.registry import NAMES
from jit_context.hosts.setup import Setup

SETUPS: dict[str, Setup] = {name: import_module(f"jit_context.hosts.{name}_setup").SETUP for name in NAMES}
DEFAULT = SETUPS[NAMES[0]]
TRANSCRIPT_FORMATS = {name: setup.transcripts for name, setup in SETUPS.items() if setup.transcripts}
