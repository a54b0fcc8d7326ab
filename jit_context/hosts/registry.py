"""The list of hosts, and which of them sent a payload. Only that host's adapter is loaded."""

from jit_context import system
from jit_context.hosts.adapter import Adapter, Json
from jit_context.hosts.adapter import GetEnv as GetEnv
from jit_context.model.event import Event

NAMES = ("claude", "codex", "gemini", "copilot", "opencode", "cursor")  # the first is the default

_GEMINI_EVENTS = ("BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool", "PreCompress")


def adapter_named(host: str) -> Adapter:
    adapter: Adapter = __import__(f"jit_context.hosts.{host}", fromlist=["ADAPTER"]).ADAPTER
    return adapter


def every_host() -> list[Adapter]:
    return [adapter_named(name) for name in NAMES]


def adapter_for(payload: Json, getenv: GetEnv) -> Adapter:
    return adapter_named(_host_of(payload) if payload else _host_by_environment(getenv))


def read_event(payload: Json, getenv: GetEnv = system.getenv) -> Event | None:
    """Return None for an event that no entry fires on."""
    return adapter_for(payload, getenv).read_event(payload, getenv)


def _host_of(payload: Json) -> str:
    """Hosts run each other's hooks, and inherit each other's variables, so only the payload can tell.

    One with no mark of another host is Claude Code's, whose format the others took theirs from.
    """
    name = payload.get("hook_event_name")
    if payload.get("host") == "opencode":
        return "opencode"
    if "cursor_version" in payload or "conversation_id" in payload or "workspace_roots" in payload:
        return "cursor"
    if name in _GEMINI_EVENTS:
        return "gemini"
    if "prompt_id" in payload:
        return "claude"
    if "turn_id" in payload or "rollout-" in str(payload.get("transcript_path")):
        return "codex"
    if "timestamp" not in payload or "permission_mode" in payload:
        return "claude"
    # Both name the start of a session alike. VS Code's is always "new", and Copilot CLI's has no transcript.
    is_of_session = name in ("SessionStart", "SessionEnd")
    is_gemini = is_of_session and payload.get("source") != "new" and "transcript_path" in payload
    return "gemini" if is_gemini else "copilot"


def _host_by_environment(getenv: GetEnv) -> str:
    """This serves a notice about a payload that cannot be read. The other hosts all show one in the same way."""
    if getenv("CLAUDECODE"):
        return "claude"
    if getenv("COPILOT_CLI"):
        return "copilot"
    return "cursor" if getenv("CURSOR_VERSION") else "claude"
