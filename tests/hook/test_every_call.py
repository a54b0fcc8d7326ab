"""A rule covers every tool that does what it is about."""

import pytest

from tests.secrets.samples import VARIABLES

FORCE = "git push --force"
PATCH = "*** Begin Patch\n*** Update File: src/a.ts\n*** Move to: gen/a.ts\n*** End Patch"
CALLS = [
    ("Monitor", {"command": f"{FORCE} 2>&1", "description": "Push"}, "FORCE"),
    ("Monitor", {"command": "echo x > gen/a.ts"}, "GEN"),
    ("Monitor", {"command": "tail -f log", "description": FORCE}, ""),
    ("PowerShell", {"command": f"git fetch; {FORCE}"}, "FORCE"),
    ("PowerShell", {"command": "Set-Content gen\\a.ts x"}, "GEN"),
    ("PowerShell", {"command": "Get-Content .env"}, "SECRETS"),
    ("Bash", {"command": ["bash", "-lc", f"git fetch; {FORCE}"]}, "FORCE"),
    ("exec_command", {"cmd": FORCE}, "FORCE"),
    ("mcp__desktop__start_process", {"command": "git push -f", "timeout_ms": 1}, "FORCE"),
    ("mcp__ide__execute_terminal_command", {"command": "rm gen/a.ts"}, "GEN"),
    ("mcp__shell__run", {"command": f"echo '{FORCE}'"}, ""),
    ("mcp__notes__save_snippet", {"command": FORCE}, ""),
    ("mcp__files__write_file", {"uri": "file:///elsewhere/gen%2Ets", "content": "debugger"}, "CONTENT"),
    ("NotebookEdit", {"notebook_path": "gen/a.ipynb", "new_source": "x"}, "GEN"),
    ("NotebookEdit", {"notebook_path": "src/a.ipynb", "new_source": "debugger"}, "CONTENT"),
    ("NotebookEdit", {"notebook_path": "src/a.ipynb", "new_source": "gen/"}, ""),
    ("MultiEdit", {"file_path": "src/a.ts", "edits": [{"old_string": "a", "new_string": "debugger"}]}, "CONTENT"),
    ("apply_patch", {"command": PATCH}, "GEN"),
    ("mcp__filesystem__write_file", {"path": "gen/a.ts", "content": "x"}, "GEN"),
    ("mcp__filesystem__write_file", {"path": "src/a.ts", "content": "debugger"}, "CONTENT"),
    ("mcp__filesystem__edit_file", {"path": "src/a.ts", "edits": [{"oldText": "a", "newText": "debugger"}]}, "CONTENT"),
    ("mcp__filesystem__move_file", {"source": "src/a.ts", "destination": "gen/a.ts"}, "GEN"),
    ("mcp__filesystem__read_text_file", {"path": ".env"}, "SECRETS"),
    ("mcp__filesystem__read_multiple_files", {"paths": ["src/a.ts", ".env"]}, "SECRETS"),
    ("mcp__filesystem__read_text_file", {"path": "gen/a.ts"}, ""),
    ("mcp__filesystem__list_directory", {"path": "gen"}, ""),
    ("mcp__serena__replace_symbol_body", {"relative_path": "gen/a.ts", "body": "x"}, "GEN"),
    ("mcp__github__create_review_comment", {"path": "gen/a.ts", "body": "Why?"}, ""),
    ("Grep", {"pattern": "KEY", "glob": ".env*"}, "SECRETS"),
    ("Grep", {"pattern": "KEY", "glob": "**/.env"}, "SECRETS"),
    ("Grep", {"pattern": "KEY", "glob": ".{npmrc,env}"}, "SECRETS"),
    ("Grep", {"pattern": "KEY", "glob": "*.ts .env"}, "SECRETS"),
    ("Grep", {"pattern": "KEY", "glob": "*.ts,.env"}, "SECRETS"),
    ("Grep", {"pattern": "KEY", "path": ".env"}, "SECRETS"),
    ("Grep", {"pattern": ".env", "glob": "*.ts"}, ""),
    ("Grep", {"pattern": "KEY", "glob": "!.env*"}, ""),
]


@pytest.fixture(autouse=True)
def rules(project):
    project.entry("tools/force", f"tool: Bash\nmatch: {FORCE}\nmode: block")
    project.entry("tools/gen", "tool: Edit|Write\nglobs: gen/\nmode: block")
    project.entry("tools/content", "tool: Edit|Write\nfield: content\nmatch: debugger\nmode: block")
    project.entry("tools/secrets", "tool: Read|Grep\nglobs: .env\nmode: block")
    for file in (".env", "gen/a.ts", "src/a.ts"):
        project.write(file)


def test_each_call_is_refused_by_its_rule_alone(project):
    def refusing(tool, given):
        reason = project.call(tool, given).reason
        return " ".join(name for name in ("FORCE", "GEN", "CONTENT", "SECRETS") if name in reason)

    assert [(tool, given, refusing(tool, given)) for tool, given, _ in CALLS] == CALLS


def test_the_shipped_rule_on_secrets_sees_a_searchs_glob(project):
    (project.tree / "tools/00-manual/secrets.md").unlink()
    project.jit("layers", "add", "secrets")
    project.write(".env", VARIABLES)
    assert project.call("Grep", {"pattern": "KEY", "glob": ".env*"}).decision == "deny"


def test_a_skills_inline_command_is_refused(project):
    reply = project.bash(FORCE, event="PreSkillShellCommand")
    assert (reply.decision, reply.raw["hookSpecificOutput"]["hookEventName"]) == ("deny", "PreSkillShellCommand")


def test_an_unknown_event_is_told_once_if_it_holds_a_call(project):
    assert '"PreShellExec"' in project.bash(FORCE, event="PreShellExec").message
    assert project.bash(FORCE, event="PreShellExec").raw == {}
    assert project.hook("Notification", message="Waiting").raw == {}


def test_a_rule_on_an_mcp_shell_by_name_sees_all_its_input(project):
    project.entry("tools/production", "tool: mcp__ssh__*\nmatch: prod-db\nmode: block")
    assert project.call("mcp__ssh__run", {"host": "prod-db", "command": "uptime"}).decision == "deny"


def test_what_refuses_to_read_a_file_refuses_to_search_it(project):
    project.write("vault.txt")
    project.entry("tools/vault", "tool: Read\nglobs: vault.txt\nmode: block")
    project.entry("tools/reminder", "tool: Read\nmatch: ~.*")
    assert project.call("Grep", {"pattern": "KEY", "path": "vault.txt"}).decision == "deny"
    assert project.call("Grep", {"pattern": "KEY", "path": "notes.txt"}).raw == {}
    assert project.call("Glob", {"pattern": "vault.*"}).decision is None
