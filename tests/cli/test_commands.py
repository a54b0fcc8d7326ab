import inspect
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

import jit_context
from jit_context.cli import new
from jit_context.cli.app import COMMANDS
from jit_context.compiler.keys import KEYS
from tests.project import JIT, REPOSITORY

THEIRS = {
    "model": "é",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "mine"}]}]},
}


def snapshot(*folders):
    return {
        path: path.read_bytes()
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".stamp"
    }


def registered(path, event="PreToolUse"):
    return json.loads(path.read_bytes())["hooks"][event][-1]["hooks"][0]["command"]


def test_init_registers_working_hooks_keeps_the_rest_and_is_undone_by_uninstall(project):
    shutil.rmtree(project.tree)
    project.git("init", "-q")
    local = project.write(".claude/settings.local.json", "\ufeff" + json.dumps(THEIRS))
    project.jit("init", cwd=project.write("src/a").parent)
    before = snapshot(project.root)
    assert "registered already" in project.jit("init")
    assert snapshot(project.root) == before
    project.jit("new", "tools", "no-make", "--match", "make #1", "--mode", "block", stdin="Use just.")
    assert "Use just." in project.bash("make '#1'", via=registered(local)).reason
    project.git("add", "-A")
    assert project.git("ls-files").split() == [
        *(".claude/.gitignore", ".claude/jit-context/.gitignore", ".claude/jit-context/tools/00-manual/no-make.md"),
        *(".claude/settings.json", "src/a"),
    ]
    team, env = (
        registered(project.root / ".claude/settings.json", "SessionStart"),
        {"CLAUDE_PROJECT_DIR": str(project.root)},
    )
    assert project.send(b"", team, env).raw == {} and str(Path(JIT).parent) not in team
    project.jit("uninstall")
    assert json.loads(local.read_bytes()) == THEIRS and (project.tree / "tools/00-manual/no-make.md").exists()
    assert "run jit init" in project.send(b"", team, env).message


def test_init_for_the_user_and_without_the_team_line(project, home):
    project.jit("init", "--user", "--no-team")
    assert registered(home / ".claude/settings.json") and not list(project.root.glob(".claude/settings*"))
    assert "uninstall --user" in project.jit("uninstall")
    project.jit("uninstall", "--user")
    assert not (home / ".claude/settings.json").exists()


@pytest.mark.parametrize("text", ['{"a": 1,}', "// note\n{}", "[]", '{"hooks": []}', '{"a": 1, "a": 2}', b"{\0}"])
def test_init_never_overwrites_settings_that_it_cannot_read(project, text):
    broken = project.write(".claude/settings.json", text)
    before = snapshot(project.root)
    assert str(broken) in project.jit("init", status=2)
    assert snapshot(project.root) == before


def test_a_file_that_may_be_committed_gets_a_command_with_no_path_in_it(project):
    project.entry("tools/rule", "tool: Bash\nmatch: make\nmode: block")
    project.git("init", "-q")
    project.git("add", project.write(".claude/settings.local.json", "{}"))
    project.jit("init")
    assert "trust" in project.jit("init", "--host", "codex")
    for file in (".codex/hooks.json", ".claude/settings.local.json"):
        command = registered(project.root / file)
        assert str(Path(JIT).parent) not in command
        assert project.bash("make", via=command, env={"PATH": "/bin"}).decision == "deny"
        assert (
            "not installed" in project.bash("make", via=command, env={"PATH": "/bin", "XDG_DATA_HOME": "/none"}).message
        )


def test_the_plugin_finds_jit_remembers_it_and_says_once_when_there_is_none(project):
    project.entry("tools/rule", "tool: Bash\nmatch: make")
    plugin = {"via": registered(REPOSITORY / "hooks/hooks.json")}
    without = {"CLAUDE_PLUGIN_ROOT": str(REPOSITORY), "PATH": "/usr/bin:/bin"}
    assert ["pipx install" in project.bash("make", env=without, **plugin).message for _ in range(2)] == [True, False]
    assert "RULE" in project.bash("make", env=without | {"PATH": str(Path(JIT).parent)}, **plugin).context
    assert "RULE" in project.bash("make", env=without, **plugin).context
    assert project.bash("make").raw == {}


def test_new_writes_only_valid_entries_and_never_over_one(project):
    editor = project.write("editor", '#!/bin/sh\necho From the editor. >> "$1"\n')
    editor.chmod(0o755)
    project.jit("new", "vocabulary", "credit-note", env={"EDITOR": str(editor)})
    assert "From the editor." in project.prompt("a credit note").context
    for arguments, said in (
        (["vocabulary", "credit-note"], "is there already"),
        (["vocabulary", "../x"], "will not do as a name"),
        (["vocabulary", "x", "--keywords", "file"], "is blacklisted"),
        (["paths", "x", "--globs", "a", "--source", "gone.md"], "gone.md is not there"),
        (["vocabulary", "x", "--title", "a", "--title", "b"], "takes one value"),
        (["paths", "x", "--match", "a[b"], "never closed"),
        (["replies", "x"], "no trigger"),
    ):
        assert said in project.jit("new", *arguments, stdin="Body", status=2)
    assert [entry["entry"] for entry in project.json("list")["entries"]] == ["vocabulary/00-manual/credit-note.md"]


def test_new_takes_every_key():
    assert set(inspect.signature(new.command).parameters) >= set().union(*KEYS.values())


