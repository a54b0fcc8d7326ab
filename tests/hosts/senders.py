"""Each host's side of the contract: what it sends to the command that `jit init` registered, and what it takes back.

Those of Cursor and VS Code are built from their documents. The others follow the recordings in `payloads`.
"""

import itertools
import json
import os
import subprocess
from typing import NamedTuple

import jit_context
from jit_context.hosts.our_hooks import LOCAL
from jit_context.hosts.setups import SETUPS
from jit_context.install.registration import register


class Taken(NamedTuple):
    """Only what the host would act on."""

    context: str = ""
    refusal: str = ""
    question: str = ""
    send_back: str = ""
    notice: str = ""


class Sender:
    name = ""

    def __init__(self, project):
        self.project = project
        self.root = str(project.root)
        self.env = {"CLAUDE_PROJECT_DIR": self.root}
        self.clock = itertools.count()
        self.commands = []

    def init(self, scope=LOCAL):
        """As `jit init` does, but in this process, which is quicker."""
        setup = SETUPS[self.name]
        register(self.root, [setup], scope, False)
        jit_context.rebuild(self.root)
        registered = setup.registration(self.root, self.root).commands.values()
        self.commands = [events[setup.call_event][0] for events in registered if setup.call_event in events]

    def outputs(self, payload):
        """From each registration. Whatever happens, a hook must exit 0 and leave stderr empty."""
        data = json.dumps(payload).encode()
        environment = os.environ | {"JIT_WARM": "0"} | self.env
        for command in self.commands:
            words = ["/bin/bash", "-c", command]
            done = subprocess.run(words, input=data, capture_output=True, cwd=self.root, env=environment)
            assert (done.returncode, done.stderr) == (0, b"")
            assert b"the hook failed" not in done.stdout and b'"allow"' not in done.stdout, done.stdout
            yield done.stdout.decode()

    def send(self, event, **fields):
        payload = self.payload(event) | fields
        taken = [self.take(payload, output) for output in self.outputs(payload)]
        return Taken(*("".join(texts) for texts in zip(*taken, strict=True)))

    def timestamp(self):
        return f"2026-01-01T00:00:00.{next(self.clock):03}Z"

    def call(self, tool, given, output="", status=0, **fields):
        """Before it, and unless it is refused, after it."""
        before = self.before(tool, given, **fields)
        if before.refusal:
            return before
        after = self.after(tool, given, output, status, **fields)
        return Taken(*(one + other for one, other in zip(before, after, strict=True)))


class Gemini(Sender):
    name = "gemini"

    def payload(self, event):
        about = {"session_id": self.project.session, "transcript_path": str(self.transcript), "cwd": self.root}
        return about | {"hook_event_name": event, "timestamp": self.timestamp()}

    @property
    def transcript(self):
        return self.project.root.parent / "session.jsonl"

    def take(self, payload, output):
        reply = json.loads(output or "{}")
        assert reply.get("decision") != "ask"
        reason = reply["reason"] if reply.get("decision") in ("deny", "block") else ""
        event = payload["hook_event_name"]
        is_lost = (
            event == "BeforeTool" or payload.get("source") == "clear" or "error" in payload.get("tool_response", {})
        )
        return Taken(
            context="" if is_lost else reply.get("hookSpecificOutput", {}).get("additionalContext", ""),
            refusal=reason if event == "BeforeTool" else "",
            send_back=reason if event == "AfterAgent" else "",
            notice=reply.get("systemMessage", ""),
        )

    def start(self):
        return self.send("SessionStart", source="startup")

    def prompt(self, text):
        return self.send("BeforeAgent", prompt=text)

    def before(self, tool, given, **fields):
        return self.send("BeforeTool", tool_name=tool, tool_input=given, **fields)

    def after(self, tool, given, output, status, **fields):
        code = f"Exit Code: {status}\n" if status else ""
        text = f"<untrusted_context>\nOutput: {output}\n{code}Process Group PGID: 36\n</untrusted_context>"
        return self.send("AfterTool", tool_name=tool, tool_input=given, tool_response={"llmContent": text}, **fields)

    def shell(self, command, **result):
        return self.call("run_shell_command", {"command": command}, **result)

    def read(self, path):
        return self.call("read_file", {"file_path": path})

    def write(self, path, text):
        return self.call("write_file", {"file_path": path, "content": text})

    def edit(self, path, text):
        return self.call("replace", {"file_path": path, "instruction": "Edit", "old_string": "x", "new_string": text})

    def query(self, sql):
        about = {"server_name": "shop_db", "tool_name": "run_query"}
        return self.call("mcp_shop_db_run_query", {"sql": sql}, mcp_context=about)

    def stop(self, text, again=False):
        return self.send("AfterAgent", prompt="go", prompt_response=text, stop_hook_active=again)

    def compact(self):
        with self.transcript.open("a") as file:
            print('{"$patch":{"removeIds":["a"]}}\n{"$set":{"lastUpdated":""}}', file=file)


