"""What `opencode_plugin.js` sends for OpenCode, and where that plugin goes.

The plugin uses the common format, with OpenCode's own tools in it.
"""

from jit_context import system
from jit_context.checkout import top_of
from jit_context.hosts.adapter import Adapter, GetEnv, Json, add_specific, masked, object_at, text_at
from jit_context.hosts.calls import ANY_SHELL, mcp_names, strings
from jit_context.hosts.our_hooks import LOCAL, MARK, USER, OurHook
from jit_context.model.event import PROMPT, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

EVENTS = ("chat.message", "tool.execute.before", "tool.execute.after")
_PLUGIN = "plugins/jit-context.js"
_COMMAND_LINE = "\nconst COMMAND = "


class _Abilities(Abilities):
    can_ask = False
    takes_context_before_call = False
    starts_after_compaction = False
    marks_second_reply = False


class OpenCode(Adapter):
    NAME = "opencode"
    FOLDER = ".opencode"
    ABILITIES = _Abilities()
    RESULT_EVENT = EVENTS[-1]
    KINDS = Adapter.KINDS | {"PostCompact": START}
    TOOLS = {
        "bash": (ANY_SHELL, {"workdir": "cwd"}),
        "read": ("Read", {}),
        "write": ("Write", {}),
        "edit": ("Edit", {}),
        "apply_patch": ("apply_patch", {}),
        "grep": ("Grep", {"include": "glob"}),
        "glob": ("Glob", {}),
        "webfetch": ("WebFetch", {}),
        "websearch": ("WebSearch", {}),
        "skill": ("Skill", {"name": "skill"}),
        "task": ("Agent", {}),
        "plan_enter": ("EnterPlanMode", {}),
        "plan_exit": ("ExitPlanMode", {}),
    }

    def user_folder(self) -> str:
        return system.absolute(system.getenv("XDG_CONFIG_HOME") or f"{system.home()}/.config") + "/opencode"

    def hook_files(self, root: str) -> dict[str, str]:
        return {LOCAL: f"{root}/{self.FOLDER}/{_PLUGIN}", USER: f"{self.user_folder()}/{_PLUGIN}"}

    def loaded_files(self, start: str) -> list[str]:
        """It loads the user's, then that of each folder from `start` up to the top of the checkout."""
        top = top_of(start)
        files = [self.hook_files(start)[USER]]
        folder = start
        while folder:
            files.append(self.hook_files(folder)[LOCAL])
            folder = "" if folder == top else system.parent(folder)
        return files

    def skill_folders(self, root: str) -> list[str]:
        return [f"{root}/{self.FOLDER}/skills", f"{root}/{self.FOLDER}/skill"]

    def our_hooks(self, path: str) -> list[OurHook]:
        """Our plugin runs one command for every event."""
        quoted = system.read_text(system.real(path)).partition(_COMMAND_LINE)[2].partition("\n")[0]
        try:
            command = str(system.from_json(quoted))
        except ValueError:
            return []
        return [OurHook(event, {"command": command}) for event in EVENTS] if MARK in command else []

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        event = super().read_event(payload, getenv)
        if event is None:
            return None
        event.starting_folder = event.cwd
        event.takes_context = event.kind in (PROMPT, RESULT)
        event.forgets = event.name == "PostCompact"
        if event.kind == PROMPT:
            event.starts_session = bool(payload.get("is_first"))
            if event.text.startswith('"') and event.text.endswith('"'):  # as `opencode run` leaves it
                event.text = event.text[1:-1].replace('\\"', '"')
        elif event.kind in (TOOL, RESULT):
            self._add_call_and_result(event, payload)
        return event

    def _add_call_and_result(self, event: Event, payload: Json) -> None:
        tool = text_at(payload, "tool_name")
        call = self.add_call(event, tool, object_at(payload, "tool_input"))
        if tool not in self.TOOLS:
            call.names |= mcp_names(tool, "_")
        if event.kind == RESULT:
            event.output = payload.get("tool_response")
            event.text = "\n".join(strings(event.output))
            event.can_mask = bool(payload.get("takes_output"))  # a committed plugin may be from before masking
            event.failed = call.is_shell and payload.get("exit_status") != 0

    def reply_to(self, event: Event, verdict: Verdict) -> Json:
        reply = super().reply_to(event, verdict)
        if verdict.masks and event.can_mask:
            add_specific(reply, event, {"updatedToolOutput": masked(event.output, verdict.masks)})
        return reply


ADAPTER = OpenCode()
