"""Which host sent a payload? Only that host's adapter is loaded."""

from jit_context import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hosts.protocol import GetEnv, Json, Wire
    from jit_context.model.event import Event


def wire_for(payload: "Json", getenv: "GetEnv") -> "Wire":
    """A payload with no mark of another host is Claude Code's, whose format the others took theirs from."""
    transcript = str(payload.get("transcript_path"))
    if "turn_id" in payload or ("rollout-" in transcript and "prompt_id" not in payload):
        from jit_context.hosts.codex import wire as codex

        return codex
    from jit_context.hosts.claude import wire as claude

    return claude


def read_event(payload: "Json", getenv: "GetEnv" = system.getenv) -> "Event | None":
    """None for an event that no entry fires on."""
    return wire_for(payload, getenv).read_event(payload, getenv)


def wire_named(host: str) -> "Wire":
    """For payloads that are known to be this host's, such as those made from its transcripts."""
    from importlib import import_module

    wire: Wire = import_module(f"jit_context.hosts.{host}.wire")
    return wire
