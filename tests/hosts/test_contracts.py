"""The same entries on each host whose hooks are commands. OpenCode's plugin has tests of its own."""

import json
import shutil
import threading
from pathlib import Path

import pytest

from jit_context.hosts import registry
from jit_context.install.commands import LAUNCHER, direct_command
from jit_context.runtime import allowance
from tests.hosts.senders import Copilot, Cursor, Gemini, VsCode

RECORDED = sorted([*Path(__file__).with_name("payloads").iterdir(), *Path(__file__).parents[1].glob("payloads/*")])
PATCH = "*** Begin Patch\n*** Update File: vendor/lib.py\n@@\n-x\n+y\n*** End Patch\n"


def delivered(project):
    hits = [hit for record in project.log() for hit in record.get("hits", []) if hit["outcome"] == "delivered"]
    return sorted(Path(hit["entry"]).stem for hit in hits)


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_a_recorded_payload_tells_its_host(path):
    payload = json.loads(path.read_text())
    wire = registry.adapter_for(payload, lambda _: "")
    assert path.name.partition("-")[0] == wire.NAME
    wire.read_event(payload, lambda _: "")


def test_knowledge_arrives_once_and_again_after_compaction(project, host):
    host.init()
    assert "HOUSE" in host.start().context
    assert "BILLING" in host.prompt("fix billing").context
    assert "SOURCE" in host.read("src/app.py").context
    assert host.prompt("more billing").context + host.read("src/app.py").context == ""
    host.compact()
    assert "HOUSE" in host.shell("ls").context
    assert "SOURCE" in host.read("src/app.py").context
    again = host.prompt("billing").context
    assert "BILLING" in again and "HOUSE" not in again
    assert delivered(project) == ["billing", "billing", "house", "house", "source", "source"]


def test_rules_refuse(project, host):
    project.entry("tools/vendor", "tool: Edit\nglobs: vendor/**\nmode: block")
    project.entry("tools/debugger", "tool: Edit|Write\nfield: content\nmatch: breakpoint()\nmode: block")
    project.entry("tools/tables", "tool: mcp__shop_db__*\nmatch: drop table\nmode: block")
    project.entry("tools/other-tool", "tool: mcp__shop_db__export\nmatch: select\nmode: block")
    host.init()
    assert "NO-FORCE" in host.shell("git push --force").refusal
    assert "VENDOR" in host.edit("vendor/lib.py", "y").refusal
    assert "DEBUGGER" in host.edit("a.py", "breakpoint()").refusal
    assert "DEBUGGER" in host.write("a.py", "breakpoint()").refusal
    assert "TABLES" in host.query("drop table orders").refusal
    assert host.shell("git push").refusal + host.write("a.py", "x").refusal + host.query("select 1").refusal == ""


def test_an_ask_is_put_to_the_user_or_else_refuses(project, host):
    project.entry("tools/careful", "tool: Bash\nmatch: deploy\nmode: ask")
    host.init()
    taken = host.shell("deploy")
    if isinstance(host, Copilot | Cursor):
        assert "CAREFUL" in taken.question
    else:
        assert "CAREFUL" in taken.refusal and "jit allow" in taken.refusal
        allowance.allow(allowance.last_refusal(host.root))
        assert [bool(host.shell("deploy").refusal) for _ in range(2)] == [False, True]


def test_reminders_output_rules_and_gates(project, host):
    project.entry("tools/listing", "tool: Bash\nmatch: ls")
    project.entry("tools/missing", "tool: Bash\nfield: output\nmatch: ~^No such file")
    project.entry("tools/format", "tool: Bash\nmatch: git commit\nafter: '*.py'\nuntil: just fmt\nmode: block")
    host.init()
    context = host.shell("ls x", output="No such file", status=2).context
    assert (context.count("LISTING"), context.count("MISSING")) == (1, 1)
    host.write("a.py", "x")
    host.shell("just fmt", status=1)
    assert "FORMAT" in host.shell("git commit").refusal
    host.shell("just fmt")
    assert not host.shell("git commit").refusal


