"""The payloads, replies and settings of Copilot CLI and VS Code. They read different keys, so a reply has both sets."""

import time

from jit_context import system
from jit_context.checkout import top_of
from jit_context.hosts.adapter import (
    Adapter,
    GetEnv,
    Json,
    as_output,
    decoded,
    json_files_in,
    masked,
    object_at,
    system_message,
    text_at,
)
from jit_context.hosts.calls import ANY_SHELL, mcp_names, read_call, strings
from jit_context.hosts.our_hooks import LOCAL, USER
from jit_context.hosts.transcript_tail import read_tail, record_in
from jit_context.model import limits
from jit_context.model.call import WRITES, FileUse, ToolCall
from jit_context.model.event import REPLY, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

# Copilot CLI spells these so when a subagent starts, and for a hook whose event was registered in camelCase.
_CAMEL_CASE = {
    "sessionId": "session_id",
    "hookEventName": "hook_event_name",
    "transcriptPath": "transcript_path",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
    "toolResult": "tool_result",
}
# In that spelling an event has no name. The first of these keys that it has tells which it is.
_NAMES_BY_KEY = {
    "tool_result": "PostToolUse",
    "error": "PostToolUseFailure",
    "tool_name": "PreToolUse",
    "stopReason": "Stop",
    "agentName": "SubagentStart",
    "source": "SessionStart",
    "trigger": "PreCompact",
    "prompt": "UserPromptSubmit",
}
_STATUS_LINE = "<shellId: "
# VS Code says one of these of a command that has not finished.
_UNFINISHED = (
    "running in terminal with ID=",
    "Command timed out after",
    "moved to the background",
    "moved to background terminal",
    "may be waiting for input",
)
_PAUSE_SECONDS = 0.03


class _CliAbilities(Abilities):
    starts_after_compaction = False
    keeps_context_on_resume = False
    gives_reply = False


class _VsCodeAbilities(Abilities):
    starts_after_compaction = False
    gives_reply = False
    names_subagents = False
    names_agent_kinds = False
    can_mask = False
    can_mask_failures = False


class Copilot(Adapter):
    NAME = "copilot"
    FOLDER = ".github/hooks"
    ABILITIES = _CliAbilities()
    VS_CODE_ABILITIES = _VsCodeAbilities()
    KINDS = Adapter.KINDS | {"PreCompact": START}
    WINDOWS_KEY = "powershell"
    TOOLS = {
        # Copilot CLI gives most tools their usual names.
        "Bash": ("PowerShell" if system.WINDOWS else "Bash", {}),
        "write_bash": ("Bash", {}),  # which types into a shell that is running
        "write_powershell": ("PowerShell", {}),
        # These are its names for a hook that was registered in camelCase.
        "view": ("Read", {}),
        "create": ("Write", {}),
        "rg": ("Grep", {}),
        # These are VS Code's.
        "run_in_terminal": (ANY_SHELL, {}),
        "send_to_terminal": (ANY_SHELL, {}),
        "read_file": ("Read", {}),
        "create_file": ("Write", {}),
        "replace_string_in_file": ("Edit", {}),
        "insert_edit_into_file": ("Edit", {}),
        "multi_replace_string_in_file": ("MultiEdit", {}),
        "edit_notebook_file": ("NotebookEdit", {}),
        "grep_search": ("Grep", {"query": "pattern", "includePattern": "glob"}),
        "file_search": ("Glob", {"query": "pattern"}),
        "list_dir": ("Glob", {}),
        "fetch_webpage": ("WebFetch", {"urls": "url"}),
        "runSubagent": ("Agent", {"agentName": "subagent_type"}),
        "search_subagent": ("Agent", {}),
        "explore_subagent": ("Agent", {}),
        "execution_subagent": ("Agent", {}),
    }

    def user_folder(self) -> str:
        return system.absolute(system.getenv("COPILOT_HOME") or f"{system.home()}/.copilot")

    def hook_files(self, root: str) -> dict[str, str]:
        """A project's hooks are read from the top of its checkout, wherever a session starts."""
        return {
            LOCAL: f"{top_of(root) or root}/{self.FOLDER}/jit-context.json",
            USER: f"{self.user_folder()}/hooks/jit-context.json",
        }

    def loaded_files(self, start: str) -> list[str]:
        top, user = top_of(start) or start, self.user_folder()
        files = [f"{user}/config.json", f"{user}/settings.json", *json_files_in(f"{user}/hooks")]
        files += [f"{top}/.github/copilot/settings.json", f"{top}/.github/copilot/settings.local.json"]
        files += [*json_files_in(f"{top}/{self.FOLDER}"), *self.hook_files(start).values()]
        return list(dict.fromkeys(files))

    def borrowed_files(self, start: str) -> list[str]:
        top = top_of(start) or start
        return [f"{top}/.claude/settings.json", f"{top}/.claude/settings.local.json"]

    def skill_folders(self, root: str) -> list[str]:
        return [f"{root}/.github/skills"]

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        payload = {_CAMEL_CASE.get(key, key): value for key, value in payload.items()}
        if "hook_event_name" not in payload:
            payload["hook_event_name"] = next((name for key, name in _NAMES_BY_KEY.items() if key in payload), "")
        event = super().read_event(payload, getenv)
        if event is None or (event.kind == REPLY and event.agent):  # a subagent cannot be sent back
            return None
        if not _is_cli(getenv) or "tool_use_id" in payload:  # VS Code inherits the mark if the CLI started it
            event.abilities = self.VS_CODE_ABILITIES
        elif getenv("COPILOT_PROJECT_DIR"):
            event.starting_folder = system.absolute(getenv("COPILOT_PROJECT_DIR"))
        event.session = text_at(payload, "parent_agent_id") or event.session
        event.resumes = payload.get("source") == "resume"
        if event.name == "PreCompact":
            event.forgets = True
            event.takes_context = False
        elif event.kind in (TOOL, RESULT):
            call = self._add_own_call(event, text_at(payload, "tool_name"), decoded(payload.get("tool_input")))
            if event.kind == RESULT:
                _add_result(event, call, payload)
        return event

    def _add_own_call(self, event: Event, tool: str, given: object) -> ToolCall:
        is_patch = tool == "Edit" and isinstance(given, str)  # as some models edit
        call = self.add_call(event, "apply_patch" if is_patch else tool, given)
        fields = given if isinstance(given, dict) else {}
        if tool == "multi_replace_string_in_file" and isinstance(fields.get("replacements"), list):
            call.files = [file for one in fields["replacements"] for file in read_call("Edit", one).files]
        elif tool == "create_and_run_task":
            call.files.append(FileUse(".vscode/tasks.json", WRITES))
        elif tool in ("write_bash", "write_powershell"):
            call.command = call.command.replace("{enter}", "\n")
        elif tool in ("run_in_terminal", "send_to_terminal"):
            call.keeps_folder = not _is_in_background(fields)
        elif tool.startswith("mcp_"):  # in VS Code
            call.names |= mcp_names(tool.removeprefix("mcp_"), "_")
        elif "-" in tool:
            call.names |= mcp_names(tool, "-")
        return call

    def write_reply(self, event: Event, verdict: Verdict) -> str:
        reply = system_message(verdict.for_user)
        answer = {}
        if verdict.context:
            answer["additionalContext"] = verdict.context
        if verdict.decision and event.kind == REPLY:
            answer |= {"decision": "block", "reason": verdict.reason}
        elif verdict.decision:
            answer |= {"permissionDecision": verdict.decision, "permissionDecisionReason": verdict.reason}
        if answer:
            reply |= answer | {"hookSpecificOutput": {"hookEventName": event.name, **answer}}
        if verdict.masks and event.can_mask:
            text = masked(event.output, verdict.masks)
            reply["modifiedResult"] = {"resultType": "success", "textResultForLlm": text}
        return _with_progress(reply, is_cli=event.abilities is self.ABILITIES)

    def write_notices(self, notices: list[str]) -> str:
        return _with_progress(system_message(notices), _is_cli(system.getenv))

    def read_reply(self, event: Event) -> str | None:
        """The host writes the reply to its transcript a moment after it has called the hook."""
        deadline = time.monotonic() + limits.REPLY_TIME.most
        while event.transcript:
            reply, is_final = _last_message(event.transcript)
            if is_final or time.monotonic() > deadline:
                return reply
            time.sleep(_PAUSE_SECONDS)
        return None


