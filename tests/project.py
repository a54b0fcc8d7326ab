"""A scratch project, driven through the real hook process and the real command."""

import json
import os
import subprocess
import sys
import time
import uuid
from pathlib import Path

import jit_context
from jit_context.install.commands import direct_command
from tests import command_server

JIT = str(Path(sys.executable).with_name("jit"))
REPOSITORY = Path(__file__).parents[1]


class Reply:
    """What a hook printed. Every reply is checked against what both hosts accept."""

    def __init__(self, process):
        assert (process.returncode, process.stderr) == (0, b"")
        self.raw = json.loads(process.stdout or "{}")
        specific = self.raw.get("hookSpecificOutput", {})
        assert set(self.raw) <= {"systemMessage", "hookSpecificOutput", "decision", "reason"}
        self.input = specific.pop("updatedInput", None)
        self.output = specific.pop("updatedToolOutput", None)
        assert set(specific) <= {"hookEventName", "additionalContext", "permissionDecision", "permissionDecisionReason"}
        self.message = self.raw.get("systemMessage", "")
        self.context = specific.get("additionalContext", "")
        self.decision = specific.get("permissionDecision") or self.raw.get("decision")
        self.reason = specific.get("permissionDecisionReason") or self.raw.get("reason", "")
        assert self.decision != "allow"
        assert len(self.context.encode(errors="replace")) <= 10_000
        assert "the hook failed" not in self.message, self.message

    def __repr__(self):
        return repr(self.raw)


class Project:
    jit_warm = "0"  # a helper costs more to start than a short test gains

    def __init__(self, root):
        self.root = root
        self.tree = root / ".claude/jit-context"
        self.tree.mkdir(parents=True)
        self.session = str(uuid.uuid4())

    def write(self, path, text=""):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def entry(self, name, frontmatter, body=None):
        """`tools/no-force` is in the manual layer, and its body is `NO-FORCE`."""
        parts = name.split("/")
        parts[1:1] = ["00-manual"] * (len(parts) == 2)
        text = f"---\n{frontmatter}\n---\n{parts[-1].upper() if body is None else body}\n"
        return self.write(f".claude/jit-context/{'/'.join(parts)}.md", text)

    def jit(self, *arguments, status=0, stdin="", cwd=None, env=None):
        command, cwd = [JIT, *map(str, arguments)], cwd or self.root
        if env or "PYTHONPATH" in os.environ or not hasattr(os, "fork"):
            environment = os.environ | (env or {})
            done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", env=environment)
        else:
            done = command_server.run(command, cwd, stdin)
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def json(self, *arguments, status=0):
        return json.loads(self.jit(*arguments, "--json", status=status))

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, *map(str, arguments)]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout

    def payload(self, event, **fields):
        return {"session_id": self.session, "cwd": str(self.root), "hook_event_name": event, **fields}

    def send(self, data, command=None, env=None):
        shell = ["/bin/sh", "-c", command or direct_command()]
        environment = os.environ | {"JIT_WARM": self.jit_warm} | (env or {})
        return Reply(subprocess.run(shell, input=data, capture_output=True, cwd=self.root, env=environment, timeout=60))

    def hook(self, event, env=None, via=None, **fields):
        return self.send(json.dumps(self.payload(event, **fields), default=str).encode(), via, env)

    def start(self, source="startup", **fields):
        return self.hook("SessionStart", source=source, **fields)

    def prompt(self, text, **fields):
        return self.hook("UserPromptSubmit", prompt=text, **fields)

    def call(self, tool, given, event="PreToolUse", **fields):
        return self.hook(event, tool_name=tool, tool_input=given, **fields)

    def bash(self, command, **fields):
        return self.call("Bash", {"command": command}, **fields)

    def read(self, path, **fields):
        return self.call("Read", {"file_path": self.root / path}, **fields)

    def edit(self, path, text="x", **fields):
        return self.call("Edit", {"file_path": self.root / path, "old_string": "old", "new_string": text}, **fields)

    def stop(self, text="Done.", again=False, **fields):
        return self.hook("Stop", last_assistant_message=text, stop_hook_active=again, **fields)

    def evaluate(self, event, **fields):
        """In this process, for tables too long to start one each."""
        return jit_context.evaluate(self.payload(event, **fields))

    def verdict(self, command):
        return self.evaluate("PreToolUse", tool_name="Bash", tool_input={"command": command})["verdict"]

    def log(self, event=None, wait_for=0):
        """The log's records. Waits for those that a background process is still to write."""
        path = self.tree / ".discovery/logs/events.jsonl"
        for _ in range(400):
            records = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
            records = [record for record in records if event in (None, record["event"])]
            if len(records) >= wait_for:
                break
            time.sleep(0.05)
        return records
