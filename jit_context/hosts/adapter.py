"""What the hook needs of a host. The defaults are the format that Claude Code set, which the other hosts follow."""

import os

from jit_context import system
from jit_context.hints import Any, Callable
from jit_context.hosts.calls import Renamings, read_call
from jit_context.hosts.our_hooks import OurHook, hooks_in, read_leniently
from jit_context.model.call import ToolCall
from jit_context.model.event import DENIED, PROMPT, REPLY, RESULT, START, TOOL, UNKNOWN, Abilities, Event, Host
from jit_context.model.verdict import Verdict

Json = dict[str, Any]
GetEnv = Callable[[str], str]

_TEXT_KEYS = {PROMPT: "prompt", REPLY: "last_assistant_message", DENIED: "reason"}
_REPEATS_A_CALL = "PermissionRequest"
# A prompt that starts so was written by the host, and not by a person.
_HOST_TEXT = ("<task-notification>", "<subagent_notification>", "<system_notification>")


class Adapter(Host):
    """Each host's module has a subclass, and its one instance as `ADAPTER`."""

    NAME = ""  # as `--host` takes it
    FOLDER = ""  # of its settings in a project, such as ".claude"
    ABILITIES = Abilities()
    TOOLS: Renamings = {}
    RESULT_EVENT = "PostToolUse"
    KINDS = {
        "SessionStart": START,
        "SubagentStart": START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": TOOL,
        "PostToolUse": RESULT,
        "PostToolUseFailure": RESULT,
        "PermissionDenied": DENIED,
        "Stop": REPLY,
    }
    WINDOWS_KEY = ""  # the key under which a hook may have a second command, for Windows

    def __init__(self) -> None:
        self.init_command = f"jit init --host {self.NAME}"

    # Its settings.

    def user_folder(self) -> str:
        """The folder of its settings for every project."""
        raise NotImplementedError

    def hook_files(self, root: str) -> dict[str, str]:
        """By scope, the files that `jit init` writes for this project."""
        raise NotImplementedError

    def loaded_files(self, start: str) -> list[str]:
        """Every file that can hold its hooks or switch them off, for a session that starts in this folder."""
        raise NotImplementedError

    def borrowed_files(self, start: str) -> list[str]:
        """The files of other hosts whose hooks it runs too."""
        return []

    def skill_folders(self, root: str) -> list[str]:
        """Where a project keeps skills for this host."""
        return [f"{root}/{self.FOLDER}/skills"]

    def our_hooks(self, path: str) -> list[OurHook]:
        """The hooks in one of its files that run our program."""
        return [hook for hook in hooks_in(read_leniently(path)) if not hook.is_team_line]

    def commands_in(self, path: str) -> dict[str, list[str]]:
        """By event, the commands of those hooks, as the host would run them on this system."""
        found: dict[str, list[str]] = {}
        for hook in self.our_hooks(path):
            for_windows = hook.definition.get(self.WINDOWS_KEY) if system.WINDOWS else None
            found.setdefault(hook.event, []).append(str(for_windows or hook.command))
        return found

    def hears_results(self, event: Event, root: str) -> bool:
        """A hook that runs in the background does not count, because the host ignores its reply."""
        start = event.starting_folder or root
        paths = {*self.loaded_files(root), *self.loaded_files(start), *self.borrowed_files(start)}
        if event.plugin_folder:
            paths.add(f"{event.plugin_folder}/hooks/hooks.json")
        hooks = [hook for path in paths for hook in self.our_hooks(path) if not hook.definition.get("async")]
        return any(hook.event.lower() == self.RESULT_EVENT.lower() for hook in hooks)  # a borrowed file's case differs

    # Its payloads.

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        """Return None for an event that no entry fires on. A subclass adds the call, and how it turned out."""
        texts = {key: value for key, value in payload.items() if isinstance(value, str)}
        name = texts.get("hook_event_name") or _implied_name(texts)
        if name not in self.KINDS and ("tool_name" not in texts or name == _REPEATS_A_CALL):
            return None
        event = Event(self.KINDS.get(name, UNKNOWN))
        event.name = name
        event.host = self.NAME
        event.sender = self
        event.abilities = self.ABILITIES
        event.plugin_folder = getenv("CLAUDE_PLUGIN_ROOT")
        event.session = texts.get("session_id", "")
        event.agent = texts.get("agent_id", "")
        event.agent_kind = texts.get("agent_type", "") if event.agent else ""
        event.turn = texts.get("prompt_id") or texts.get("turn_id", "")
        event.call_id = texts.get("tool_use_id", "")
        event.transcript = texts.get("transcript_path", "")
        event.cwd = system.absolute(texts.get("cwd") or ".")
        event.home = system.home(getenv)
        event.starts_session = name == "SessionStart"
        event.forgets = texts.get("source") in ("compact", "clear")
        event.was_sent_back = bool(payload.get("stop_hook_active"))
        if event.kind in _TEXT_KEYS:
            event.text = texts.get(_TEXT_KEYS[event.kind], "")
        if event.kind == PROMPT and event.text.lstrip().startswith(_HOST_TEXT):
            return None
        return event

    def add_call(self, event: Event, tool: str, tool_input: object) -> ToolCall:
        """Give the event its call, and the folder in which the call runs."""
        event.call = read_call(tool, tool_input, self.TOOLS)
        if event.call.folder:
            event.cwd = system.absolute(event.call.folder, event.cwd)
        return event.call

    # Its replies.

    def write_reply(self, event: Event, verdict: Verdict) -> str:
        """Return what the hook prints."""
        return as_output(self.reply_to(event, verdict))

    def reply_to(self, event: Event, verdict: Verdict) -> Json:
        """This reply holds only the keys that every host of this format accepts."""
        reply = system_message(verdict.for_user)
        if event.kind == REPLY:
            if verdict.decision:
                reply |= {"decision": "block", "reason": verdict.reason}
            return reply
        if verdict.context:
            add_specific(reply, event, {"additionalContext": verdict.context})
        if verdict.decision:
            decision = {"permissionDecision": verdict.decision, "permissionDecisionReason": verdict.reason}
            add_specific(reply, event, decision)
        return reply

    def write_notices(self, notices: list[str]) -> str:
        """Return what the hook prints when it has no verdict, and only something to tell the user."""
        return as_output(system_message(notices))


