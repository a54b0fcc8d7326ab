"""Recorded conversations as the payloads that their hosts sent, and a project to play them in.

A record is a JSON file with the project's `root` and its `sessions`. Each has a `host` and `events`. An event is a
`prompt`, or a `tool` with its `input`, `failed` and the start of its `output`. No command is ever run.
"""

import json
import random
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

PROMPT, CALL, RESULT = "prompts", "calls", "results"
_EVENTS_FROM_A_SESSION = 20
_ENTRIES_OF_EACH_KIND = 20


@dataclass
class Event:
    kind: str
    text: str  # what a scan for keywords is given
    payload: dict


def sample(path, root, count):
    """About `count` recorded events, in stretches from sessions taken at random, as if they had happened in `root`."""
    sessions = []
    for file in sorted(path.glob("*.json")) if path.is_dir() else [path]:
        text = file.read_text("utf-8")
        sessions += json.loads(text.replace(json.loads(text)["root"], str(root)))["sessions"]
    chance = random.Random(3)
    chance.shuffle(sessions)
    events = []
    for number, session in enumerate(sessions):
        start = chance.randrange(max(1, len(session["events"]) - _EVENTS_FROM_A_SESSION))
        stretch = session["events"][start : start + _EVENTS_FROM_A_SESSION][:count]
        common = {"session_id": f"session-{number}", "cwd": str(root), "permission_mode": "default"}
        common["transcript_path"] = f"{root}/transcripts/session-{number}.jsonl"
        if session["host"] == "codex":
            common["turn_id"] = "1"
        for place, recorded in enumerate(stretch):
            events += _events_of(recorded, common, call_id=f"call-{place}")
        count -= len(stretch)
        if count <= 0:
            break
    return events


def _events_of(recorded, common, call_id):
    if "prompt" in recorded:
        payload = common | {"hook_event_name": "UserPromptSubmit", "prompt": recorded["prompt"]}
        return [Event(PROMPT, recorded["prompt"], payload)]
    given, output = recorded["input"], recorded.get("output", "")
    text = " ".join(map(str, given.values()))
    call = common | {"tool_name": recorded["tool"], "tool_input": given, "tool_use_id": call_id}
    if "turn_id" in common:
        result = {"hook_event_name": "PostToolUse", "tool_response": output}
    elif recorded.get("failed"):
        result = {"hook_event_name": "PostToolUseFailure", "error": output}
    else:
        result = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": output, "stderr": ""}}
    return [Event(CALL, text, call | {"hook_event_name": "PreToolUse"}), Event(RESULT, text, call | result)]


def furnish(root, events):
    """Commit the files that the events name, and write entries on their commonest folders and words.

    Returns the number of entries. Without them, almost nothing would fire.
    """
    named = (Path(event.payload.get("tool_input", {}).get("file_path", "/")) for event in events)
    files = [file for file in named if file.is_relative_to(root) and ".claude" not in file.parts]
    for file in sorted(set(files), reverse=True):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "--all"], [*identity, "commit", "--allow-empty", "--message", "Begin"]):
        subprocess.run(["git", *words], cwd=root, check=True, capture_output=True)

    folders = Counter(file.parent.relative_to(root).as_posix() for file in files if file.parent != root)
    prompts = " ".join(event.text for event in events if event.kind == PROMPT)
    words = Counter(re.findall(r"\b[a-z]{8,}\b", prompts))
    heads = [("paths", f"globs: '{folder}/'") for folder, _ in folders.most_common(_ENTRIES_OF_EACH_KIND)]
    heads += [("vocabulary", f"keywords: {word}") for word, _ in words.most_common(_ENTRIES_OF_EACH_KIND)]
    for number, (dimension, head) in enumerate(heads):
        entry = root / f".claude/jit-context/{dimension}/00-manual/own-{number}.md"
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_text(f"---\n{head}\n---\n{'What the team knows about this. ' * 50}\n")
    return len(heads)