def test_a_reply_is_sent_back_once_a_turn_and_the_reason_is_no_prompt(project, host):
    project.entry("replies/estimates", "match: [0-9]+ days", "No estimates about billing")
    host.init()
    assert not host.stop("Done.").send_back
    reason = host.stop("It takes 3 days.").send_back
    assert "No estimates" in reason
    assert "BILLING" not in host.prompt(reason).context
    assert not host.stop("Still 3 days.", again=not isinstance(host, Gemini)).send_back  # which may lose its mark
    host.prompt("next")
    assert host.stop("4 days.").send_back


def test_two_registrations_deliver_once_and_both_refuse(project, host):
    project.entry("tools/listing", "tool: Bash\nmatch: ls")
    host.init()
    host.init("user")
    host.commands = [*dict.fromkeys(host.commands), direct_command()]
    assert host.start().context.count("HOUSE") == 1
    assert [host.shell("ls").context.count("LISTING") for _ in range(2)] == [1, 1]
    assert host.shell("git push --force").refusal.count("NO-FORCE") == len(host.commands)
    assert delivered(project) == ["house", "listing", "listing"]


def test_the_user_hears_of_a_broken_rule_even_if_a_call_finds_it(project, host):
    host.init()
    host.start()
    project.entry("tools/slip", "tool: Bash\nmatch: x\nmode: blok")
    taken = host.shell("ls")
    assert "slip.md" in taken.notice and "slip.md" in taken.context


@pytest.mark.parametrize("program", [None, "exit 1", "echo no >&2; exit 2", "kill -9 $$"])
def test_a_missing_or_broken_jit_ends_quietly_with_a_notice(host, home, program):
    host.init()
    (home / ".local/share/jit-context/launch").unlink()
    host.env["PATH"] = str(home)
    if program:
        (home / "jit").write_text(f"#!/bin/sh\n{program}\n")
        (home / "jit").chmod(0o755)
    taken = host.shell("git push --force")
    assert "no rule is in force" in taken.notice and not taken.refusal


def test_claude_codes_command_does_not_make_copilot_refuse_when_python_is_broken(shop, home):
    (home / "python").write_text("#!/bin/sh\necho no libpython >&2; exit 127\n")
    (home / "python").chmod(0o755)
    copilot = Copilot(shop)
    copilot.commands = [direct_command(python=str(home / "python"))]
    assert "no rule is in force" in copilot.shell("ls").notice


def test_damaged_files_are_told_in_the_way_that_the_host_shows(host, home):
    host.init()
    launcher = shutil.copy(LAUNCHER, home)  # with none of the other files beside it
    recorded = home / ".local/share/jit-context/launch"
    recorded.write_text(recorded.read_text().replace(LAUNCHER, launcher))
    assert "no rule is in force" in host.shell("ls").notice


def test_what_a_host_would_lose_is_not_counted_and_comes_later(shop):
    gemini = Gemini(shop)
    gemini.init()
    gemini.send("SessionStart", source="clear")
    gemini.shell("cat src/app.py && git push --force")
    gone = {"file_path": "src/gone.py"}
    gemini.before("read_file", gone)
    gemini.send("AfterTool", tool_name="read_file", tool_input=gone, tool_response={"error": {"message": "none"}})
    assert delivered(shop) == []
    context = gemini.read("src/app.py").context
    assert "HOUSE" in context and "SOURCE" in context


def test_gemini_matches_only_what_was_typed_and_follows_a_commands_folder(shop):
    gemini = Gemini(shop)
    gemini.init()
    gemini.start()
    files = "--- Content from referenced files ---\nContent from @a.py:\nbilling\n--- End of content ---"
    assert gemini.prompt(f"<hook_context>billing</hook_context>\n\nsee @a.py\n{files}").context == ""
    assert "SOURCE" in gemini.call("run_shell_command", {"command": "cat app.py", "dir_path": "src"}).context


