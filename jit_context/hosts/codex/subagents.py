"""The name that a subagent was started under. None of its events holds that, but its transcript's first line does."""

from jit_context import system
from jit_context.model.event import Event

_HEAD_BYTES = 500_000  # the line also holds the model's instructions


def read_task_name(event: Event) -> str:
    """Empty for a subagent without a name, whose task comes as a prompt."""
    first_line = system.read_text(event.transcript, _HEAD_BYTES).partition("\n")[0]
    try:
        return str(system.from_json(first_line)["payload"]["agent_path"].rpartition("/")[2])
    except (ValueError, KeyError, TypeError, AttributeError):
        return ""
