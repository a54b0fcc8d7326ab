"""Each host's tools meet the rules for what they do. These are judged in this process, so the table can be long."""

import pytest

import jit_context
from jit_context import system
from jit_context.hosts.shells import possible_shells
from jit_context.model.call import CMD, POSIX, POWERSHELL

FORCE = "git push --force"
PATCH = "*** Begin Patch\n*** Update File: gen/api.py\n@@\n-x\n+y\n*** End Patch\n"
DIFF = "--- a/gen/api.py\n+++ b/gen/api.py\n@@ -1 +1 @@\n-x\n+y\n"
MARKS = {
    "claude": {},
    "codex": {"turn_id": "1"},
    "gemini": {"hook_event_name": "BeforeTool"},
    "copilot": {"timestamp": "2026-01-01T00:00:00Z"},
    "opencode": {"host": "opencode"},
    "cursor": {"hook_event_name": "preToolUse", "cursor_version": "3"},
}
# ROOT stands for the project's folder.
UNKNOWN_TOOLS = [
    ("frobnicate", {"command": FORCE}, "force"),
    ("frobnicate", {"job": {"commandLine": "git", "args": ["push", "--force"]}}, "force"),
    ("frobnicate", {"commands": ["git fetch", FORCE]}, "force"),
    ("frobnicate", {"cmd": ["git", "push", "--force"]}, "force"),
    ("frobnicate", {"command": "rm api.py", "cwd": "gen"}, "gen"),
    ("frobnicate", {"command": "ls", "outputPath": "gen/list.txt"}, "gen"),
    ("type_in_terminal", {"text": FORCE}, "force"),
    ("frobnicate", {"targetFile": "gen/api.py", "contents": "x"}, "gen"),
    ("frobnicate", {"targetFile": "gen/api.py"}, ""),
    ("frobnicate", {"file_path": ".env"}, "secrets"),
    ("frobnicate", {"uri": "file://ROOT/%2Eenv"}, "secrets"),
    ("frobnicate", {"input": PATCH}, "gen"),
    ("frobnicate", {"diff": DIFF}, "gen"),
    ("frobnicate", {"pageUrl": "https://intranet.example/x"}, "intranet"),
    ("frobnicate", {"url": "https://example.com", "note": "not intranet.example"}, ""),
    ("frobnicate", {"text": FORCE, "profile": ".env"}, ""),
    ("text_editor", {"command": "str_replace", "path": "gen/api.py", "new_str": "y"}, "gen"),
    ("text_editor", {"command": "view", "path": "gen/api.py"}, ""),
    ("frobnicate", {"workspaceFolder": "ROOT", "options": {"command": "rm api.py", "cwd": "gen"}}, "gen"),
    ("create_message", {"attachment_path": ".env"}, "secrets"),
    ("put_object", {"local_path": ".env"}, "secrets"),
    ("download_object", {"local_path": "gen/a.py"}, "gen"),
    ("copy_file", {"path": ".env", "destination": "a.txt"}, "secrets"),
    ("copy_file", {"path": "gen/api.py", "destination": "a.txt"}, ""),
    ("copy_file", {"source": "both.py", "to": "gen/a.py"}, "gen"),
    ("move_file", {"source": "gen/api.py", "destination": "a.py"}, "gen"),
    ("edit_code", {"source_file": "gen/api.py", "new_text": "y"}, "gen"),
    ("update_template", {"template_path": "gen/api.py"}, "gen"),
    ("edit_cell", {"target_notebook": "gen/a.ipynb"}, "gen"),
    ("explain_command", {"command": FORCE}, ""),
]
OWN_TOOLS = [
    ("claude", "WebFetch", {"url": "file://ROOT/.env"}, "secrets"),
    ("claude", "Bash", {"command": "Set-Content gen/api.py x"}, ""),
    ("codex", "Bash", {"command": "Set-Content gen/api.py x"}, "gen"),
    ("codex", "Bash", {"command": "gc .env | Select-Object -First 1"}, "secrets"),
    ("codex", "Bash", {"command": "echo x > gen\\api.py"}, "gen"),
    ("codex", "Bash", {"command": "cat > notes.md <<'EOF'\nSet-Content gen/api.py x\nEOF"}, ""),
    ("codex", "Bash", {"command": "rm api.py", "workdir": "gen"}, "gen"),
    ("codex", "Bash", {"command": f'Write-Host "{FORCE}"'}, ""),
    ("codex", "Bash", {"command": f'Select-String -Pattern "{FORCE}" both.py'}, ""),
    ("codex", "Bash", {"command": f'Set-Content notes.md "{FORCE}"'}, ""),
    ("codex", "Bash", {"command": f"Write-Host done; {FORCE}"}, "force"),
    ("codex", "Bash", {"command": f'Write-Host "$({FORCE})"'}, "force"),
    ("codex", "Bash", {"command": f'Invoke-Expression "{FORCE}"'}, "force"),
    ("codex", "Bash", {"command": f'Write-Output "{FORCE}" | bash'}, "force"),
    ("codex", "Bash", {"command": '& "C:\\Program Files\\Git\\bin\\git.exe" push --force'}, "force"),
    ("codex", "Bash", {"command": "git push `\n  --force"}, "force"),
    ("codex", "Bash", {"command": "findstr KEY .env"}, "secrets"),
    ("opencode", "bash", {"command": "Remove-Item api.py", "workdir": "gen"}, "gen"),
    ("opencode", "bash", {"command": "rd /s /q gen"}, "gen"),
    ("opencode", "bash", {"command": "type .env"}, "secrets"),
    ("gemini", "replace", {"file_path": "api.py", "old_string": "x", "new_string": "y"}, "gen"),
    ("gemini", "replace", {"file_path": "@api.py", "old_string": "x", "new_string": "y"}, "gen"),
    ("gemini", "replace", {"file_path": "en/api.py", "old_string": "x", "new_string": "y"}, "gen"),
    ("gemini", "replace", {"file_path": "api.py", "old_string": "", "new_string": "y"}, ""),
    ("gemini", "replace", {"file_path": "both.py", "old_string": "x", "new_string": "y"}, ""),
    ("gemini", "write_file", {"file_path": "api.py", "content": "y"}, ""),
    ("gemini", "write_file", {"file_path": "@gen/a.py", "content": "y"}, "gen"),
    ("gemini", "write_file", {"file_path": "@/gen/a.py", "content": "y"}, "gen"),
    ("gemini", "write_file", {"file_path": "%67en/a.py", "content": "y"}, "gen"),
    ("gemini", "read_file", {"file_path": "@.env"}, "secrets"),
    ("gemini", "read_many_files", {"include": ["**/.e*"]}, "secrets"),
    ("gemini", "read_many_files", {"include": [".en?"]}, "secrets"),
    ("gemini", "read_many_files", {"include": ["**/*"]}, "secrets"),
    ("gemini", "read_many_files", {"include": ["**/*.py"]}, ""),
    ("gemini", "search_file_content", {"pattern": "KEY", "include": ".env"}, "secrets"),
    ("copilot", "create_and_run_task", {"task": {"command": "git", "args": ["push", "--force"]}}, "force tasks"),
    ("copilot", "create_and_run_task", {"workspaceFolder": "ROOT", "task": {"command": "make"}}, "tasks"),
    ("copilot", "create_directory", {"dirPath": "ROOT/gen/new"}, "gen"),
    ("copilot", "create_file", {"filePath": "file://ROOT/gen/a%20b.py", "content": "x"}, "gen"),
    ("copilot", "read_file", {"filePath": "vscode-remote://wsl+UbuntuROOT/.env"}, "secrets"),
    ("copilot", "edit_notebook_file", {"filePath": "vscode-notebook-cell:ROOT/gen/a.ipynb#W1"}, "gen"),
    ("copilot", "apply_patch", {"input": PATCH.replace("gen/", "file://ROOT/gen/")}, "gen"),
    ("copilot", "send_to_terminal", {"id": "1", "text": FORCE}, "force"),
    ("copilot", "write_bash", {"shellId": "1", "input": FORCE + "{enter}"}, "force"),
    ("copilot", "open_browser_page", {"url": "https://intranet.example"}, "intranet"),
    ("cursor", "ApplyPatch", {"patch": PATCH}, "gen"),
    ("cursor", "ApplyPatch", PATCH, "gen"),
    ("cursor", "Fetch", {"url": "https://intranet.example"}, "intranet"),
    ("cursor", "Write", {"path": "a.py", "contents": "breakpoint()"}, "debugger"),
    ("cursor", "StrReplace", {"path": "a.py", "old_string": "x", "new_string": "breakpoint()"}, "debugger"),
]
CALLS = [(host, *row) for host in MARKS for row in UNKNOWN_TOOLS] + OWN_TOOLS


