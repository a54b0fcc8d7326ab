"""When a helper starts and ends, and what it leaves."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from jit_context.install import commands
from jit_context.runtime import warm_folder
from tests.project import REPOSITORY
from tests.warm import status, wait_until

PUSH = "git push --force"


def warm_findings(project):
    return [finding for finding in project.json("doctor")["findings"] if finding["check"] == "warm"]


@pytest.fixture
def copy(project, tmp_path):
    """Another installation, whose files a test may change. The project's calls go to it."""
    package = tmp_path / "other site/jit_context"
    shutil.copytree(REPOSITORY / "jit_context", package)
    project.command = commands.warm_command(sys.executable, str(package / "hook/launch.py"))
    return package


def test_the_second_call_starts_one_helper(project):
    assert project.bash(PUSH).decision == "deny"
    assert list(project.folder.iterdir()) == []
    assert project.bash(PUSH).decision == "deny"
    assert project.warmly(lambda: project.bash(PUSH)).decision == "deny"
    assert warm_folder.hosts() == [os.getpid()]


def test_a_host_whose_parent_differs_on_every_call_starts_none(project):
    for _ in range(4):
        assert project.bash(PUSH, via='sh -c "$HOOK"; true', env={"HOOK": project.command}).decision == "deny"
    (last,) = warm_folder.hosts()
    assert os.listdir(warm_folder.folder_of(last)) == []


def test_each_host_has_its_own_which_ends_with_it(project):
    mine = project.warm_up()
    script = 'sh -c "$0" </dev/null; sh -c "$0" </dev/null; read -r line'
    with subprocess.Popen(["sh", "-c", script, project.command], stdin=subprocess.PIPE) as host:
        assert wait_until(lambda: status(host.pid))[0] != mine
    wait_until(lambda: warm_folder.hosts() == [os.getpid()])
    assert status()[0] == mine


def test_it_ends_when_idle(project, copy):
    source = copy / "hook/warm/helper.py"
    source.write_text(source.read_text().replace("IDLE_SECONDS = 30 * 60", "IDLE_SECONDS = 1"))
    project.warm_up()
    wait_until(lambda: not status())


def test_the_call_after_an_upgrade_is_answered_by_the_new_program(project, copy):
    helper = project.warm_up()
    assert "delivered" in project.warmly(lambda: project.prompt("billing", session_id="")).message
    source = copy / "hook/main.py"
    source.write_text(source.read_text().replace('"delivered"', '"handed over"'))
    (copy / "version.py").touch()  # an installer writes every file
    assert "handed over" in project.prompt("billing", session_id="").message
    assert project.warm_up() != helper
    assert "handed over" in project.warmly(lambda: project.prompt("billing", session_id="")).message


def test_it_ends_when_the_program_is_removed_and_the_user_is_told(project, copy):
    project.warm_up()
    shutil.rmtree(copy)
    assert "no rule is in force" in project.bash(PUSH).message
    wait_until(lambda: not status())


def test_it_answers_for_no_other_installation(project, copy):
    helper = project.warm_up()
    assert project.bash(PUSH, via=commands.warm_command()).decision == "deny"
    assert project.when_free() == (helper, 0)


@pytest.mark.parametrize("text", [None, "", "jit_call() {\n if"], ids=["missing", "empty", "cut short"])
def test_a_damaged_script_leaves_the_ordinary_hook(project, copy, text):
    script = copy / "hook/warm/call.sh"
    script.unlink()
    if text is not None:
        script.write_text(text)
    assert project.bash(PUSH).decision == "deny"


def test_a_helper_that_cannot_be_started_costs_no_refusal(project, copy):
    (copy / "hook/warm/start.py").write_text("def cut_short(")
    assert project.bash(PUSH).decision == "deny"


def test_a_variable_keeps_a_session_cold(project):
    for _ in range(2):
        assert project.bash(PUSH, env={"JIT_WARM": "0"}).decision == "deny"
    assert warm_folder.hosts() == []


