"""The least version and the install command of `config.env`."""

import json
import shutil
import subprocess

import pytest

from jit_context.version import VERSION

CONFIG = ".claude/jit-context/config.env"


def shown_to_a_teammate(project, shell="sh"):
    """By the committed line, on a machine with no jit."""
    (project.root / ".claude/settings.local.json").unlink(missing_ok=True)
    settings = json.loads((project.root / ".claude/settings.json").read_text())
    command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    machine = project.root.parent / "machine"
    if not (machine / "grep").exists():
        machine.mkdir(exist_ok=True)
        (machine / "grep").symlink_to(shutil.which("grep"))
    env = {"PATH": str(machine), "HOME": str(machine), "CLAUDE_PROJECT_DIR": str(project.root)}
    done = subprocess.run([shutil.which(shell), "-c", command], env=env, cwd=project.root, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout)["systemMessage"] if done.stdout else ""


def test_the_install_command_is_shown_as_typed_and_never_run(project):
    typed = r"""pipx install "é\c\n" '%s' $(echo >ran) `echo >ran` ${CLAUDE_PROJECT_DIR} C:\\x; echo >ran"""
    project.write(CONFIG, f"JIT_INSTALL_COMMAND={typed}\n")
    project.jit("init", "--host", "claude")
    assert "Updated" not in project.jit("init", "--host", "claude")
    for shell in ("sh", "bash"):
        assert shown_to_a_teammate(project, shell).endswith(f": {typed}")
    assert not (project.root / "ran").exists()


def test_a_changed_install_command_is_noticed_by_check_and_copied_by_rebuild(project):
    project.jit("init", "--host", "claude")
    assert "with pipx or uv" in shown_to_a_teammate(project)
    project.write(CONFIG, 'JIT_INSTALL_COMMAND="brew install jit"\r\n')
    assert ".claude/settings.json:1: warning:" in project.jit("check", "--strict", status=1)
    assert "Commit it." in project.jit("rebuild")
    assert shown_to_a_teammate(project).endswith(": brew install jit")
    project.jit("check", "--strict")


def test_a_plugin_with_no_jit_does_not_hide_the_install_command(project):
    project.write(CONFIG, "JIT_INSTALL_COMMAND=brew install jit\n")
    project.jit("init", "--host", "claude")
    project.write("../machine/.claude/settings.json", '{"enabledPlugins": {"jit-context@jit-context": true}}')
    assert shown_to_a_teammate(project).endswith(": brew install jit")
    project.write("../machine/.local/share/jit-context/launch")
    assert shown_to_a_teammate(project) == ""


def test_the_text_that_codex_trusts_does_not_change(project):
    project.jit("init", "--host", "codex")
    before = (project.root / ".codex/hooks.json").read_bytes()
    project.write(CONFIG, "JIT_INSTALL_COMMAND=brew install jit\n")
    project.jit("init", "--host", "codex")
    assert (project.root / ".codex/hooks.json").read_bytes() == before
    assert not (project.root / ".claude/settings.json").exists()


def test_an_older_jit_says_so_everywhere_and_keeps_its_rules(project):
    project.entry("tools/no-deploy", "tool: Bash\nmatch: acme deploy\nmode: block")
    project.jit("init", "--host", "claude")
    project.write(CONFIG, "JIT_MIN_VERSION=99.1\nJIT_INSTALL_COMMAND=brew install jit\n")
    told = f"need jit 99.1 or later, and this is {VERSION}, so some may not be in force. Upgrade it: brew install jit"
    assert told in project.start().message
    assert told in project.jit("doctor", status=1)
    assert told in project.jit("check", status=1)
    assert project.bash("acme deploy").decision == "deny"


@pytest.mark.parametrize(
    ("value", "fault"),
    [(VERSION, ""), ("v0.1", ""), ('">= 0.2"', ""), ("", ""), ("0.100", "need jit 0.100"), ("latest", "not a version")],
)
def test_versions_are_compared_as_numbers(project, value, fault):
    project.write(CONFIG, f"JIT_MIN_VERSION={value}\n")
    assert fault in project.jit("check", "--strict", status=1 if fault else 0)
