"""The pieces of work that are played: each is a list of the hook payloads that Claude Code would send."""

import json
import shlex

SESSIONS = 20  # the last ones of a project
EVENTS = 100  # the first ones of a session


def prompt(text):
    return {"hook_event_name": "UserPromptSubmit", "prompt": text}


def call(tool, given):
    return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}


def of_commit(commit, root):
    payloads = [prompt(commit["subject"])]
    for file in commit["files"]:
        path = {"file_path": str(root / file)}
        payloads += [call("Read", path), call("Edit", path | {"old_string": "a", "new_string": "b"})]
    commands = ("git status", f"git commit -m {shlex.quote(commit['subject'])}", "gh pr create --fill")
    return payloads + [call("Bash", {"command": command}) for command in commands]


def of_sessions(record, root):
    """The record holds the project's `root` and its `sessions`, whose `events` are prompts and tool calls."""
    sessions = json.loads(json.dumps(record["sessions"][-SESSIONS:]).replace(record["root"], root.as_posix()))
    return [
        [
            prompt(event["prompt"]) if "prompt" in event else call(event["tool"], event["input"])
            for event in session["events"][:EVENTS]
        ]
        for session in sessions
    ]
