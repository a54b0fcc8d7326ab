"""Time `jit replay` and `jit learn`, and take their peak memory, on generated transcripts of both hosts.

    python -m benchmarks.replay [--megabytes 1000] [--entries 1000] [--output-bytes 2000]

Lines have the shapes of those in tests/transcripts. Half the sessions are Claude Code's and half are Codex's, each of
200 everyday events. Every prompt, command and file name is made unique, so that no cache is flattered, and most
prompts name an entry. One call in twenty of Claude Code's fails.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from benchmarks.corpus import everyday_events, name_of, write_tree

MOST_MEGABYTES, LEAST_EVENTS_A_SECOND = 200, 5000
TIME = "2026-12-01T10:00:00.000Z"


def unique(event, number, entries):
    name = name_of(2 * (number * 7919 // 200 % entries))
    if "prompt" in event:
        return event | {"prompt": f"{event['prompt']} (ticket {number}, {name})"}
    given = dict(event["tool_input"])
    if "command" in given:
        given["command"] = f"RUN={number} {given['command']}" if number % 2 else f"{given['command']}\n# {number}"
    else:
        path = re.sub(r"\w+(?=/service.py|/src/index.ts)", name, given["file_path"])
        given["file_path"] = f"_{number}.".join(path.rsplit(".", 1))
    return event | {"tool_input": given}


def claude_lines(session, root, events, output):
    def row(kind, content, stop=None, **fields):
        message = {"role": kind, "content": content, "stop_reason": stop}
        common = {"uuid": str(uuid.uuid4()), "timestamp": TIME, "cwd": root, "sessionId": session, "isSidechain": False}
        return {"type": kind, "message": message, **common, **fields}

    for number, event in enumerate(events):
        id = f"toolu_{number}"
        if "prompt" in event:
            yield row("assistant", [{"type": "text", "text": "That is done, and the tests pass."}], "end_turn")
            yield row("user", event["prompt"])
        else:
            use = {"type": "tool_use", "id": id, "name": event["tool_name"], "input": event["tool_input"]}
            yield row("assistant", [use], "tool_use")
            result = {"type": "tool_result", "tool_use_id": id, "content": output}
            if number % 20 == 1:
                result |= {"is_error": True, "content": f"Exit code 2\nerror: unknown flag: --stat\n{output}"}
            yield row("user", [result], toolUseResult={"stdout": output})


def codex_lines(session, root, events, output):
    def line(kind, **payload):
        return {"timestamp": TIME, "type": kind, "payload": payload}

    yield line("session_meta", id=session, session_id=session, cwd=root)
    for number, event in enumerate(events):
        id, given = f"call_{number}", event.get("tool_input", {})
        if "prompt" in event:
            yield line("event_msg", type="task_complete", last_agent_message="That is done, and the tests pass.")
            item = {"type": "UserMessage", "content": [{"type": "text", "text": event["prompt"]}]}
            yield line("event_msg", type="item_completed", item=item)
            continue
        if event["tool_name"] == "Edit":
            patch = f"*** Begin Patch\n*** Update File: {given['file_path']}\n@@\n-a = 1\n+a = 2\n*** End Patch"
            yield line("response_item", type="custom_tool_call", name="apply_patch", call_id=id, input=patch)
        else:
            command = given.get("command") or f"cat {given['file_path']}"
            arguments = json.dumps({"cmd": command})
            yield line("response_item", type="function_call", name="exec_command", call_id=id, arguments=arguments)
            item = {"type": "CommandExecution", "id": id, "command": ["/bin/bash", "-lc", command]}
            item |= {"cwd": f"file://{root}", "status": "completed", "aggregated_output": output}
            yield line("event_msg", type="item_completed", item=item)
        yield line("response_item", type="function_call_output", call_id=id, output=output)


def write_transcripts(home, root, entries, total_bytes, output_bytes):
    events = everyday_events(root, entries)
    output = ("    total = add_tax(line.price * line.quantity)\n" * output_bytes)[:output_bytes]
    hosts = [(home / ".claude/projects/shop", claude_lines), (home / ".codex/sessions", codex_lines)]
    written = sessions = 0
    while written < total_bytes:
        folder, lines = hosts[sessions % 2]
        folder.mkdir(parents=True, exist_ok=True)
        session = str(uuid.uuid4())
        own = [unique(event, sessions * len(events) + number, entries) for number, event in enumerate(events)]
        text = "".join(json.dumps(line) + "\n" for line in lines(session, str(root), own, output))
        written += (folder / f"{session}.jsonl").write_text(text, "utf-8")
        sessions += 1


def measure(command, where):
    """What the command prints, its seconds, and its peak memory in megabytes."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, **where) as process:
        result = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return result, time.perf_counter() - started, megabytes


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--entries", type=int, default=1000)
    parser.add_argument("--output-bytes", type=int, default=2000, help="the size of each tool's output")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, root = Path(scratch, "home"), Path(scratch, "shop")
        write_tree(root, options.entries)
        write_transcripts(home, root, options.entries, options.megabytes * 1e6, options.output_bytes)
        jit, where = [sys.executable, "-m", "jit_context"], {"cwd": root, "env": {"HOME": str(home)}}
        subprocess.run([*jit, "rebuild"], stdout=subprocess.DEVNULL, check=True, **where)
        result, seconds, megabytes = measure([*jit, "replay", "--json"], where)
        _, learning_seconds, learning_megabytes = measure([*jit, "learn", "--json"], where)
    events = sum(result["events"].values())
    print(f"{result['bytes'] / 1e6:,.0f} MB, {events:,} events, {options.entries:,} entries")
    print(f"{len(result['entries']):,} entries fired, {sum(result['skipped'].values()):,} lines skipped")
    print(f"{events / seconds:,.0f} events a second ({seconds:.1f} s)")
    print(f"{megabytes:.0f} MB of memory at the peak")
    print(f"learn: {learning_seconds / seconds:.2f} of that time, {learning_megabytes / megabytes:.2f} of that memory")
    return events / seconds < LEAST_EVENTS_A_SECOND or megabytes > MOST_MEGABYTES


if __name__ == "__main__":
    sys.exit(main())
