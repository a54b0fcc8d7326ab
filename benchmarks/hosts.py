"""The same few events as each host sends them, through the command that `jit init` registers for that host."""

import json

from benchmarks import corpus
from benchmarks.processes import Job
from jit_context.hosts.common_files import LOCAL
from jit_context.hosts.setups import SETUPS
from jit_context.install.commands import direct_command, record_launcher

# For each host: what marks its payloads, then its spelling of each name that differs from Claude Code's.
_DIALECTS = {
    "claude": ({}, {}),
    "codex": ({"turn_id": "1"}, {}),
    "gemini": (
        {"timestamp": "2026-01-01T00:00:00Z"},
        {
            "UserPromptSubmit": "BeforeAgent",
            "PreToolUse": "BeforeTool",
            "PostToolUse": "AfterTool",
            "Bash": "run_shell_command",
            "Read": "read_file",
        },
    ),
    "copilot": ({"timestamp": "2026-01-01T00:00:00Z"}, {}),
    "opencode": ({"host": "opencode"}, {"Bash": "bash", "Read": "read"}),
    "cursor": (
        {"cursor_version": "3"},
        {
            "UserPromptSubmit": "beforeSubmitPrompt",
            "PreToolUse": "preToolUse",
            "PostToolUse": "postToolUse",
            "Bash": "Shell",
        },
    ),
}
CASES = ("keyword hit", "file path", "quiet Bash call", "refusal")


def jobs_by_host(root):
    """By the host's title, then by case. On a host that takes no context before a call, a path is matched after it."""
    record_launcher()
    events = corpus.named_events(root)
    jobs = {}
    for name, setup in SETUPS.items():
        marks, spellings = _DIALECTS[name]
        command = direct_command() if setup.may_hold_paths else setup.portable_command(LOCAL)
        _, variables = setup.test_call(str(root), "")
        transcript = root / f"{name}.jsonl"
        transcript.write_text('{"type": "user"}\n' * 1000)
        jobs[setup.title] = {}
        for case in CASES:
            payload, expected = events[case]
            payload = payload | marks | {"session_id": f"benchmark-{name}", "transcript_path": str(transcript)}
            if case == "file path" and not setup.abilities[setup.title].takes_context_before_call:
                payload["hook_event_name"] = "PostToolUse"
            for key in payload.keys() & {"hook_event_name", "tool_name"}:
                payload[key] = spellings.get(payload[key], payload[key])
            if name == "cursor":
                payload["workspace_roots"] = [str(root)]
                expected = expected or "{}"  # it is never answered with nothing
            jobs[setup.title][case] = Job(
                [*setup.shell(), command], [json.dumps(payload).encode()], expected, variables
            )
    return jobs