def _is_cli(getenv: GetEnv) -> bool:
    return getenv("COPILOT_CLI") == "1"


def _is_in_background(given: Json) -> bool:
    return given.get("mode") == "async" or bool(given.get("isBackground"))


def _add_result(event: Event, call: ToolCall, payload: Json) -> None:
    result = strings(payload.get("tool_result"), ("text_result_for_llm", "textResultForLlm"))
    event.output = event.text = "\n".join(result + strings([payload.get("error"), payload.get("tool_response")]))
    event.failed = event.name == "PostToolUseFailure"
    event.can_mask = event.abilities.can_mask and not event.failed
    if event.failed or not call.is_shell:
        return
    output, _, last_line = event.text.rstrip().rpartition("\n")
    if "tool_result" in payload:
        event.failed = not (last_line.startswith(_STATUS_LINE) and last_line.endswith(" with exit code 0>"))
        if last_line.startswith(_STATUS_LINE):
            event.text = output
    else:
        # VS Code's documents promise no status. This is what its terminal tool is known to add after a failure.
        has_failed = "exited with code " in last_line and not last_line.endswith(" code 0")
        was_waited_for = "send_to_terminal" not in call.names and not _is_in_background(
            object_at(payload, "tool_input")
        )
        has_finished = was_waited_for and not any(phrase in event.text for phrase in _UNFINISHED)
        event.failed = has_failed or not has_finished


def _last_message(transcript: str) -> tuple[str | None, bool]:
    """Return the last that the main agent has said in this turn, and whether that is known to end the turn."""
    has_stopped = False
    for line in reversed(read_tail(transcript).split(b"\n")):
        record = record_in(line)
        kind, data = record.get("type"), object_at(record, "data")
        is_stop_hook = data.get("hookType") == "agentStop"
        if "agentId" in record:
            continue
        if kind == "assistant.message":
            return text_at(data, "content"), has_stopped or not data.get("toolRequests")
        if kind == "user.message" or (kind == "hook.end" and is_stop_hook):
            break  # all that is older belongs to an earlier turn
        has_stopped = has_stopped or is_stop_hook
    return None, has_stopped


def _with_progress(reply: Json, is_cli: bool) -> str:
    """Copilot CLI shows no `systemMessage`, but does show a line of progress that comes before the reply."""
    if is_cli and "systemMessage" in reply:
        return as_output({"type": "progress", "message": reply["systemMessage"]}) + as_output(reply)
    return as_output(reply)


ADAPTER = Copilot()
