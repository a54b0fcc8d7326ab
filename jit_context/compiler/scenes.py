"""Make the event that a host would send, from a few words on a command line or in an example."""

import shlex
from typing import Any

from jit_context.hosts.registry import read_event
from jit_context.model.entry import Entry
from jit_context.model.event import Event

_SUBJECT_KEYS = {
    "bash": "command",
    "apply_patch": "command",
    "webfetch": "url",
    "skill": "skill",
    "agent": "prompt",
    "task": "prompt",
    "glob": "path",
    "grep": "path",
    **dict.fromkeys(["read", "edit", "write", "notebookedit"], "file_path"),
}


def make_event(scene: dict[str, str], cwd: str) -> Event | None:
    """None for a prompt that a host wrote itself."""
    payload: dict[str, Any] = {"cwd": cwd}
    if "prompt" in scene:
        return read_event(payload | {"hook_event_name": "UserPromptSubmit", "prompt": scene["prompt"]})
    if "reply" in scene or not scene:
        return read_event(payload | {"hook_event_name": "Stop", "last_assistant_message": scene.get("reply", "")})
    default = "Write" if "content" in scene else "Read" if "file" in scene else "Bash"
    tool = scene.get("tool") or ("Bash" if "command" in scene else default)
    key = _SUBJECT_KEYS.get(tool.lower(), "input")
    given = {"file_path": scene.get("file"), "content": scene.get("content")}
    given[key] = scene.get("command", scene.get("file", "example.txt" if "content" in scene else ""))
    name = "PostToolUse" if "output" in scene else "PreToolUse"
    call = {"tool_name": tool, "tool_input": {name: text for name, text in given.items() if text is not None}}
    return read_event(payload | call | {"hook_event_name": name, "tool_response": scene.get("output")})


def scene_for(entry: Entry, example: dict[str, str]) -> dict[str, str]:
    """Fill in what an example leaves to its entry: what a bare text is, and which tool is called."""
    scene = dict(example)
    subject = scene.pop("subject", None)
    if entry.dimension in ("vocabulary", "replies"):
        key = "prompt" if entry.dimension == "vocabulary" else "reply"
        return scene if subject is None else {key: subject}
    if entry.dimension == "paths":
        scene = scene if subject is None else {"file" if entry.paths else "command": subject}
        return scene if "command" in scene else {"tool": "Edit" if entry.on_write else "Read"} | scene
    names = [name.replace("*", "x") if name != "*" else "bash" for name in entry.tools]
    file_tools = [name for name in names if _SUBJECT_KEYS.get(name) == "file_path"]
    if subject is None:
        tool = "bash" if "command" in scene and (file_tools or "bash" in names) else (file_tools + names)[0]
        return {"tool": tool} | scene
    if entry.field == "published" and "bash" in names and not subject.startswith(("git ", "gh ", "glab ")):
        subject = ("gh pr comment 1 --body " if entry.command else "git commit -m ") + shlex.quote(subject)
    tool = "bash" if "bash" in names or entry.command else names[0]
    key = entry.field if entry.field in ("content", "output") else "command"
    return {"tool": (file_tools or ["write"])[0] if key == "content" else tool, key: subject}
