"""Gemini CLI's payloads and replies."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.calls import Renamings, mcp_names, read_renamed, strings
from jit_context.hosts.common_wire import object_at, text_at
from jit_context.hosts.wires import GetEnv, Json
from jit_context.model import tools
from jit_context.model.event import PROMPT, REPLY, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

_TOOLS: Renamings = {
    "run_shell_command": ("PowerShell" if system.WINDOWS else "Bash", {}),
    "read_file": ("Read", {}),
    "read_many_files": ("Read", {"include": "path"}),
    "write_file": ("Write", {}),
    "replace": ("Edit", {}),
    "grep_search": ("Grep", {"dir_path": "path", "include_pattern": "glob"}),
    "glob": ("Glob", {"dir_path": "path"}),
    "list_directory": ("Glob", {"dir_path": "path"}),
    "web_fetch": ("WebFetch", {}),
    "google_web_search": ("WebSearch", {}),
    "activate_skill": ("Skill", {"name": "skill"}),
    "invoke_agent": ("Agent", {"agent_name": "subagent_type"}),
}
_FAILURE_LINES = ("Exit Code: ", "Signal: ")
_CLOSING_LINES = (*_FAILURE_LINES, "Background PIDs: ", "Process Group PGID: ")


def add_call(event: Event, payload: Json) -> None:
    tool, given = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    event.call = call = read_renamed(tool, given, _TOOLS)
    mcp = object_at(payload, "mcp_context")
    if mcp:
        call.names.add(f"mcp__{text_at(mcp, 'server_name')}__{text_at(mcp, 'tool_name')}".lower())
    elif tool.startswith("mcp_"):
        call.names |= mcp_names(tool.removeprefix("mcp_"), "_")
    elif call.is_shell:
        event.cwd = system.absolute(text_at(given, "dir_path") or ".", event.cwd)
    elif tools.WEB_FETCH in call.names:  # whose URLs are in a sentence
        call.texts = [word for text in call.texts for word in text.split() if "://" in word] or call.texts
    if event.kind == RESULT:
        _add_result(event, object_at(payload, "tool_response"))
        event.failed = event.failed or bool(given.get("is_background"))
    else:
        event.takes_context = False


def _add_result(event: Event, response: Json) -> None:
    text = "\n".join(strings(response.get("llmContent"), ("", "text")))
    event.text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if response.get("error"):
        event.failed = True
        event.takes_context = False
    elif event.call and event.call.is_shell:
        lines = event.text.split("\n")
        event.failed = not lines[0].startswith("Output: ")  # it was cancelled, or moved to the background
        while lines and lines[-1].startswith(_CLOSING_LINES):
            if lines.pop().startswith(_FAILURE_LINES):
                event.failed = True
        event.text = "\n".join(lines).removeprefix("Output: ")
    elif event.call and event.call.names & tools.WRITING_TOOLS:
        event.text = event.text.partition(" Here is the updated code:")[0]  # which is of the call, not from it


NAME = "gemini"
write_notices = common_wire.write_notices

ABILITIES = Abilities()
ABILITIES.can_ask = False  # under `gemini -p` a question hangs, and nothing tells that mode from the others
ABILITIES.takes_context_before_call = False
ABILITIES.starts_after_compaction = False
ABILITIES.names_subagents = False
ABILITIES.marks_second_reply = False  # its mark is lost as soon as the agent makes a call

_KINDS = {"SessionStart": START, "BeforeAgent": PROMPT, "BeforeTool": TOOL, "AfterTool": RESULT, "AfterAgent": REPLY}
_REMOVAL = b'"removeIds"'
_BYTES_BETWEEN_BOOKMARKS = 32_000


def read_event(payload: Json, getenv: GetEnv) -> Event | None:
    event = common_wire.read_outline(payload, getenv, NAME, _KINDS)
    if event is None:
        return None
    event.abilities = ABILITIES
    event.find_compaction = _find_compaction
    event.starting_folder = event.cwd
    if event.kind == START:
        event.takes_context = payload.get("source") != "clear"
    elif event.kind == PROMPT:
        event.text = _as_typed(event.text)
    elif event.kind == REPLY:
        event.text = common_wire.text_at(payload, "prompt_response")
    elif event.kind in (TOOL, RESULT):
        add_call(event, payload)
    return event


def _as_typed(prompt: str) -> str:
    """Gemini CLI puts the context of the session's start before a prompt, and each mentioned file after it."""
    if prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    return prompt.partition("\n--- Content from referenced files ---")[0]


def _find_compaction(transcript: str, bookmark: int) -> tuple[bool, int]:
    """No event tells that a conversation was compressed. Its transcript then gets a line that removes messages."""
    try:
        with open(system.open_file(transcript), "rb") as file:
            file.seek(bookmark)
            added = file.read()
    except (OSError, ValueError):
        return False, bookmark
    end = added.rfind(b"\n") + 1  # a line that is still being written is left for next time
    removal_at = added.rfind(_REMOVAL, 0, end)
    is_compacted = removal_at >= 0 and added.startswith(b'{"$patch"', added.rfind(b"\n", 0, removal_at) + 1)
    if is_compacted or end > _BYTES_BETWEEN_BOOKMARKS:
        bookmark += end
    return is_compacted, bookmark


def write_reply(event: Event, verdict: Verdict) -> str:
    reply = common_wire.system_message(verdict.for_user)
    if verdict.decision:
        reply |= {"decision": "block" if event.kind == REPLY else "deny", "reason": verdict.reason}
    elif verdict.context:
        reply["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": verdict.context}
    return common_wire.as_output(reply)