def _implied_name(texts: dict[str, str]) -> str:
    """A payload that was written by hand may lack the event's name."""
    if "tool_name" in texts:
        return "PreToolUse"
    return "UserPromptSubmit" if "prompt" in texts else ""


def json_files_in(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [f"{folder}/{name}" for name in names if name.endswith(".json")]


def text_at(fields: Json, key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def object_at(fields: Json, key: str) -> Json:
    value = fields.get(key)
    return value if isinstance(value, dict) else {}


def decoded(value: object) -> object:
    """Some hosts send an object as JSON in a string. Any other value is returned as it is."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            return system.from_json(value)
        except ValueError:
            pass
    return value


def system_message(notices: list[str]) -> Json:
    if not notices:
        return {}
    return {"systemMessage": "\n".join(f"jit-context: {system.printable(notice)}" for notice in notices)}


def add_specific(reply: Json, event: Event, fields: Json) -> None:
    """Add fields to the part of a reply that is particular to its event."""
    reply.setdefault("hookSpecificOutput", {"hookEventName": event.name}).update(fields)


def as_output(reply: Json) -> str:
    return system.to_json(reply) + "\n" if reply else ""


def masked(output: object, masks: dict[str, str]) -> object:
    """Return a call's output in its own shape, with each secret replaced wherever it stands."""
    if isinstance(output, dict):
        return {key: masked(value, masks) for key, value in output.items()}
    if isinstance(output, list):
        return [masked(item, masks) for item in output]
    if isinstance(output, str):
        for secret in sorted(masks, key=len, reverse=True):
            output = output.replace(secret, masks[secret])
    return output


def masked_as_refusal(event: Event, verdict: Verdict) -> str:
    """Return the masked output for a host that can only replace it with the reason for refusing it.

    The agent is shown an error, so it is told that it need not make the call again.
    """
    outcome = "ran, and failed or has not finished" if event.failed else "ran, and need not be repeated"
    heading = f"[jit-context] The call {outcome}. Here is its output, with secrets masked:"
    text = f"{heading}\n{masked(event.output, verdict.masks)}"
    return f"{text}\n\n{verdict.context}" if verdict.context else text
