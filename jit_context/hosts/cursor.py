"""Cursor's payloads, replies and settings, as its documents give them. It sends these to Claude Code's hooks too.

It announces a command or an MCP call twice: as `preToolUse`, and then in an event for that kind of call. Only the
second can ask the user, or names the MCP server.
"""

from jit_context import system
from jit_context.hosts.adapter import Adapter, GetEnv, Json, decoded, system_message, text_at
from jit_context.hosts.calls import ANY_SHELL, as_path, read_call, strings
from jit_context.hosts.our_hooks import LOCAL, USER
from jit_context.index.places import nearest_root
from jit_context.model import tools
from jit_context.model.call import ToolCall
from jit_context.model.event import MESSAGE, PROMPT, REPLY, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import ASK_USER, Verdict

BEFORE_SHELL = "beforeShellExecution"
BEFORE_MCP = "beforeMCPExecution"
_MCP = "MCP:"
_TAKING_CONTEXT = ("sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure")


class _Abilities(Abilities):
    can_ask = False  # on `preToolUse` it lets the call run
    can_tell_user = False
    context_bytes = 8000  # of its 10,000 characters, the rest is for what the agent is to tell the user
    takes_context_before_call = False
    starts_after_compaction = False
    names_subagents = False
    names_agent_kinds = False
    gives_reply = False
    can_mask = False
    can_mask_failures = False


ASKING_ABILITIES = _Abilities()
ASKING_ABILITIES.can_ask = True


class Cursor(Adapter):
    NAME = "cursor"
    FOLDER = ".cursor"
    ABILITIES = _Abilities()
    RESULT_EVENT = "postToolUse"
    KINDS = {
        "sessionStart": START,
        "preCompact": START,
        "beforeSubmitPrompt": PROMPT,
        "preToolUse": TOOL,
        BEFORE_SHELL: TOOL,
        BEFORE_MCP: TOOL,
        "postToolUse": RESULT,
        "postToolUseFailure": RESULT,
        "afterAgentResponse": MESSAGE,
        "stop": REPLY,
    }
    TOOLS = {
        "Shell": (ANY_SHELL, {"working_directory": "cwd"}),
        "Delete": ("Write", {}),
        "StrReplace": ("Edit", {}),
        "ApplyPatch": ("apply_patch", {}),
        "Fetch": ("WebFetch", {}),
        "List": ("Glob", {}),
        "Task": ("Agent", {}),
    }

    def user_folder(self) -> str:
        return f"{system.home()}/.cursor"

    def hook_files(self, root: str) -> dict[str, str]:
        return {LOCAL: f"{root}/.cursor/hooks.json", USER: f"{self.user_folder()}/hooks.json"}

    def loaded_files(self, start: str) -> list[str]:
        """`start` is the folder that is open in Cursor."""
        return list(dict.fromkeys(self.hook_files(start).values()))

    def borrowed_files(self, start: str) -> list[str]:
        project = f"{start}/.claude"
        return [f"{system.home()}/.claude/settings.json", f"{project}/settings.json", f"{project}/settings.local.json"]

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        event = super().read_event(payload, getenv)
        if event is None or _needs_no_answer(event, payload):
            return None
        event.session = text_at(payload, "conversation_id") or event.session
        event.starting_folder = _workspace(payload, getenv) or event.cwd
        # The hook's own folder says nothing: a user's hooks run in ~/.cursor.
        event.cwd = system.absolute(text_at(payload, "cwd") or ".", event.starting_folder)
        event.takes_context = event.name in _TAKING_CONTEXT
        event.starts_session = event.name == "sessionStart"
        event.forgets = event.name == "preCompact"
        event.was_sent_back = bool(payload.get("loop_count"))
        if event.kind == MESSAGE:
            event.text = text_at(payload, "text")
        elif event.kind == RESULT:
            _add_result(event, self._add_own_call(event, payload), payload)
        elif event.kind == TOOL:
            self._read_announcement(event, payload)
        return event

    def _read_announcement(self, event: Event, payload: Json) -> None:
        """A command is checked both times. An MCP call is left to the event that names its server."""
        tool = text_at(payload, "tool_name")
        if event.name == "preToolUse" and tool.startswith(_MCP) and self._hears(event, BEFORE_MCP):
            return
        call = self._add_own_call(event, payload)
        if event.name == BEFORE_SHELL or tool == "Shell":
            event.identity = f"{text_at(payload, 'generation_id')} {call.command}"
        if event.name != "preToolUse" or (tool == "Shell" and self._hears(event, BEFORE_SHELL)):
            event.abilities = ASKING_ABILITIES

    def _hears(self, event: Event, name: str) -> bool:
        """Claude Code's hooks lack Cursor's own events, and so do those of an earlier release."""
        return any(name in self.commands_in(path) for path in self.loaded_files(event.starting_folder))

    def _add_own_call(self, event: Event, payload: Json) -> ToolCall:
        tool, given = text_at(payload, "tool_name"), decoded(payload.get("tool_input"))
        if event.name == BEFORE_SHELL:
            tool, given = "Shell", {"command": payload.get("command")}
        elif event.name == BEFORE_MCP:
            tool = _MCP + tool.removeprefix(_MCP)
        call = self.add_call(event, tool, given)
        if tool.startswith(_MCP):
            server, name = text_at(payload, "mcp_server_name").lower(), tool.removeprefix(_MCP).lower()
            call.names.add(f"mcp__{server}__{name}" if server else tools.of_unknown_server(name))
        elif tools.WRITE in call.names:
            call.names.add(tools.EDIT)  # it has one tool for both
        return call

    def write_reply(self, event: Event, verdict: Verdict) -> str:
        reply: Json = {"continue": True} if event.kind == PROMPT else {}
        if verdict.decision and event.kind == REPLY:
            reply["followup_message"] = verdict.reason
        elif verdict.decision == ASK_USER and event.name == "preToolUse":
            pass  # The question is put at the second announcement.
        elif verdict.decision:
            # By its documents the agent gets the second message. In a reported test it got only the first.
            for_user = "\n\n".join([verdict.reason, *system_message(verdict.for_user).values()])
            reply |= {"permission": verdict.decision, "user_message": for_user, "agent_message": verdict.reason}
        elif verdict.context:
            reply["additional_context"] = verdict.context
        return _as_output(reply)

    def write_notices(self, notices: list[str]) -> str:
        return _as_output(notice_reply(system_message(notices)["systemMessage"]) if notices else {})