@pytest.mark.parametrize(("sender", "tool"), [(Gemini, "invoke_agent"), (Cursor, "Task"), (VsCode, "runSubagent")])
def test_an_unnamed_subagent_gets_what_its_parent_had(shop, sender, tool):
    host = sender(shop)
    host.init()
    host.start()
    host.read("src/app.py")
    for _ in range(2):
        host.before(tool, {"prompt": "look"})
        context = host.read("src/app.py").context
        assert "HOUSE" in context and "SOURCE" in context
        assert host.after(tool, {"prompt": "look"}, "", 0).context + host.read("src/app.py").context == ""


def test_a_copilot_subagent_shares_its_parents_gates_and_is_not_sent_back(shop):
    shop.entry("vocabulary/house", "always: true", "HOUSE, and billing")
    shop.entry("replies/format", "after: '*.py'")
    copilot = Copilot(shop)
    copilot.init()
    copilot.start()
    child = {"agent_id": "child", "parent_agent_id": shop.session}
    start = {"sessionId": shop.session, "timestamp": 1, "cwd": copilot.root, "agentName": "explore", **child}
    context = copilot.take(start, *copilot.outputs(start)).context
    assert "HOUSE" in context
    child["session_id"] = "child"
    assert copilot.send("UserPromptSubmit", prompt=f"{context}\n\nlook", **child).context == ""
    copilot.call("Write", {"path": "a.py", "file_text": "x"}, **child)
    assert not copilot.send("Stop", **child).send_back
    assert "FORMAT" in copilot.stop("Done.").send_back


def test_on_resuming_copilot_gets_again_all_but_what_came_with_prompts(shop):
    copilot = Copilot(shop)
    copilot.init()
    copilot.commands.append(direct_command())
    for source in ("new", "resume", "resume"):
        assert copilot.send("SessionStart", source=source).context.count("HOUSE") == 1
        context = copilot.prompt("billing").context + copilot.read("src/app.py").context
        assert [context.count(mark) for mark in ("HOUSE", "BILLING", "SOURCE")] == [0, int(source == "new"), 1]


def test_copilots_reply_is_waited_for_and_an_earlier_turns_is_not_taken(shop):
    shop.entry("replies/estimates", "match: [0-9]+ days")
    copilot = Copilot(shop)
    copilot.init()
    copilot.record("assistant.message", content="Done.")
    copilot.record("hook.end", hookType="agentStop")
    late = threading.Timer(0.5, lambda: copilot.record("assistant.message", content="3 days."))
    late.start()
    assert "ESTIMATES" in copilot.stop(None).send_back


def test_a_reply_that_cannot_be_had_is_told(shop):
    shop.entry("replies/estimates", "match: [0-9]+ days")
    vs_code = VsCode(shop)
    vs_code.init()
    assert "did not give the agent's reply" in vs_code.send("Stop").notice


@pytest.mark.parametrize(
    ("sender", "tool", "given"),
    [
        (Copilot, "Edit", PATCH),
        (VsCode, "apply_patch", {"input": PATCH}),
        (VsCode, "insert_edit_into_file", {"filePath": "vendor/lib.py", "code": "y"}),
        (VsCode, "multi_replace_string_in_file", {"replacements": [{"filePath": "a"}, {"filePath": "vendor/lib.py"}]}),
        (Cursor, "Delete", {"file_path": "vendor/lib.py"}),
        (Gemini, "read_many_files", {"include": ["a.py", ".env"]}),
    ],
)
def test_rules_see_the_files_of_a_hosts_other_tools(shop, sender, tool, given):
    shop.entry("tools/guard", "tool: Edit|Read\nglobs: vendor/**, .env\nmode: block")
    host = sender(shop)
    host.init()
    assert "GUARD" in host.before(tool, given).refusal


def test_cursor_is_answered_through_claude_codes_hooks_and_hears_what_they_lack(shop, home):
    shop.write(".claude/settings.local.json", "{}")  # as before it had a hook after each call
    cursor = Cursor(shop)
    cursor.commands = [direct_command()]
    cursor.root = str(home)  # where a user's hooks run
    roots = {"workspace_roots": [str(home), str(shop.root)]}
    assert "jit init --host cursor" in cursor.send("sessionStart", **roots).notice
    call = {"tool_name": "Shell", "tool_input": {"command": "git push --force"}}
    assert "NO-FORCE" in cursor.send("preToolUse", **call, **roots).refusal