class Copilot(Sender):
    name = "copilot"

    def __init__(self, project):
        super().__init__(project)
        self.env |= {"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": self.root}
        self.transcript = project.root.parent / "events.jsonl"

    def payload(self, event):
        about = {"session_id": self.project.session, "cwd": self.root}
        return about | {"hook_event_name": event, "timestamp": self.timestamp()}

    def take(self, payload, output):
        lines = [json.loads(line) for line in output.splitlines()]
        (reply,) = [line for line in lines if line.get("type") != "progress"] or [{}]
        notice = "".join(line["message"] for line in lines if line.get("type") == "progress")
        return self.taken_from(payload, reply, notice)

    def taken_from(self, payload, answer, notice):
        decision, reason = answer.get("permissionDecision"), answer.get("permissionDecisionReason")
        return Taken(
            context="" if payload.get("hook_event_name") == "PreCompact" else answer.get("additionalContext", ""),
            refusal=reason if decision == "deny" else "",
            question=reason if decision == "ask" else "",
            send_back=answer["reason"] if answer.get("decision") == "block" else "",
            notice=notice,
        )

    def start(self):
        return self.send("SessionStart", source="new")

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def before(self, tool, given, **fields):
        return self.send("PreToolUse", tool_name=tool, tool_input=given, **fields)

    def after(self, tool, given, output, status, **fields):
        text = f"{output}\n<shellId: 0 completed with exit code {status}>"
        result = {"result_type": "success", "text_result_for_llm": text}
        return self.send("PostToolUse", tool_name=tool, tool_input=given, tool_result=result, **fields)

    def shell(self, command, **result):
        return self.call("Bash", {"command": command, "description": "Run it"}, **result)

    def read(self, path):
        return self.call("Read", {"path": f"{self.root}/{path}"})

    def write(self, path, text):
        return self.call("Write", {"path": f"{self.root}/{path}", "file_text": text})

    def edit(self, path, text):
        return self.call("Edit", {"path": f"{self.root}/{path}", "old_str": "x", "new_str": text})

    def query(self, sql):
        return self.call("shop_db-run_query", {"sql": sql})

    def record(self, kind, **data):
        with self.transcript.open("a") as file:
            print(json.dumps({"type": kind, "data": data}), file=file)

    def stop(self, text, again=False):
        if text is not None:
            self.record("assistant.message", content=text, toolRequests=[])
        return self.send("Stop", transcript_path=str(self.transcript), stop_hook_active=again)

    def compact(self):
        self.send("PreCompact", trigger="auto")


class VsCode(Copilot):
    def __init__(self, project):
        super().__init__(project)
        self.env = {}

    def take(self, payload, output):
        reply = json.loads(output or "{}")
        return self.taken_from(payload, reply.get("hookSpecificOutput", {}), reply.get("systemMessage", ""))

    def before(self, tool, given):
        self.last_id = self.timestamp()
        return super().before(tool, given, tool_use_id=self.last_id)

    def after(self, tool, given, output, status):
        text = f"{output}\n\nCommand exited with code {status}" if status else output
        return self.send("PostToolUse", tool_name=tool, tool_input=given, tool_response=text, tool_use_id=self.last_id)

    def shell(self, command, **result):
        return self.call("run_in_terminal", {"command": command, "explanation": "Run it"}, **result)

    def read(self, path):
        return self.call("read_file", {"filePath": f"{self.root}/{path}"})

    def write(self, path, text):
        return self.call("create_file", {"filePath": f"{self.root}/{path}", "content": text})

    def edit(self, path, text):
        given = {"filePath": f"{self.root}/{path}", "oldString": "x", "newString": text}
        return self.call("replace_string_in_file", given)

    def query(self, sql):
        return self.call("mcp_shop_db_run_query", {"sql": sql})


class Cursor(Sender):
    name = "cursor"

    def payload(self, event):
        about = {"conversation_id": self.project.session, "generation_id": "1", "transcript_path": None}
        return about | {"hook_event_name": event, "cursor_version": "3.9.16", "workspace_roots": [self.root], "cwd": ""}

    def take(self, payload, output):
        reply = json.loads(output)
        event = payload["hook_event_name"]
        assert reply.get("permission") != "ask" or event in ("beforeShellExecution", "beforeMCPExecution")
        takes_context = event in ("sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure")
        context = reply.get("additional_context", "") if takes_context else ""
        assert len(context) <= 10_000
        return Taken(
            context=context,
            refusal=reply["user_message"] if reply.get("permission") == "deny" else "",
            question=reply["user_message"] if reply.get("permission") == "ask" else "",
            send_back=reply.get("followup_message", ""),
            notice=context.partition("Tell the user")[2],
        )

    def start(self):
        return self.send("sessionStart")

    def prompt(self, text):
        return self.send("beforeSubmitPrompt", prompt=text, attachments=[])

    def before(self, tool, given, server=""):
        """A command and an MCP call are announced twice."""
        first = self.send("preToolUse", tool_name=tool, tool_input=given, tool_use_id=self.timestamp())
        if first.refusal or not (tool == "Shell" or server):
            return first
        if tool == "Shell":
            return self.send("beforeShellExecution", command=given["command"])
        call = {"tool_name": tool.removeprefix("MCP:"), "tool_input": json.dumps(given)}
        return self.send("beforeMCPExecution", mcp_server_name=server, **call)

    def after(self, tool, given, output, status, server=""):
        result = json.dumps({"output": output, "exitCode": status})
        return self.send("postToolUse", tool_name=tool, tool_input=given, tool_output=result)

    def shell(self, command, **result):
        return self.call("Shell", {"command": command, "cwd": ""}, **result)

    def read(self, path):
        return self.call("Read", {"file_path": f"{self.root}/{path}"})

    def write(self, path, text):
        return self.call("Write", {"file_path": f"{self.root}/{path}", "content": text})

    def edit(self, path, text):
        return self.call("Write", {"file_path": f"{self.root}/{path}", "old_string": "x", "new_string": text})

    def query(self, sql, server="shop_db"):
        return self.call("MCP:run_query", {"sql": sql}, server=server)

    def stop(self, text, again=False):
        if text is not None:
            self.send("afterAgentResponse", text=text)
        return self.send("stop", status="completed", loop_count=int(again))

    def compact(self):
        self.send("preCompact", trigger="auto")