def test_its_files_are_private_and_hold_no_payload(project, home):
    helper = project.warm_up()
    project.warmly(lambda: project.prompt("billing with hunter2"))
    project.warmly(lambda: project.bash("git push hunter2"))  # a refused command is kept, for `jit allow`
    assert sorted(file.name for file in project.folder.iterdir()) == ["request", "signal", "status"]
    for path in (project.folder.parent, project.folder, *project.folder.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    assert [file for file in home.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()] == []
    if sys.platform == "linux":
        held = {os.readlink(link) for link in Path(f"/proc/{helper}/fd").iterdir()}
        wait_until(lambda: "00-index.tsv" not in Path(f"/proc/{helper}/maps").read_text())
        assert not any(target.startswith("socket:") or "/sessions/" in target for target in held)


@pytest.mark.parametrize("flaw", ["open to others", "a symlink", "another's"])
def test_a_folder_that_is_not_the_users_alone_is_not_used(project, tmp_path, flaw):
    project.send(b"")
    if flaw == "open to others":
        project.folder.parent.chmod(0o777)
    elif flaw == "a symlink":
        project.folder.symlink_to(project.folder.rename(tmp_path / "moved"))
    elif os.geteuid() == 0:
        os.chown(project.folder, 12345, 12345)
    else:
        pytest.skip("only root can give a folder away")
    assert project.bash(PUSH).decision == "deny"
    assert list(project.folder.iterdir()) == []
    assert [finding["level"] for finding in warm_findings(project)] == ["warning"]


def test_it_ends_if_its_folder_is_opened_to_others(project):
    project.warm_up()
    project.folder.chmod(0o777)
    assert project.bash(PUSH).decision == "deny"
    wait_until(lambda: list(project.folder.iterdir()) == [])


def test_doctor_shows_it_and_starts_none(project):
    assert "No helper is running" in warm_findings(project)[0]["message"]
    assert warm_folder.hosts() == []
    helper = project.warm_up()
    project.warmly(lambda: project.bash("ls"))
    report = project.jit("doctor")
    assert f"(process {helper})" in report and "refused a test command" in report


@pytest.mark.parametrize("words", [["uninstall"], ["init", "--no-warm"]], ids=" ".join)
def test_it_ends_when_the_user_says_so_and_a_running_host_starts_no_other(project, words):
    project.warm_up()
    project.jit(*words)
    assert warm_folder.hosts() == []
    for _ in range(2):
        assert project.bash(PUSH).decision == "deny"
    assert warm_folder.hosts() == []
    assert "call.sh" not in Path(commands.launcher_path()).read_text()
    project.jit("init")
    assert "call.sh" not in (project.root / ".claude/settings.local.json").read_text()
    assert warm_findings(project) == []


def test_a_project_stays_warm_and_others_stay_cold(project, tmp_path):
    project.entry("tools/gate", "tool: Bash\nmatch: make\nfield: output")
    project.jit("init")
    hooks = json.loads((project.root / ".claude/settings.local.json").read_text())["hooks"]
    assert "PostToolUse" in hooks
    assert {groups[0]["hooks"][0]["command"] for groups in hooks.values()} == {project.command}
    (other := tmp_path / "other").mkdir()
    project.jit("init", cwd=other)
    assert "call.sh" not in (other / ".claude/settings.local.json").read_text()
    project.jit("uninstall", cwd=other)
    project.warm_up()


def test_codex_is_warm_with_the_same_hook_text(project):
    project.jit("uninstall")
    project.jit("init", "--host", "codex")
    cold = (project.root / ".codex/hooks.json").read_bytes()
    project.init("--host", "codex")
    assert (project.root / ".codex/hooks.json").read_bytes() == cold
    project.warm_up()
    assert project.warmly(lambda: project.bash(PUSH, turn_id="1")).decision == "deny"
    assert project.log("tool")[0]["host"] == "codex"
