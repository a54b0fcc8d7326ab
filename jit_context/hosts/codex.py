"""Codex's payloads and replies, and where it keeps its settings."""

from jit_context import system
from jit_context.checkout import main_checkout, top_of
from jit_context.hosts.adapter import Adapter, GetEnv, Json, masked_as_refusal, object_at, system_message, text_at
from jit_context.hosts.calls import ANY_SHELL, labelled
from jit_context.hosts.our_hooks import LOCAL, USER
from jit_context.hosts.transcript_tail import TAIL_BYTES, read_tail, record_in, records_naming, records_of_both
from jit_context.model import tools
from jit_context.model.event import DENIED, RESULT, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

REQUIREMENTS = "/etc/codex/requirements.toml"  # what an administrator has set
_NOT_TEXT_KEYS = ("type", "mimeType", "image_url")  # in the parts of an MCP tool's result
_HEAD_BYTES = 500_000  # a transcript's first line also holds the model's instructions


class _Abilities(Abilities):
    can_ask = False  # it discards a reply that asks, and runs the call


class Codex(Adapter):
    NAME = "codex"
    FOLDER = ".codex"
    ABILITIES = _Abilities()
    TOOLS = {"Bash": (ANY_SHELL, {})}
    WINDOWS_KEY = "commandWindows"

    def user_folder(self) -> str:
        return system.absolute(system.getenv("CODEX_HOME") or f"{system.home()}/.codex")

    def hook_files(self, root: str) -> dict[str, str]:
        """A linked worktree uses the hooks of the checkout that it was made from."""
        top = top_of(root)
        if top and (main := main_checkout(top)):
            root = main + root[len(top) :]
        return {LOCAL: f"{root}/.codex/hooks.json", USER: f"{self.user_folder()}/hooks.json"}

    def loaded_files(self, start: str) -> list[str]:
        """It loads the machine's, the user's, then those of each folder from the checkout's top down to `start`."""
        top = top_of(start) or start
        folders = [start]
        while folders[0] != top:
            folders.insert(0, system.parent(folders[0]))
        user = self.user_folder()
        files = [REQUIREMENTS, "/etc/codex/config.toml", f"{user}/config.toml", f"{user}/hooks.json"]
        for folder in folders:
            files += [f"{folder}/.codex/config.toml", self.hook_files(folder)[LOCAL]]
        return list(dict.fromkeys([*files, "/etc/codex/managed_config.toml"]))

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        event = super().read_event(payload, getenv)
        if event is None or event.kind not in (TOOL, RESULT, DENIED):
            return event
        call = self.add_call(event, text_at(payload, "tool_name"), payload.get("tool_input"))
        if event.kind == TOOL:
            event.files_come_again = "apply_patch <<" in call.command.partition("\n")[0]
            if tools.AGENT in call.names:
                _add_named_task(event, object_at(payload, "tool_input"))
        elif event.kind == RESULT:
            parts = labelled([payload.get("error"), payload.get("tool_response")])
            texts = [text for key, text in parts if text and isinstance(text, str) and key not in _NOT_TEXT_KEYS]
            event.output = event.text = "\n".join(texts)
            event.can_mask = True
            event.failed = event.name == "PostToolUseFailure" or _has_failed(event)
        return event

    def reply_to(self, event: Event, verdict: Verdict) -> Json:
        if verdict.masks and event.can_mask:
            return system_message(verdict.for_user) | {"decision": "block", "reason": masked_as_refusal(event, verdict)}
        return super().reply_to(event, verdict)

    def shares_reply(self, event: Event, earlier_id: str) -> bool | None:
        """All the calls of a reply are written down before any of their outputs."""
        records = records_of_both(event.transcript, earlier_id, event.call_id)
        items = [object_at(record, "payload") for record in records]
        steps = [(text_at(item, "call_id"), text_at(item, "type").rpartition("_")[2]) for item in items]
        if (earlier_id, "call") not in steps or (event.call_id, "call") not in steps:
            return None
        return (earlier_id, "output") not in steps[: steps.index((event.call_id, "call"))]

    def read_task_name(self, event: Event) -> str:
        """A subagent without a name gets its task as a prompt."""
        if event.name != "SubagentStart":
            return ""
        head = record_in(system.read_text(event.transcript, _HEAD_BYTES).partition("\n")[0].encode())
        return text_at(object_at(head, "payload"), "agent_path").rpartition("/")[2]


def _add_named_task(event: Event, given: Json) -> None:
    """A subagent with a name gets no prompt. The name's words count too, for its message may be encrypted."""
    event.task_name = text_at(given, "task_name")
    if event.task_name:
        event.task = f"{event.task_name.replace('_', ' ')}\n{text_at(given, 'message')}"


def _has_failed(event: Event) -> bool:
    """A failed command is reported just as a good one. Its output's start may tell, or else the transcript."""
    if event.text.startswith("Exit code: "):
        return not event.text.startswith("Exit code: 0")
    if not event.call_id:
        return False
    tail = read_tail(event.transcript)
    records = records_naming(tail, event.call_id)
    for record in reversed(records):
        item = object_at(object_at(record, "payload"), "item")
        if item.get("id") == event.call_id and "status" in item:
            return bool(item["status"] != "completed")
    return not records and len(tail) >= TAIL_BYTES  # its record is out of reach, so its success is not sure


ADAPTER = Codex()
