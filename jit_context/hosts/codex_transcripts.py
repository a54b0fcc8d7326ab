"""Codex's rollout lines, as hook payloads.

A call that the model makes itself is a `response_item`. One made by a script of its `exec` tool shows only as a
completed item, so that is where those are taken from.
"""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from jit_context import system
from jit_context.hosts.codex import ADAPTER
from jit_context.hosts.transcript import Head, Json, Transcript, UnknownLine, text_of

WORKTREES = ""

_BOOKKEEPING = ("world_state", "inter_agent_communication_metadata")
_SHELLS = ("exec_command", "shell_command", "shell")
_UNHOOKED = ("exec", "wait", "write_stdin")
_STATUS = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)$", re.M)
_PATCH_VERBS = {"add": "Add", "update": "Update", "delete": "Delete"}


def folders() -> list[Path]:
    return [Path(ADAPTER.user_folder(), "sessions"), Path(ADAPTER.user_folder(), "archived_sessions")]


def subagent_files(path: Path) -> list[Path]:
    """There are none, because a subagent's rollout lies among the others."""
    return []


def read_head(line: Json) -> Head | None:
    fields = line.get("payload")
    if line.get("type") != "session_meta" or not isinstance(fields, dict) or not isinstance(fields.get("cwd"), str):
        return None
    own_id = str(fields.get("id") or "")
    session = str(fields.get("session_id") or own_id)
    return Head(session, "" if own_id == session else own_id, fields["cwd"])


def reader(transcript: Transcript) -> CodexReader:
    return CodexReader(transcript)


class CodexReader:
    def __init__(self, transcript: Transcript) -> None:
        self.cwd = transcript.cwd
        self._is_subagent = bool(transcript.agent)
        self._calls: dict[str, Json] = {}
        self._own_from = 0  # a subagent's file starts with a copy of its parent's history
        self._reply = ""
        self._sent_back = False

    def payloads(self, line: Json) -> Iterator[Json]:
        kind = line["type"]
        if kind in _BOOKKEEPING or line.get("ordinal", self._own_from) < self._own_from:
            return
        if kind == "response_item":
            yield from self._response(line["payload"])
        elif kind == "event_msg":
            yield from self._message(line["payload"])
        elif kind == "session_meta":
            self._own_from = int(line["payload"].get("subagent_history_start_ordinal") or self._own_from)
        elif kind == "turn_context":
            self.cwd = line["payload"].get("cwd") or self.cwd
        elif kind == "compacted":
            yield {"hook_event_name": "SessionStart", "source": "compact"}
        else:
            raise UnknownLine

    def _response(self, item: Json) -> Iterator[Json]:
        kind = item["type"]
        if kind in ("function_call", "custom_tool_call") and item["name"] not in _UNHOOKED:
            call = self._calls[item["call_id"]] = self._call(item)
            yield {"hook_event_name": "PreToolUse", **call}
        elif kind in ("function_call_output", "custom_tool_call_output") and item["call_id"] in self._calls:
            call, text = self._calls.pop(item["call_id"]), text_of(item["output"])
            text = _as_plain_output(text)
            status = _STATUS.search(text[:300])
            # With no status, a command or patch was refused, or is still running.
            if status or call["tool_name"] not in ("Bash", "apply_patch"):
                yield _result(call, text, failed=bool(status and int(status[1])))

    def _call(self, item: Json) -> Json:
        name, space = item["name"], item.get("namespace") or ""
        given = json.loads(item["arguments"]) if "arguments" in item else {"command": item["input"]}
        if name in _SHELLS:
            cwd = system.absolute(given.get("workdir") or ".", self.cwd)
            call = _shell_call(given.get("cmd") or given["command"], cwd)
            is_patch = str(given.get("cmd")).lstrip().startswith("apply_patch")  # which its hook is told of as one
            return call | {"tool_name": "apply_patch"} if is_patch else call
        prefix = f"{space.rstrip('_')}__" if space.startswith("mcp__") else space * (space == "collaboration")
        return {"tool_name": prefix + name, "tool_input": given}

    def _message(self, message: Json) -> Iterator[Json]:
        kind = message["type"]
        if kind == "item_completed":
            yield from self._item(message["item"])
        elif kind == "user_message":
            yield {"hook_event_name": "UserPromptSubmit", "prompt": message["message"]}
        elif kind == "task_started":
            self._sent_back = False
        elif kind == "task_complete":
            yield from self._stop(message.get("last_agent_message"))

    def _item(self, item: Json) -> Iterator[Json]:
        kind = item["type"]
        if kind == "UserMessage":
            yield {"hook_event_name": "UserPromptSubmit", "prompt": text_of(item["content"])}
        elif kind == "AgentMessage":
            self._reply = text_of(item["content"])
        elif kind == "HookPrompt":
            yield from self._stop(self._reply)
            self._sent_back = True
        elif kind in ("CommandExecution", "FileChange"):
            self._calls.pop(item["id"], None)
            if kind == "FileChange":
                call = {"tool_name": "apply_patch", "tool_input": {"command": _patch(item["changes"])}}
            else:
                call = _shell_call(item["command"], _path_of(item["cwd"]))
            if item["id"].startswith("exec-"):
                yield {"hook_event_name": "PreToolUse", **call}
            output = item.get("aggregated_output") or item.get("stdout") or item.get("stderr") or ""
            yield _result(call, output, failed=item["status"] != "completed")

    def _stop(self, text: str | None) -> Iterator[Json]:
        if text and not self._is_subagent:
            yield {"hook_event_name": "Stop", "last_assistant_message": text, "stop_hook_active": self._sent_back}


def _path_of(url: str) -> str:
    from urllib.request import url2pathname  # slow to import, and every command that rebuilds loads this module

    return url2pathname(urlsplit(url).path)


def _shell_call(command: str | list[str], cwd: str) -> Json:
    if not isinstance(command, str):
        command = command[2] if len(command) == 3 and command[1] in ("-lc", "-c") else shlex.join(command)
    return {"tool_name": "Bash", "tool_input": {"command": command}, "cwd": cwd}


def _as_plain_output(text: str) -> str:
    """Some models are given a command's output and status as JSON."""
    try:
        given = json.loads(text) if text.startswith('{"output"') else {}
        return f"Exit code: {given['metadata']['exit_code']}\n{given['output']}"
    except (ValueError, KeyError, TypeError):
        return text


def _result(call: Json, output: str, failed: bool) -> Json:
    return {"hook_event_name": "PostToolUseFailure" if failed else "PostToolUse", **call, "tool_response": output}


def _patch(changes: Json) -> str:
    """The patch that would have made these changes, as far as rules read one: its files and added lines."""
    lines = ["*** Begin Patch"]
    for path, change in changes.items():
        lines.append(f"*** {_PATCH_VERBS[change['type']]} File: {path}")
        if change.get("move_path"):
            lines.append(f"*** Move to: {change['move_path']}")
        if change["type"] == "add":
            lines += [f"+{line}" for line in change["content"].splitlines()]
        lines += change.get("unified_diff", "").splitlines()
    return "\n".join([*lines, "*** End Patch"])
