"""The same entries and the same scenarios, on every host that can run here."""

import sys
from pathlib import Path

import pytest

from jit_context.hosts.setups import SETUPS
from tests.project import JIT, REPOSITORY

pytestmark = pytest.mark.host

MCP_SERVER = Path(__file__).with_name("mcp_server.py")
PWSH = REPOSITORY / ".powershell/bin/pwsh"


def made(project, *names):
    return [name for name in names if (project.root / name).exists()]


def test_knowledge_arrives_once_and_again_after_compaction(project, host):
    project.entry("vocabulary/house", "always: true", "HOUSE-STYLE")
    host.init()
    marks = ("HOUSE-STYLE", "ROUND-ONCE", "SOURCE-NOTE")
    looks = [host.read("src/app.py"), host.shell("wc src/app.py")]
    assert host.ask("fix billing", [*looks, {"text": "FIRST-REPLY"}]).counts(*marks) == [1, 1, 1]
    # On resuming, Gemini CLI drops a message just as if it compacted, so all comes again.
    repeats = 2 if host.name == "gemini" else 1
    assert host.ask("more billing", looks, *host.resume).counts(*marks) == [1, 1, repeats]
    host.compact()
    after = host.ask("billing again", looks, *host.resume)
    assert "FIRST-REPLY" not in after.last(), "the host did not compact"
    assert after.counts(*marks) == [1, 1, 1]


def test_refused_calls_do_not_run_and_the_model_learns_why(project, host):
    project.entry("tools/careful", "tool: Bash\nmatch: touch asked\nmode: ask", "ASK-FIRST")
    project.entry("tools/vendor", "tool: Write\nglobs: vendor/**\nmode: block", "NOT-VENDOR")
    project.entry("tools/debugger", "tool: Edit|Write\nfield: content\nmatch: breakpoint()\nmode: block", "NO-DEBUGGER")
    project.write("vendor/README")
    host.init()
    steps = [
        host.shell("touch refused"),
        host.shell("touch asked"),
        host.write("vendor/lib.py", "x = 1"),
        host.write("new.py", "breakpoint()"),
        host.read("src/app.py"),
        host.edit("src/app.py", 'print("hi")', "breakpoint()"),
        host.shell("touch allowed"),
        host.write("fine.py", "x = 1"),
    ]
    assert host.ask("go", steps).counts("NO-MARKERS", "ASK-FIRST", "NOT-VENDOR", "NO-DEBUGGER") == [1, 1, 1, 2]
    assert made(project, "refused", "asked", "vendor/lib.py", "new.py", "allowed", "fine.py") == ["allowed", "fine.py"]
    assert "breakpoint" not in (project.root / "src/app.py").read_text()


def test_a_call_is_held_once_until_the_model_has_what_must_come_before_it(project, host):
    project.entry("vocabulary/commits", "keywords: changelog\nbefore: touch commit", "COMMIT-STYLE")
    host.init()
    run = host.ask("go", [host.shell("touch commit; echo ran >> runs")] * 2)
    assert "COMMIT-STYLE" in run.seen[1]["text"] and "Refused" not in run.last()
    assert (project.root / "runs").read_text() == "ran\n"


def test_reminders_arrive_with_a_call_and_with_its_output(project, host):
    project.entry("tools/listing", "tool: Bash\nmatch: ls", "EVERY-TIME")
    project.entry("tools/missing", "tool: Bash\nfield: output\nmatch: No such file", "LOOK-ELSEWHERE")
    host.init()
    run = host.ask("go", [host.shell("ls"), host.shell("ls nowhere")])
    assert run.counts("EVERY-TIME", "LOOK-ELSEWHERE") == [2, 1]


def test_a_rule_wakes_after_an_edit_until_its_command_succeeds(project, host):
    project.entry("tools/format", "tool: Bash\nmatch: touch commit\nafter: '*.py'\nuntil: sh fmt.sh\nmode: block")
    project.write("fmt.sh", "test -e ready\n")
    host.init()
    commands = ["sh fmt.sh", "touch commit2", "touch ready", "sh fmt.sh", "touch commit3"]
    host.ask("go", [host.shell("touch commit1"), host.write("new.py", "x=1"), *map(host.shell, commands)])
    assert made(project, "commit1", "commit2", "commit3") == ["commit1", "commit3"]


