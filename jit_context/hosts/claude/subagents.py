"""A subagent's task. None of its events holds that, but its transcript starts with it."""

from jit_context import system
from jit_context.hosts.calls import strings
from jit_context.model.event import Event

_HEAD_BYTES = 200_000


def read_task(event: Event) -> str:
    """Empty while it cannot be read."""
    path = f"{event.transcript.removesuffix('.jsonl')}/subagents/agent-{event.agent}.jsonl"
    for line in system.read_text(path, _HEAD_BYTES).split("\n"):
        try:
            record = system.from_json(line)
            if record["type"] == "user":
                content = record["message"]["content"]
                return content if isinstance(content, str) else "".join(strings(content, ("text",)))
        except (ValueError, KeyError, TypeError):
            continue
    return ""
