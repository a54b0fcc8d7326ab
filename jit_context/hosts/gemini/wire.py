"""Gemini CLI's payloads and replies."""

from jit_context import system
from jit_context.hosts import common_wire
from jit_context.hosts.gemini import calls
from jit_context.hosts.protocol import GetEnv, Json
from jit_context.model.event import PROMPT, REPLY, RESULT, START, TOOL, Abilities, Event
from jit_context.model.verdict import Verdict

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
        calls.add_call(event, payload)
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
