"""Past sessions for a scratch project: the real hosts' samples, or rows of the same shape.

The samples were written by Claude Code 2.1.358 and Codex 0.177.3 against a scripted model, and then trimmed.
"""

import json
import os
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

SAMPLES = Path(__file__).with_name("transcripts")


def install_samples(project, claude, codex):
    """Put every sample where its host keeps it, as if it had been written in this project."""
    for host, folder in (("claude", claude / "projects/shop"), ("codex", codex / "sessions/2026")):
        for sample in (SAMPLES / host).rglob("*.jsonl"):
            copy = folder / sample.relative_to(SAMPLES / host)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(sample.read_text("utf-8").replace("/home/dev/shop", str(project.root)), "utf-8")


def prompt(text):
    return {"type": "user", "message": {"role": "user", "content": text}}


def call(tool, **given):
    use = {"type": "tool_use", "id": str(uuid.uuid4()), "name": tool, "input": given}
    return {"type": "assistant", "message": {"role": "assistant", "content": [use], "stop_reason": "tool_use"}}


def write_session(cwd, *rows, days_ago=0):
    """A Claude Code session in the home folder. Rows that are bytes are written as they are."""
    session = str(uuid.uuid4())
    when = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()
    common = {"cwd": str(cwd), "sessionId": session, "timestamp": when}
    lines = [
        row if isinstance(row, bytes) else json.dumps(common | {"uuid": str(uuid.uuid4())} | row).encode()
        for row in rows
    ]
    path = Path(os.environ["HOME"], f".claude/projects/shop/{session}.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\n".join(lines) + b"\n")
    return path


def log_file(project):
    return project.tree / ".discovery/logs/events.jsonl"


def append_log(project, *records, suffix=""):
    """For records that no hook would write, or not at that time."""
    path = Path(f"{log_file(project)}{suffix}")
    path.parent.mkdir(parents=True, exist_ok=True)
    common = {"v": 1, "time": datetime.now(UTC).timestamp(), "host": "claude", "session": project.session}
    with path.open("a", encoding="utf-8") as file:
        file.writelines((line if isinstance(line, str) else json.dumps(common | line)) + "\n" for line in records)