def _needs_no_answer(event: Event, payload: Json) -> bool:
    is_cut_short = event.kind == REPLY and payload.get("status") in ("aborted", "error")
    return is_cut_short or payload.get("failure_type") == "permission_denied" or event.name == "afterMCPExecution"


def _workspace(payload: Json, getenv: GetEnv) -> str:
    """Of several open folders, take the one that a call works in, or else the first that has a tree."""
    roots = [_absolute(root) for root in strings(payload.get("workspace_roots")) if root]
    if len(roots) > 1:
        given = decoded(payload.get("tool_input"))
        call = read_call(text_at(payload, "tool_name"), given, Cursor.TOOLS)
        places = [call.folder, text_at(payload, "cwd"), *(file.path for file in call.files)]
        holding = [root for place in places for root in roots if system.relative(place, root) is not None]
        roots = [root for root in holding + roots if nearest_root(root)] or roots
    if roots:
        return roots[0]
    return getenv("CURSOR_PROJECT_DIR") and system.absolute(getenv("CURSOR_PROJECT_DIR"))


def _absolute(root: str) -> str:
    """On Windows a root is written `/c:/shop`."""
    return system.absolute(root[1:] if root[2:4] == ":/" else as_path(root))


def _add_result(event: Event, call: ToolCall, payload: Json) -> None:
    output = decoded(payload.get("tool_output"))
    event.text = "\n".join(filter(None, strings([output, payload.get("error_message")])))
    has_succeeded = not call.is_shell or (isinstance(output, dict) and output.get("exitCode") == 0)
    event.failed = event.name == "postToolUseFailure" or not has_succeeded


def notice_reply(message: str) -> Json:
    """Cursor shows the user nothing beside a call that it lets run, so the agent is asked to."""
    return {"user_message": message, "additional_context": f"Tell the user, if you have not yet: {message}"}


def _as_output(reply: Json) -> str:
    """An empty reply is printed too, because Cursor's CLI is reported to take silence for a refusal."""
    return system.to_json(reply) + "\n"


ADAPTER = Cursor()