def test_new_adds_up_repeated_options_and_writes_yaml(project):
    options = ["--match", "git commit", "--match", "git push", "--after", "**/*.rs", "--mode", "block"]
    options += ["--until", "just fmt", "--until", "make a|make b", "--title", "web: Pages", "--body", "Format first."]
    project.jit("new", "tools", "fmt", *options, "--fires", "{command: git push, edited: a.rs}", "--quiet", "git push")
    text = (project.tree / "tools/00-manual/fmt.md").read_text()
    assert next(yaml.safe_load_all(text)) == {
        "title": "web: Pages",
        "tool": "Bash",
        "match": ["git commit", "git push"],
        "after": "**/*.rs",
        "until": ["just fmt", "make a", "make b"],
        "mode": "block",
        "fires": [{"command": "git push", "edited": "a.rs"}],
        "quiet": ["git push"],
    }
    assert text.endswith("---\nFormat first.\n") and "(2 examples)" in project.jit("dry-run")


def test_new_raises_the_least_version_for_a_key_that_needs_it(project):
    project.write("docs/git.md", "# Commits\nUse the imperative.")
    said = project.jit("new", "vocabulary", "commits", "--before", "git commit", "--source", "docs/git.md#commits")
    assert "JIT_MIN_VERSION" in said and "JIT_MIN_VERSION=0.3" in (project.tree / "config.env").read_text()
    assert "Use the imperative." in project.bash("git commit -m Fix").reason


def test_dry_run_explains_a_call_and_changes_no_state(project, home):
    project.entry("tools/force", "tool: Bash\nmatch: git push\nforbid: --force", "[bold]No\x1b[0m")
    project.entry("tools/reset", "tool: Bash\nmatch: git reset --hard\nmode: block")
    project.jit("rebuild")
    before = snapshot(home, project.root)
    output = project.jit("dry-run", "--tool", "Bash", "--command", "echo git reset --hard; git push --force", "--show")
    for said in (
        "command   git push --force",
        "refused   tools/00-manual/force.md",
        "text given to echo",
        "[bold]No\\x1b[0m",
    ):
        assert said in output
    assert "\x1b" not in output and snapshot(home, project.root) == before


def test_dry_run_exits_1_for_a_failed_example_or_a_refused_entry_and_2_without_a_tree(project, home):
    entry = project.entry(
        "tools/force", "tool: Bash\nmatch: git push\nforbid: -f\nfires: [git push -f]\nquiet: [git push]"
    )
    assert project.json("dry-run", "--base", project.tree)["verdicts"][0]["verdict"] == "ok"
    entry.write_text(entry.read_text().replace("[git push -f]", "[git push --tags]"))
    assert "line 5: fires: git push --tags: it is let through" in project.jit("dry-run", status=1)
    project.entry("paths/broken", "match: (")
    assert "broken.md:2" in project.jit("dry-run", "--prompt", "hello", status=1)
    assert "Run `jit init`" in project.jit("dry-run", cwd=home, status=2)


def test_the_python_api_gives_what_the_commands_print(project):
    project.entry("vocabulary/billing", "keywords: billing")
    assert jit_context.rebuild(project.root) | {"hooks": []} == project.json("rebuild")
    assert project.evaluate("UserPromptSubmit", prompt="billing") == project.json("dry-run", "--prompt", "billing")


def test_help_version_and_completion(project):
    usage = project.jit("--help")
    assert all(name in usage for names in COMMANDS.values() for name in names)
    assert project.jit("--version") == f"jit {jit_context.__version__}\n"
    completing = {"_JIT_COMPLETE": "complete_bash", "COMP_WORDS": "jit dr", "COMP_CWORD": "1"}
    assert subprocess.run([JIT], env=os.environ | completing, capture_output=True, text=True).stdout.split() == [
        "dry-run"
    ]


def findings(project, status):
    return {(one["check"], one["level"]): one for one in project.json("doctor", status=status)["findings"]}


def test_doctor_finds_why_nothing_fired(project):
    project.entry("paths/gone", "globs: lib/**")
    assert "jit init" in findings(project, 1)["hooks", "error"]["mend"]
    project.jit("init")
    healthy = findings(project, 0)
    assert " ms" in healthy["round trip", "ok"]["message"] and "lib/**" in healthy["paths", "warning"]["message"]
    project.write("lib/a.py")
    project.entry("tools/broken", "tool: Bash\nmatch: ~(")
    project.entry("tools/guard", "tool: Bash\nmatch: a\nconfirm: Is it?\nmode: block")
    local = project.root / ".claude/settings.local.json"
    local.write_text(local.read_text().replace("/bin/python", "/gone/python"))
    project.write(".claude/settings.json", '{"disableAllHooks": true}')
    ill = findings(project, 1)
    assert {check for check, level in ill if level != "ok"} == {"entries", "jev", "interpreter", "settings", "indexes"}


def test_doctor_tells_when_jev_refuses_the_key(project, jev):
    project.jit("init")
    project.entry("tools/guard", "tool: Bash\nmatch: a\nconfirm: Is it?\nmode: block")
    jev.faults = [lambda handler: handler.reply(401, "{}")]
    project.bash("a")
    assert "bad key" in findings(project, 1)["jev", "error"]["message"]
    project.bash("a")
    assert ("jev", "ok") in findings(project, 0)


def test_doctor_reads_codex_trust_and_runs_no_command_from_a_repository(project, home):
    project.jit("init", "--host", "codex")
    project.write(".claude/settings.json", json.dumps(THEIRS).replace("mine", "touch ran # jit hook"))
    assert "this project" in findings(project, 1)["trust", "error"]["message"]
    config = f'[projects."{project.root}"]\ntrust_level = "trusted"\n'
    for event in ("session_start", "subagent_start", "user_prompt_submit", "pre_tool_use", "post_tool_use", "stop"):
        config += f'[hooks.state."{project.root}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "sha256:x"\n'
    project.write(home / ".codex/config.toml", config)
    assert ("trust", "ok") in findings(project, 1) and not (project.root / "ran").exists()
