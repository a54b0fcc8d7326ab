"""An entry's `fires` and `quiet` examples, and the event that a host would send for one."""

import shlex
from typing import Any, NamedTuple

from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import Value, as_list
from jit_context.hosts.registry import read_event
from jit_context.model.entry import Entry
from jit_context.model.event import Event

SCENE_KEYS = ("prompt", "file", "tool", "command", "reply", "content", "output", "edited")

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


class Example(NamedTuple):
    fires: bool
    line: int
    scene: dict[str, str]  # a bare example is under `subject`, which each kind of entry reads its own way
    edited: list[str]


def read_examples(form: Form) -> list[Example]:
    examples = []
    for key in ("fires", "quiet"):
        value: Value = form.fields[key].value if key in form else []
        for item in value if isinstance(value, list) else [value]:
            scene = item if isinstance(item, dict) else {"subject": item}
            texts = {name: text for name, text in scene.items() if name != "edited" and isinstance(text, str)}
            if set(scene) - {"edited", *texts} or set(scene) - {"subject", *SCENE_KEYS}:
                form.say(
                    "warning", key, f"an example is a text, or texts under {', '.join(SCENE_KEYS)}. One is skipped."
                )
            else:
                examples.append(Example(key == "fires", form.line(key), texts, as_list(scene.get("edited", []))))
    return examples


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