def test_a_reply_is_sent_back_once(project, host):
    project.entry("replies/estimates", "match: [0-9]+ days", "NO-ESTIMATES about billing")
    host.init()
    replies = [{"text": "It will take 3 days."}, host.shell("ls"), {"text": "Still 3 days."}, {"text": "Yet 3 days."}]
    run = host.ask("go", replies)
    assert len(run.seen) == 3
    assert "NO-ESTIMATES" in run.last()
    assert "ROUND-ONCE" not in run.last(), "the reason was taken for a prompt"


def test_rules_hold_for_mcp_tools(project, host, tmp_path):
    project.entry("tools/no-drop", "tool: mcp__shopdb__*\nmatch: drop table\nmode: block", "KEEP-TABLES")
    project.entry("tools/select", "tool: mcp__shopdb__run_query\nmatch: select", "ADD-A-LIMIT")
    host.init()
    host.add_mcp_server([sys.executable, str(MCP_SERVER), str(tmp_path / "queries")])
    run = host.ask("go", [host.query("drop table orders"), host.query("select 1")])
    assert run.counts("KEEP-TABLES", "ADD-A-LIMIT") == [1, 1]
    assert (tmp_path / "queries").read_text() == "select 1\n"


def test_a_subagent_gets_what_its_parent_already_had_and_is_refused_too(project, host):
    project.entry("vocabulary/house", "always: true", "HOUSE-STYLE")
    host.init()
    lanes = {
        "": [host.read("src/app.py"), *host.delegate("SUBTASK look"), host.shell("wc src/app.py")],
        "SUBTASK": [host.read("src/app.py"), host.shell("touch refused"), host.shell("touch finished")],
    }
    run = host.ask("go", lanes)
    assert run.counts("HOUSE-STYLE", "SOURCE-NOTE") == [1, 1]
    assert run.counts("HOUSE-STYLE", "SOURCE-NOTE", "NO-MARKERS", lane="SUBTASK") == [1, 1, 1]
    assert made(project, "refused", "finished") == ["finished"]


def test_a_secret_in_a_calls_output_never_reaches_the_model(project, host, tmp_path):
    project.entry("tools/codes", 'tool: "*"\nfield: output\nmatch: ~CODE-[0-9]+\nmode: mask', "WHY-MASKED")
    for number, name in enumerate(("out", "err", "read", "failed", "long", "edited"), 1):
        project.write(name, f"{name.upper()}-IS CODE-{number}0000 END\nold\n")
    host.init()
    host.add_mcp_server([sys.executable, str(MCP_SERVER), str(tmp_path / "queries")])
    queries = [host.query(text[::-1]) for text in ("MCP-IS CODE-50000 END", "ERROR-IS CODE-60000 fail")]
    steps = [host.shell("cat out; cat err >&2"), host.read("read"), host.shell("cat failed; false"), *queries]
    steps += [host.shell("cat long; seq 20000; cat long"), host.read("edited"), host.edit("edited", "old", "new")]
    run = host.ask("go", steps)
    seen = "".join(request["text"] for request in run.seen)
    names = ("OUT", "ERR", "READ", "FAILED", "MCP", "ERROR", "LONG", "EDITED")
    shown = [name for name in names if f"{name}-IS CODE-" in seen]
    # Only Gemini CLI lets a hook change what it reports as a tool's failure.
    assert shown == {"claude": ["FAILED", "ERROR"], "gemini": []}.get(host.name, ["ERROR"])
    assert all(f"{name}-IS [jit:masked]" in run.last() for name in ("OUT", "ERR", "READ", "MCP", "LONG"))
    assert "WHY-MASKED" in run.last()