def test_cursor_checks_a_call_once_though_it_announces_it_twice(shop):
    shop.entry("tools/careful", "tool: Bash\nmatch: deploy\nmode: ask, once")
    cursor = Cursor(shop)
    cursor.init()
    assert "CAREFUL" in cursor.shell("deploy").question
    assert "NO-FORCE" in cursor.shell("git push --force").refusal
    allowance.allow(allowance.last_refusal(cursor.root))
    assert [bool(cursor.shell("git push --force").refusal) for _ in range(2)] == [False, True]


def test_cursor_names_an_mcp_server_and_takes_context_after_a_failure(shop):
    shop.entry("tools/production", "tool: mcp__prod__*\nmatch: select\nmode: block")
    shop.entry("tools/missing", "tool: Read\nfield: output\nmatch: not found")
    cursor = Cursor(shop)
    cursor.init()
    assert [bool(cursor.query("select 1", server).refusal) for server in ("prod", "staging")] == [True, False]
    failure = {"tool_name": "Read", "tool_input": {"file_path": "gone"}, "error_message": "not found"}
    assert "MISSING" in cursor.send("postToolUseFailure", failure_type="error", **failure).context


def test_cursor_refuses_where_no_second_announcement_could_ask(shop):
    shop.entry("tools/careful", "tool: Bash\nmatch: deploy\nmode: ask")
    shop.entry("tools/production", "tool: mcp__prod__*\nmatch: select\nmode: block")
    cursor = Cursor(shop)
    cursor.commands = [direct_command()]
    for tool, given in (("Shell", {"command": "deploy"}), ("MCP:run_query", {"sql": "select 1"})):
        assert cursor.send("preToolUse", tool_name=tool, tool_input=given).refusal


def test_vs_codes_terminal_keeps_its_folder(shop):
    shop.entry("tools/keep", "tool: Write\nglobs: /src/app.py\nmode: block")
    vs_code = VsCode(shop)
    vs_code.init()
    vs_code.commands.append(direct_command())
    shop.write("src/src/other.py")
    for command in ("cd src", "cd nowhere", "(cd ..)"):
        vs_code.shell(command)
    vs_code.call("run_in_terminal", {"command": "cd ..", "mode": "async"})
    assert "KEEP" in vs_code.shell("rm app.py").refusal
    vs_code.shell("cd ..")
    assert not vs_code.shell("rm app.py").refusal


def test_a_command_that_vs_code_has_not_seen_finish_opens_no_gate(shop):
    shop.entry("tools/format", "tool: Bash\nmatch: git commit\nafter: '*.py'\nuntil: just fmt\nmode: block")
    vs_code = VsCode(shop)
    vs_code.init()
    vs_code.write("a.py", "x")
    vs_code.call("run_in_terminal", {"command": "just fmt", "mode": "async"})
    vs_code.shell("just fmt", output="Command timed out after 1000ms.\nformatting")
    vs_code.call("create_and_run_task", {"task": {"command": "just fmt"}})
    assert "FORMAT" in vs_code.shell("git commit").refusal


def test_copilots_own_notification_is_no_prompt(shop):
    copilot = Copilot(shop)
    copilot.init()
    assert copilot.prompt("<system_notification>billing has ended</system_notification>").context == ""
    assert "BILLING" in copilot.prompt("billing").context


@pytest.mark.parametrize("sender", [VsCode, Cursor])
def test_the_user_hears_of_a_secret_that_the_host_cannot_mask(shop, sender):
    shop.entry("tools/codes", "tool: Bash\nfield: output\nmatch: ~CODE-[0-9]+\nmode: mask")
    host = sender(shop)
    host.init()
    assert "could not mask" in host.shell("./show", output="CODE-123456").notice


def test_a_payload_may_start_with_a_byte_order_mark(shop):
    cursor = Cursor(shop)
    payload = cursor.payload("preToolUse") | {"tool_name": "Shell", "tool_input": {"command": "git push --force"}}
    assert '"deny"' in shop.jit("hook", stdin="\ufeff" + json.dumps(payload))
