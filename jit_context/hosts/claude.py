"""Claude Code's payloads and replies, and where it keeps its settings."""

import sys

from jit_context import system
from jit_context.checkout import repository_top
from jit_context.hosts.adapter import Adapter, GetEnv, Json, add_specific, json_files_in, masked, object_at, text_at
from jit_context.hosts.calls import labelled, strings
from jit_context.hosts.our_hooks import LOCAL, TEAM, USER
from jit_context.hosts.transcript_tail import record_in, records_of_both
from jit_context.model import tools
from jit_context.model.event import DENIED, PROMPT, RESULT, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
_HOST_SOURCES = ("system", "loop_wakeup", "poll_event")  # of prompts that no person wrote
# The agent is not shown these parts of a result, which repeat the call.
_ECHOES = ("originalFile", "structuredPatch", "oldString", "newString", "filePath")
_PICTURE_KEY = "base64"
# A call that has not finished; or one that exited 1, which is called a success when `grep`, `diff` or `test` came last.
_NO_SURE_SUCCESS = ("interrupted", "backgroundTaskId", "returnCodeInterpretation", "exitMeaning")
_HEAD_BYTES = 200_000


class _Abilities(Abilities):
    can_mask_failures = False


class Claude(Adapter):
    NAME = "claude"
    FOLDER = ".claude"
    ABILITIES = _Abilities()
    KINDS = Adapter.KINDS | {"PreSkillShellCommand": TOOL}

    def __init__(self) -> None:
        self.init_command = "jit init"

    def user_folder(self) -> str:
        return system.absolute(system.getenv("CLAUDE_CONFIG_DIR") or f"{system.home()}/.claude")

    def hook_files(self, root: str) -> dict[str, str]:
        return {
            LOCAL: f"{root}/.claude/settings.local.json",
            TEAM: f"{root}/.claude/settings.json",
            USER: f"{self.user_folder()}/settings.json",
        }

    def loaded_files(self, start: str) -> list[str]:
        """A later file overrides an earlier one. Of the folders above `start`, only the repository's top counts."""
        own = self.hook_files(start)
        shared_local = self.hook_files(repository_top(start) or start)[LOCAL]
        return list(dict.fromkeys([own[USER], own[TEAM], own[LOCAL], shared_local, *self.managed_files()]))

    def managed_files(self) -> list[str]:
        """The files that an administrator has set: for this machine, and for the organisation, as last fetched."""
        usual = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")
        files = []
        for folder in filter(None, [usual, system.getenv("CLAUDE_CODE_MANAGED_SETTINGS_PATH")]):
            files.append(f"{folder}/managed-settings.json")
            parts = json_files_in(f"{folder}/managed-settings.d")
            files += [path for path in parts if not path.rpartition("/")[2].startswith(".")]
        return [*files, f"{self.user_folder()}/remote-settings.json"]

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        event = super().read_event(payload, getenv)
        if event is None or (event.kind == PROMPT and payload.get("source") in _HOST_SOURCES):
            return None
        event.auto_mode = payload.get("permission_mode") == "auto"
        if getenv("CLAUDE_PROJECT_DIR"):
            event.starting_folder = system.absolute(getenv("CLAUDE_PROJECT_DIR"))
        if event.kind in (TOOL, RESULT, DENIED):
            call = self.add_call(event, text_at(payload, "tool_name"), payload.get("tool_input"))
            if event.name == "PreToolUse" and tools.AGENT in call.names:
                event.task_input = object_at(payload, "tool_input")
                event.task = text_at(event.task_input, "prompt")
        if event.kind == RESULT:
            _add_result(event, payload)
        return event

    def reply_to(self, event: Event, verdict: Verdict) -> Json:
        """A changed input needs no decision, so the user is asked about the call just as before."""
        reply = super().reply_to(event, verdict)
        if verdict.task and event.task_input:
            add_specific(reply, event, {"updatedInput": event.task_input | {"prompt": verdict.task}})
        if verdict.masks and event.can_mask:
            add_specific(reply, event, {"updatedToolOutput": masked(event.output, verdict.masks)})
        return reply

    def shares_reply(self, event: Event, earlier_id: str) -> bool | None:
        """Each call has a row of its own, and the rows of one reply have the same message id."""
        reply_of: dict[str, str] = {}
        for row in records_of_both(_own_transcript(event), earlier_id, event.call_id):
            message = object_at(row, "message")
            if row.get("type") == "assistant":
                reply_of |= dict.fromkeys(strings(message.get("content"), ("id",)), text_at(message, "id"))
        earlier, later = reply_of.get(earlier_id), reply_of.get(event.call_id)
        return earlier == later if earlier and later else None

    def read_task(self, event: Event) -> str:
        """The task is the first prompt in the subagent's transcript."""
        for line in system.read_text(_own_transcript(event), _HEAD_BYTES).encode().split(b"\n"):
            row = record_in(line)
            if row.get("type") == "user":
                return "".join(strings(object_at(row, "message").get("content"), ("", "text")))
        return ""


def _own_transcript(event: Event) -> str:
    """A subagent's events name its parent's transcript."""
    if not event.agent:
        return event.transcript
    return f"{event.transcript.removesuffix('.jsonl')}/subagents/agent-{event.agent}.jsonl"


def _add_result(event: Event, payload: Json) -> None:
    event.output = response = payload.get("tool_response")
    fields = response if isinstance(response, dict) else {"output": response}
    shown = [payload.get("error"), {key: value for key, value in fields.items() if key not in _ECHOES}]
    event.text = "\n".join(
        text for key, text in labelled(shown) if text and isinstance(text, str) and key != _PICTURE_KEY
    )
    event.can_mask = event.name == "PostToolUse"
    is_in_background = object_at(payload, "tool_input").get("run_in_background")
    is_only_started = bool(is_in_background) or payload.get("tool_name") == "Monitor"
    event.failed = event.name == "PostToolUseFailure" or is_only_started or any(map(fields.get, _NO_SURE_SUCCESS))


ADAPTER = Claude()