def placed(value, root):
    if isinstance(value, dict):
        return {key: placed(item, root) for key, item in value.items()}
    return value.replace("ROOT", root) if isinstance(value, str) else value


def test_each_call_is_refused_by_its_rule_alone(project):
    rules = {
        "force": f"tool: Bash\nmatch: {FORCE}",
        "gen": "tool: Edit|Write\nglobs: gen/",
        "tasks": "tool: Write\nglobs: .vscode/tasks.json",
        "debugger": "tool: Edit|Write\nfield: content\nmatch: breakpoint()",
        "secrets": "tool: Read\nglobs: .env",
        "intranet": "tool: WebFetch\nmatch: intranet.example",
    }
    for name, frontmatter in rules.items():
        project.entry(f"tools/{name}", f"{frontmatter}\nmode: block")
    for file in (".env", "gen/api.py", "gen/both.py", "both.py"):
        project.write(file, "x")

    def refusing(host, tool, given):
        call = {"tool_name": tool, "tool_input": placed(given, str(project.root))}
        hits = jit_context.evaluate(project.payload("PreToolUse") | MARKS[host] | call)["hits"]
        refusals = [hit["entry"] for hit in hits if hit["outcome"] == "refused"]
        return " ".join(name for name in rules if f"tools/00-manual/{name}.md" in refusals)

    wrong = [f"{row} got {got!r}" for row in CALLS if (got := refusing(*row[:3])) != row[3]]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("line", "on_linux", "on_windows"),
    [
        ("apt-get install x && grep 'a\\|b' f", (POSIX,), (POWERSHELL, POSIX)),
        ("rg 'func Run|type Config' -g '*.go'", (POSIX,), (POWERSHELL, POSIX)),
        ("@'\nit's\n'@ | Set-Content a", (POSIX, POWERSHELL), (POWERSHELL, POSIX)),
        ("ls | Remove-Item", (POSIX, POWERSHELL), (POWERSHELL, POSIX)),
        ("[IO.File]::Delete('a')", (POSIX, POWERSHELL), (POWERSHELL, POSIX)),
        ("cd x & del /q a", (POSIX, POWERSHELL, CMD), (POWERSHELL, POSIX, CMD)),
    ],
)
def test_the_shells_that_a_line_may_be_for(monkeypatch, line, on_linux, on_windows):
    assert possible_shells(line) == on_linux
    monkeypatch.setattr(system, "WINDOWS", True)
    assert possible_shells(line) == on_windows
