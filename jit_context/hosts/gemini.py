"""Gemini CLI's payloads and replies, and where it keeps its settings."""

import os
import sys

from jit_context import system
from jit_context.hosts.adapter import (
    Adapter,
    GetEnv,
    Json,
    add_specific,
    masked_as_refusal,
    object_at,
    system_message,
    text_at,
)
from jit_context.hosts.calls import mcp_names, strings
from jit_context.hosts.our_hooks import LOCAL, USER
from jit_context.model.call import ToolCall
from jit_context.model.event import PROMPT, REPLY, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

_SYSTEM_FOLDERS = {"darwin": "/Library/Application Support/GeminiCli", "win32": "C:/ProgramData/gemini-cli"}
_FAILURE_LINES = ("Exit Code: ", "Signal: ")
_CLOSING_LINES = (*_FAILURE_LINES, "Background PIDs: ", "Process Group PGID: ")
_GLOB_SIGNS = frozenset("*?[{")
_REMOVAL = b'"removeIds"'
_BYTES_BETWEEN_BOOKMARKS = 32_000
# Gemini CLI searches 50 folders, and passes over those that git ignores. So many more are sure to include its 50.
_MOST_FOLDERS_SEARCHED = 2000
_NEVER_SEARCHED = (".git", "node_modules")


class _Abilities(Abilities):
    can_ask = False  # under `gemini -p` a question hangs, and nothing tells that mode from the others
    takes_context_before_call = False
    starts_after_compaction = False
    names_subagents = False
    names_agent_kinds = False
    marks_second_reply = False  # its mark is lost as soon as the agent makes a call


class Gemini(Adapter):
    NAME = "gemini"
    FOLDER = ".gemini"
    ABILITIES = _Abilities()
    RESULT_EVENT = "AfterTool"
    KINDS = {"SessionStart": START, "BeforeAgent": PROMPT, "BeforeTool": TOOL, "AfterTool": RESULT, "AfterAgent": REPLY}
    TOOLS = {
        "run_shell_command": ("PowerShell" if system.WINDOWS else "Bash", {"dir_path": "cwd"}),
        "read_file": ("Read", {}),
        "read_many_files": ("Read", {"include": "path"}),
        "write_file": ("Write", {}),
        "replace": ("Edit", {}),
        "grep_search": ("Grep", {"include_pattern": "glob"}),
        "search_file_content": ("Grep", {"include_pattern": "glob", "include": "glob"}),
        "glob": ("Glob", {}),
        "list_directory": ("Glob", {}),
        "web_fetch": ("WebFetch", {}),
        "google_web_search": ("WebSearch", {}),
        "activate_skill": ("Skill", {"name": "skill"}),
        "invoke_agent": ("Agent", {"agent_name": "subagent_type"}),
    }

    def user_folder(self) -> str:
        return system.absolute(".gemini", system.absolute(system.getenv("GEMINI_CLI_HOME") or system.home()))

    def hook_files(self, root: str) -> dict[str, str]:
        return {LOCAL: f"{root}/.gemini/settings.json", USER: f"{self.user_folder()}/settings.json"}

    def loaded_files(self, start: str) -> list[str]:
        """A later file overrides an earlier one. No folder above `start` counts."""
        own = self.hook_files(start)
        usual = f"{_SYSTEM_FOLDERS.get(sys.platform, '/etc/gemini-cli')}/settings.json"
        return list(dict.fromkeys([own[USER], own[LOCAL], system.getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or usual]))

    def read_event(self, payload: Json, getenv: GetEnv) -> Event | None:
        event = super().read_event(payload, getenv)
        if event is None:
            return None
        event.starting_folder = event.cwd
        if event.kind == START:
            event.takes_context = payload.get("source") != "clear"
        elif event.kind == PROMPT:
            event.text = _as_typed(event.text)
        elif event.kind == REPLY:
            event.text = text_at(payload, "prompt_response")
        elif event.kind == TOOL:
            self._add_own_call(event, payload)
            event.takes_context = False
        elif event.kind == RESULT:
            _add_result(event, self._add_own_call(event, payload), payload)
        return event

    def _add_own_call(self, event: Event, payload: Json) -> ToolCall:
        tool, given = text_at(payload, "tool_name"), object_at(payload, "tool_input")
        call = self.add_call(event, tool, given)
        if mcp := object_at(payload, "mcp_context"):
            call.names.add(f"mcp__{text_at(mcp, 'server_name')}__{text_at(mcp, 'tool_name')}".lower())
        elif tool.startswith("mcp_"):
            call.names |= mcp_names(tool.removeprefix("mcp_"), "_")
        elif tool == "web_fetch":  # whose URLs are in a sentence
            call.texts = [word for text in call.texts for word in text.split() if "://" in word] or call.texts
        elif call.is_file_tool:
            is_searched_for = tool == "replace" and bool(given.get("old_string"))
            for file in list(call.files):
                file.is_pattern |= tool == "read_many_files" and not _GLOB_SIGNS.isdisjoint(file.path)
                call.files += [file.at(path) for path in _repairs(file.path, event.cwd, is_searched_for)]
        return call

    def reply_to(self, event: Event, verdict: Verdict) -> Json:
        reply = system_message(verdict.for_user)
        if verdict.masks and event.can_mask:
            reply |= {"decision": "deny", "reason": masked_as_refusal(event, verdict)}
        elif verdict.decision:
            reply |= {"decision": "block" if event.kind == REPLY else "deny", "reason": verdict.reason}
        elif verdict.context:
            add_specific(reply, event, {"additionalContext": verdict.context})
        return reply

    def find_compaction(self, event: Event, bookmark: int) -> tuple[bool, int]:
        """No event tells that a conversation was compressed. Its transcript then gets a line that removes messages."""
        try:
            with open(system.open_file(event.transcript), "rb") as file:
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


