"""Which host sent a payload? Only that host's adapter is loaded."""

from jit_context import system
from jit_context.hints import Any, Callable, Protocol
from jit_context.model.event import Event
from jit_context.model.verdict import Verdict

Json = dict[str, Any]
GetEnv = Callable[[str], str]


class Wire(Protocol):
    NAME: str

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        """None for an event that no entry fires on."""

    def write_reply(self, event: Event, verdict: Verdict) -> str:
        """What the hook prints."""

    def write_notices(self, notices: list[str]) -> str:
        """What the hook prints when it has no verdict, and only something to tell the user."""


_GEMINI_EVENTS = ("BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool", "PreCompress")


def wire_for(payload: Json, getenv: GetEnv) -> Wire:
    return wire_named(_host_of(payload) if payload else _host_by_environment(getenv))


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
    """For a notice about a payload that could not be read. The other hosts all show one in the same way."""
    if getenv("CLAUDECODE"):
        return "claude"
    if getenv("COPILOT_CLI"):
        return "copilot"
    return "cursor" if getenv("CURSOR_VERSION") else "claude"


def read_event(payload: Json, getenv: GetEnv = system.getenv) -> Event | None:
    """None for an event that no entry fires on."""
    return wire_for(payload, getenv).read_event(payload, getenv)


def wire_named(host: str) -> Wire:
    wire: Wire = __import__(f"jit_context.hosts.{host}", fromlist=["wire"]).wire  # `importlib` is not built in
    return wire
