import pytest

pytestmark = pytest.mark.host

PATCH = "*** Begin Patch\n*** Add File: src/new.py\n+x = 1\n*** Add File: {}\n+y\n*** End Patch\n"


def shell(command):
    return {"tool": "exec_command", "input": {"cmd": command}}


def test_prompt_path_block_and_ask(project, hosts):
    project.entry("tools/careful", "tool: Bash\nmatch: touch asked\nmode: ask", "ASK-FIRST")
    project.entry("tools/vendor", "tool: Edit\nmatch: ~^vendor/\nmode: block", "NOT-VENDOR")
    project.entry("tools/edits", "tool: Write\nmatch: notes.txt", "EACH-EDIT")
    project.jit("init", "--host", "codex")
    steps = [
        shell("touch refused"),
        shell("touch asked"),
        {"tool": "apply_patch", "input": PATCH.format("vendor/lib.py")},
        shell(f"apply_patch <<'EOF'\n{PATCH.format('notes.txt')}EOF"),
    ]
    text = hosts.codex("fix billing", steps).last()
    marks = ("ROUND-ONCE", "SOURCE-NOTE", "NO-MARKERS", "ASK-FIRST", "NOT-VENDOR", "EACH-EDIT")
    assert [text.count(mark) for mark in marks] == [1] * 6
    assert [(project.root / name).exists() for name in ("refused", "asked", "vendor", "notes.txt")] == [
        False,
        False,
        False,
        True,
    ]


def test_a_failed_until_command_does_not_count(project, hosts):
    project.entry("tools/format", "tool: Bash\nmatch: touch commit\nafter: '*.py'\nuntil: sh fmt.sh\nmode: block")
    project.write("fmt.sh", "test -e ready\n")
    project.jit("init", "--host", "codex")
    commands = ["sh fmt.sh", "touch commit1", "touch ready", "sh fmt.sh", "touch commit2"]
    hosts.codex("go", [{"tool": "apply_patch", "input": PATCH.format("a.txt")}, *map(shell, commands)])
    assert [path.name for path in project.root.glob("commit*")] == ["commit2"]


def test_doctor_knows_that_codex_skips_untrusted_hooks(project, hosts):
    project.jit("init", "--host", "codex")
    assert "ROUND-ONCE" not in hosts.codex("fix billing", trust=False).last()
    assert "skips 5 of our 5 hooks" in hosts.run(["jit", "doctor"], status=1).output
    events = ("session_start", "subagent_start", "user_prompt_submit", "pre_tool_use", "stop")
    with (hosts.home / ".codex/config.toml").open("a") as config:
        for event in events:
            config.write(f'[hooks.state."{project.root}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "sha256:old"\n')
    assert "skips 5 of our 5 hooks" in hosts.run(["jit", "doctor"], status=1).output


def test_the_plugin_works(hosts, plugin):
    hosts.run(["codex", "plugin", "marketplace", "add", plugin])
    hosts.run(["codex", "plugin", "add", "jit-context@jit-context"])
    text = hosts.codex("fix billing", [shell("touch refused")]).last()
    assert [text.count(mark) for mark in ("ROUND-ONCE", "NO-MARKERS")] == [1, 1]
    assert "the plugin" in hosts.run(["jit", "doctor"], status=1).output