def _as_typed(prompt: str) -> str:
    """Gemini CLI puts the context of the session's start before a prompt, and each mentioned file after it."""
    if prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    return prompt.partition("\n--- Content from referenced files ---")[0]


def _repairs(path: str, workspace: str, is_searched_for: bool) -> list[str]:
    """Return the other files that a path may mean. The hook sees it as the model wrote it, and the tool repairs it."""
    paths = [path, path.replace("\0", "")]
    if "%" in path:
        from urllib.parse import unquote  # it imports `re`, and few paths have an escape

        paths.append(unquote(paths[-1]))
    missing = [one for one in paths if not system.exists(system.absolute(one, workspace))]
    paths += [one[1:].lstrip("/\\") for one in missing if one.startswith("@")]
    if is_searched_for:
        relative = {one for one in paths if not system.is_absolute(one)}
        endings = [one.replace("\\", "/") for one in relative if not system.exists(f"{workspace}/{one}")]
        if len(endings) == len(relative):
            paths += _files_ending_so(endings, workspace)
    return [one for one in dict.fromkeys(paths) if one and one != path]


def _files_ending_so(endings: list[str], workspace: str) -> list[str]:
    """Search the nearest folders first, as Gemini CLI does."""
    names = {ending.rpartition("/")[2] for ending in endings}
    found = []
    folders = [workspace] if endings else []
    for folder in folders:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    path = f"{folder}/{entry.name}"
                    if entry.name in names and path.endswith(tuple(endings)):
                        found.append(path)
                    has_room = len(folders) < _MOST_FOLDERS_SEARCHED and entry.name not in _NEVER_SEARCHED
                    if has_room and entry.is_dir(follow_symlinks=False):
                        folders.append(path)
        except OSError:
            continue
    return sorted(found)


def _add_result(event: Event, call: ToolCall, payload: Json) -> None:
    response = object_at(payload, "tool_response")
    event.output = text = "\n".join(strings(response.get("llmContent"), ("", "text")))
    event.text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    event.can_mask = True
    event.failed = bool(object_at(payload, "tool_input").get("is_background"))
    if response.get("error"):
        event.failed = True
        event.takes_context = False
    elif call.is_shell and not call.is_other_shell:
        lines = event.text.split("\n")
        if not lines[0].startswith("Output: "):  # it was cancelled, or moved to the background
            event.failed = True
        while lines and lines[-1].startswith(_CLOSING_LINES):
            if lines.pop().startswith(_FAILURE_LINES):
                event.failed = True
        event.text = "\n".join(lines).removeprefix("Output: ")


ADAPTER = Gemini()