def test_a_rule_for_one_kind_of_agent(project, host):
    project.entry("tools/of-kind", f"tool: Bash\nmatch: touch kind\nagent: {host.subagent_kind}\nmode: block")
    project.entry("tools/of-main", "tool: Bash\nmatch: touch main\nagent: main\nmode: block")
    host.init()
    lanes = {
        "": [host.shell("touch kind1"), host.shell("touch main1"), *host.delegate("SUBTASK look"), host.shell("ls")],
        "SUBTASK": [host.shell("touch kind2"), host.shell("touch main2"), host.shell("touch finished")],
    }
    host.ask("go", lanes)
    can_tell = SETUPS[host.name].adapter.ABILITIES.names_agent_kinds
    assert made(project, "kind1", "kind2", "main1", "main2") == (["kind1", "main2"] if can_tell else [])


def test_a_path_that_the_host_repairs_is_refused(project, gemini):
    project.entry("tools/generated", "tool: Edit|Write\nglobs: /gen/\nmode: block", "NOT-GEN")
    project.entry("tools/secret", "tool: Read\nglobs: secret.txt\nmode: block", "NOT-SECRET")
    generated = project.write("gen/api.py", "old\n")
    project.write("secret.txt", "HIDDEN")
    gemini.init()
    steps = [gemini.edit("api.py", "old", "new"), gemini.write("@gen/a.py", "x"), gemini.read("@secret.txt")]
    assert gemini.ask("go", steps).counts("NOT-GEN", "NOT-SECRET", "HIDDEN") == [2, 1, 0]
    assert generated.read_text() == "old\n" and made(project, "gen/a.py") == []


@pytest.mark.parametrize("name", ["codex", "opencode"])
def test_powershell_that_the_host_calls_bash_is_read_as_powershell(project, request, name):
    if not PWSH.exists():
        pytest.skip("scripts/test-powershell installs it")
    host = request.getfixturevalue(name)
    project.entry("tools/generated", "tool: Edit|Write\nglobs: gen/\nmode: block", "NOT-GEN")
    project.write("gen/README")
    host.init()
    host.env |= {"SHELL": str(PWSH), "PATH": f"{host.env['PATH']}:{PWSH.parent}", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    steps = [host.shell(f"Set-Content {path} x") for path in ("gen/api.py", "fine.py")]
    if name == "codex":  # whose model chooses the shell
        steps = [step | {"input": step["input"] | {"shell": PWSH}} for step in steps]
    assert host.ask("go", steps).counts("NOT-GEN") == [1]
    assert made(project, "gen/api.py", "fine.py") == ["fine.py"]


def test_the_users_hooks_hold_in_a_subfolder(project, host):
    host.init("--user")
    run = host.ask("fix billing", [host.shell("touch refused"), host.shell("touch allowed")], cwd=project.root / "src")
    assert run.counts("ROUND-ONCE", "NO-MARKERS") == [1, 1]
    assert made(project, "src/refused", "src/allowed") == ["src/allowed"]


def test_two_registrations_deliver_once_and_drop_no_refusal(project, host):
    project.entry("tools/listing", "tool: Bash\nmatch: ls", "EVERY-TIME")
    project.entry("replies/estimates", "match: [0-9]+ days", "NO-ESTIMATES")
    host.init("--host", "claude")
    host.init("--user")
    commands = ["ls", "ls", "touch refused", "touch refused"]
    run = host.ask("fix billing", [*map(host.shell, commands), {"text": "3 days."}])
    assert run.counts("ROUND-ONCE", "EVERY-TIME") == [1, 2]
    assert "NO-MARKERS" in run.last() and "NO-ESTIMATES" in run.last()
    assert made(project, "refused") == []


def test_calls_go_through_when_jit_is_gone(project, host, home):
    host.init("--host", "claude")
    (home / ".local/share/jit-context/launch").unlink()
    host.env["PATH"] = host.env["PATH"].replace(f"{Path(JIT).parent}:", "")
    settings = project.root / ".claude/settings.local.json"
    settings.write_text(settings.read_text().replace("launch.py", "gone.py"))
    host.ask("go", [host.shell("touch refused")])
    assert made(project, "refused") == ["refused"]
