"""Play a piece of work, and count the lines that were due, and those that the agent had in time.

A record's `labels` give each instruction file its `folder`, and divide it into `parts`, with lines `from` and `to`.
A part's `when` is `always`; or `moment`, which is before an edit of a path that one of its `edit` regexes finds, or
before a command that one of its `command` regexes finds; or it is never due. A subfolder's lines are due only once the
work has touched that folder, and its `always` lines from the first edit there.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import dirname

from jit_context.engine import pipeline
from jit_context.hosts.registry import read_event
from jit_context.judge.judge import Judge
from jit_context.model.session import Session

EDITS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
MOST_RETRIES = 3


@dataclass
class Score:
    due: int = 0
    held: int = 0
    context: float = 0  # against the original files
    late: Counter = field(default_factory=Counter)  # lines, by their file and number


def labels_of(record):
    """Without labels, nothing is due, and the context can still be counted."""
    unlabelled = {file: {"folder": dirname(file), "parts": []} for file in record["instructions"]}
    return record.get("labels") or unlabelled


def is_in(path, folder):
    return path is not None and f"{path}/".startswith(f"{folder.strip('/')}/".lstrip("/"))


def is_due(part, folder, edited, command):
    if part["when"] == "always":
        return not folder or is_in(edited, folder)
    if part["when"] != "moment":
        return False
    if is_in(edited, folder) and any(re.search(regex, edited) for regex in part.get("edit", [])):
        return True
    return any(re.search(regex, command) for regex in part.get("command", [])) if command else False


def touched_path(payload, root):
    given = payload.get("tool_input", {})
    path = root / (given.get("file_path") or given.get("notebook_path") or "/")
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else None


class Agent:
    """All that the agent has been given so far."""

    def __init__(self, tree, root):
        self.trees, self.root, self.session = [tree] if tree else [], root, Session()
        self.lines, self.size, self.held = set(), 0, 0

    def learn(self, text):
        self.lines.update(line.strip() for line in text.split("\n"))
        self.size += len(text.encode())

    def send(self, payload):
        """Make the call until it is let through. Returns the context that comes with its result."""
        for _ in range(MOST_RETRIES):
            event = read_event({"cwd": str(self.root), **payload})
            if event is None:
                break
            verdict = pipeline.run(self.trees, event, self.session, Judge())
            self.session.update(verdict.session_changes)
            if not verdict.decision:
                return verdict.context
            self.held += 1
            self.learn(verdict.reason)
            self.learn(verdict.context)
        return ""


def play(record, root, tree, payloads):
    labels, agent, score = labels_of(record), Agent(tree, root), Score()
    waiting = {}  # the parts that have not been due yet, by the file that has been loaded
    agent.learn(agent.send({"hook_event_name": "SessionStart", "source": "startup"}))
    for payload in payloads:
        path = touched_path(payload, root)
        for file, label in labels.items():
            if file not in waiting and (not label["folder"] or is_in(path, label["folder"])):
                waiting[file] = list(label["parts"])
                agent.learn(Path(root, file).read_text("utf-8"))
        afterwards = agent.send(payload)
        if "prompt" in payload:  # what comes with a prompt is there before the agent does anything
            agent.learn(afterwards)
            afterwards = ""
        edited = path if payload.get("tool_name") in EDITS else None
        command = payload.get("tool_input", {}).get("command", "")
        for file, parts in waiting.items():
            for part in [part for part in parts if is_due(part, labels[file]["folder"], edited, command)]:
                parts.remove(part)
                lines = due_lines(record["instructions"][file], part)
                score.due += len(lines)
                score.late.update((file, number) for number, line in lines.items() if line not in agent.lines)
        agent.learn(afterwards)
    score.held = agent.held
    score.context = agent.size / sum(len(record["instructions"][file].encode()) for file in waiting)
    return score


def due_lines(text, part):
    numbered = enumerate(text.split("\n")[part["from"] - 1 : part["to"]], part["from"])
    return {number: line.strip() for number, line in numbered if line.strip() and not re.match(r"#{1,6} ", line)}
