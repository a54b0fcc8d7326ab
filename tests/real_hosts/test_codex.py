import pytest

pytestmark = pytest.mark.host


def test_a_patch_in_the_shell_counts_once(project, codex):
    project.entry("tools/edits", "tool: Write\nmatch: notes.txt", "EACH-EDIT")
    codex.init()
    patch = codex.patch("*** Add File: src/new.py", "+x = 1", "*** Add File: notes.txt", "+y")["input"]
    run = codex.ask("go", [codex.shell(f"apply_patch <<'EOF'\n{patch}EOF")])
    assert run.counts("SOURCE-NOTE", "EACH-EDIT") == [1, 1]
    assert (project.root / "notes.txt").exists()


def test_doctor_knows_that_codex_skips_untrusted_hooks(project, codex):
    project.jit("init", "--host", "codex")
    codex.trusts_hooks = False
    assert "ROUND-ONCE" not in codex.ask("fix billing").last()
    assert "skips 6 of our 6 hooks" in codex.run(["jit", "doctor"], status=1).output
    events = ("session_start", "subagent_start", "user_prompt_submit", "pre_tool_use", "post_tool_use", "stop")
    with (codex.home / ".codex/config.toml").open("a") as config:
        for event in events:
            config.write(f'[hooks.state."{project.root}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "sha256:old"\n')
    assert "skips 6 of our 6 hooks" in codex.run(["jit", "doctor"], status=1).output


def test_the_plugin_works(codex, plugin):
    codex.run(["codex", "plugin", "marketplace", "add", plugin])
    codex.run(["codex", "plugin", "add", "jit-context@jit-context"])
    text = codex.ask("fix billing", [codex.shell("touch refused")]).last()
    assert [text.count(mark) for mark in ("ROUND-ONCE", "NO-MARKERS")] == [1, 1]
    assert "the plugin" in codex.run(["jit", "doctor"], status=1).output
