"""Claude Code's transcript rows, as hook payloads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from jit_context.hosts.claude import ADAPTER
from jit_context.hosts.transcript import Head, Json, Transcript, UnknownLine, text_of

WORKTREES = "/.claude/worktrees/"

_BOOKKEEPING = frozenset(
    """
    agent-name ai-title api-request api-request-blob api-request-route api-request-shape atis-latch call-started
    cost-state custom-title file-history-snapshot last-prompt mode permission-mode pr-link queue-operation
    summary tag tools-used worktree-state
    """.split()  # noqa: SIM905
)
# Rows under the user's name for which no hook runs. A built-in command starts with its name, a skill's does not.
_NOT_PROMPTS = ("<command-name>", "<local-command-", "<bash-", "[Request interrupted")
_SKILL = re.compile(
    r"<command-message>[^<]*</command-message>\s*<command-name>([^<]*)</command-name>\s*(?:<command-args>(.*)<)?", re.S
)


def folders() -> list[Path]:
    return [Path(ADAPTER.user_folder(), "projects")]


def subagent_files(path: Path) -> list[Path]:
    return list((path.with_suffix("") / "subagents").rglob("*.jsonl"))


def read_head(line: Json) -> Head | None:
    if line.get("type") not in ("user", "assistant", "system", "attachment") or not isinstance(line.get("cwd"), str):
        return None
    agent = line.get("agentId") if line.get("isSidechain") else ""
    return Head(str(line.get("sessionId") or ""), str(agent or ""), line["cwd"])


def reader(transcript: Transcript) -> ClaudeReader:
    return ClaudeReader(transcript)


class ClaudeReader:
    def __init__(self, transcript: Transcript) -> None:
        self.cwd = transcript.cwd
        self._is_subagent = bool(transcript.agent)
        self._calls: dict[str, Json] = {}
        self._sent_back = False
        self._transcript = transcript
        self._subagents: dict[str, ClaudeReader | None] = {}  # by id; None for one that has a transcript of its own

    def payloads(self, row: Json) -> Iterator[Json]:
        kind = row["type"]
        if kind in _BOOKKEEPING:
            return
        self.cwd = row.get("cwd") or self.cwd
        if kind == "assistant":
            yield from self._assistant(row)
        elif kind == "user":
            yield from self._user(row)
        elif kind == "progress":
            yield from self._progress(row)
        elif kind == "system":
            if row.get("subtype") == "compact_boundary":
                yield {"hook_event_name": "SessionStart", "source": "compact"}
        elif kind == "attachment":
            if row["attachment"].get("type") == "queued_command":  # typed while the agent was at work
                yield from self._prompt(text_of(row["attachment"]["prompt"]))
        else:
            raise UnknownLine

    def _progress(self, row: Json) -> Iterator[Json]:
        """A subagent's rows are repeated inside rows of this kind, and some sessions have no other record of them."""
        data = row.get("data") or {}
        if data.get("type") != "agent_progress" or not isinstance(data.get("message"), dict):
            return
        agent = str(data.get("agentId") or row.get("parentToolUseID") or "subagent")
        if agent not in self._subagents:
            has_own_file = any(path.stem == f"agent-{agent}" for path in subagent_files(self._transcript.path))
            self._subagents[agent] = None if has_own_file else ClaudeReader(replace(self._transcript, agent=agent))
        if subagent := self._subagents[agent]:
            for payload in subagent.payloads(data["message"]):
                yield payload | {"agent_id": agent}

    def _assistant(self, row: Json) -> Iterator[Json]:
        message = row["message"]
        content = message["content"]
        for block in [] if isinstance(content, str) else content:
            if block["type"] == "tool_use":
                call = self._calls[block["id"]] = {"tool_name": block["name"], "tool_input": block["input"]}
                yield {"hook_event_name": "PreToolUse", **call}
        if message.get("stop_reason") == "end_turn" and not self._is_subagent and (text := text_of(content)):
            yield {"hook_event_name": "Stop", "last_assistant_message": text, "stop_hook_active": self._sent_back}

    def _user(self, row: Json) -> Iterator[Json]:
        content = row["message"]["content"]
        results = [] if isinstance(content, str) else [block for block in content if block["type"] == "tool_result"]
        for block in results:
            call, text = self._calls.pop(block["tool_use_id"], None), text_of(block.get("content"))
            is_invalid = text.startswith("<tool_use_error>") and "does not exist" not in text
            if call is None or "toolDenialKind" in row or is_invalid:
                continue  # it never ran
            if block.get("is_error"):
                yield {"hook_event_name": "PostToolUseFailure", **call, "error": text}
            else:
                yield {"hook_event_name": "PostToolUse", **call, "tool_response": row.get("toolUseResult", text)}
        if results or row.get("isCompactSummary"):
            return
        if row.get("isMeta"):
            self._sent_back |= text_of(content).startswith("Stop hook feedback:")
        else:
            yield from self._prompt(text_of(content))

    def _prompt(self, text: str) -> Iterator[Json]:
        if text and not self._is_subagent and not text.startswith(_NOT_PROMPTS):
            self._sent_back = False
            if skill := _SKILL.match(text):
                text = f"{skill[1]} {skill[2] or ''}".strip()
            yield {"hook_event_name": "UserPromptSubmit", "prompt": text}
