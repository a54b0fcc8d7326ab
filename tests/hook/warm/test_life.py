"""When a helper starts and ends, and what it leaves."""

import json
import os
import shutil
import stat
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from jit_context import system
from jit_context.hosts.commands import guarded, portable
from jit_context.install import commands
from jit_context.install.warm import why_no_helper
from jit_context.runtime import warm_folder
from tests.project import JIT, REPOSITORY
from tests.warm import hosts, status, wait_until

PUSH = "git push --force"


def warm_findings(project):
    return [finding for finding in project.json("doctor", status=None)["findings"] if finding["check"] == "warm"]


@pytest.fixture
def copy(project, tmp_path):
    """Another installation, whose files a test may change. The project's calls go to it."""
    package = tmp_path / "other site/jit_context"
    shutil.copytree(REPOSITORY / "jit_context", package)
    project.command = commands.warm_command(sys.executable, str(package / "hook/launch.py"))
    return package


def test_a_sessions_start_launches_it(project):
    project.start()
    assert project.warmly(lambda: project.bash(PUSH)).decision == "deny"


def test_the_second_call_starts_one_helper(project):
    assert project.bash(PUSH).decision == "deny"
    assert list(project.folder.iterdir()) == []
    assert project.bash(PUSH).decision == "deny"
    assert project.warmly(lambda: project.bash(PUSH)).decision == "deny"
    assert hosts() == [os.getpid()]


def test_a_host_whose_parent_differs_on_every_call_starts_none(project):
    for _ in range(4):
        assert project.bash(PUSH, via='sh -c "$HOOK"; true', env={"HOOK": project.command}).decision == "deny"
    (last,) = hosts()
    assert os.listdir(warm_folder.folder_of(last)) == []


def test_each_host_has_its_own_which_ends_with_it(project):
    mine = project.warm_up()
    script = 'sh -c "$0" </dev/null; sh -c "$0" </dev/null; read -r line'
    with subprocess.Popen(["sh", "-c", script, project.command], stdin=subprocess.PIPE) as host:
        assert wait_until(lambda: status(host.pid))[0] != mine
    wait_until(lambda: hosts() == [os.getpid()])
    assert status()[0] == mine


def test_it_ends_when_idle(project, copy):
    source = copy / "hook/warm/helper.py"
    source.write_text(source.read_text().replace("IDLE_SECONDS = 30 * 60", "IDLE_SECONDS = 1"))
    project.start()
    wait_until(lambda: hosts() == [])  # which a helper that failed would not bring about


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
    (copy / "runtime/warm_folder.py").write_text("def cut_short(")
    assert project.bash(PUSH).decision == "deny"


def test_a_variable_keeps_a_session_cold(project):
    for _ in range(2):
        assert project.bash(PUSH, env={"JIT_WARM": "0"}).decision == "deny"
    assert hosts() == []


def test_its_files_are_private_and_hold_no_payload(project, home):
    helper = project.warm_up()
    project.warmly(lambda: project.prompt("billing with hunter2"))
    project.warmly(lambda: project.bash("git push hunter2"))  # a refused command is kept, for `jit allow`
    assert [file.name for file in project.folder.iterdir() if file.is_file()] == ["status"]
    own_files = [file for file in project.folder.iterdir() if not file.is_symlink()]
    for path in (project.folder.parent, project.folder, *own_files):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    assert [file for file in home.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()] == []
    if sys.platform == "linux":
        held = {os.readlink(link) for link in Path(f"/proc/{helper}/fd").iterdir()}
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
    wait_until(lambda: os.listdir(project.folder) == ["failure"])


def test_doctor_shows_it_and_starts_none(project):
    project.init()
    assert "No helper is running" in warm_findings(project)[0]["message"]
    assert hosts() == []
    helper = project.warm_up()
    project.warmly(lambda: project.bash("ls"))
    report = project.jit("doctor")
    assert f"(process {helper})" in report and "refused a test command" in report


def test_while_it_is_switched_off_a_running_host_starts_no_other(project):
    project.warm_up()
    system.replace(warm_folder.off_path(), b"You asked for none.")
    assert warm_folder.stop_all() == 1
    assert project.start().raw == {} and project.bash(PUSH).decision == "deny"
    assert hosts() == []
    assert "You asked for none." in warm_findings(project)[0]["message"]


@pytest.mark.parametrize(
    "command",
    [portable("codex"), guarded("gemini", "echo"), f". {REPOSITORY}/scripts/launch"],
    ids=["portable", "guarded", "plugin"],
)
def test_commands_whose_text_is_fixed_get_a_helper_with_no_init(project, monkeypatch, command):
    monkeypatch.setenv("PATH", f"{Path(JIT).parent}{os.pathsep}{os.environ['PATH']}")
    project.command = command
    for _ in range(3):  # these record the installation, meet the host, and start the helper
        assert project.bash(PUSH).decision == "deny"
    assert project.warmly(lambda: project.bash(PUSH)).decision == "deny"


def test_a_launcher_that_was_recorded_before_helpers_were_usual_gets_one(project):
    system.replace(commands.launcher_path(), commands.launcher_text(is_warm=False).encode())
    project.command = portable("codex")
    project.start()
    for _ in range(2):
        assert project.bash(PUSH).decision == "deny"
    assert project.warmly(lambda: project.bash(PUSH)).decision == "deny"


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (commands.warm_command(), ""),
        (portable("codex"), ""),
        (commands.direct_command(), "the shell did not ask for a helper, or each call had another parent"),
        ("true", "the hook did not give the right reply"),
    ],
    ids=["warm", "portable", "direct", "broken"],
)
def test_a_trial_says_whether_a_helper_answered_and_leaves_nothing(project, home, command, reason):
    assert why_no_helper(lambda variables: project.bash(PUSH, via=command, env=variables).decision == "deny") == reason
    assert os.listdir(home / ".local/state/jit-context") == []


def in_a_container(script, *arguments, **options):
    """A shell with process ids and mounts of its own. It and its children end when its stdin does."""
    unshare = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "--kill-child"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("this needs Linux's namespaces")
    words = [*unshare, "sh", "-c", script, "sh", *map(str, arguments)]
    return subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, **options)


def ask(container, payload):
    """The container's script answers each line of its stdin with a line."""
    print(json.dumps(payload), file=container.stdin, flush=True)
    return container.stdout.readline()


HOST = 'while read -r payload; do printf %s "$payload" | sh -c "$1" | tr -d "\\n"; echo; done'


def test_containers_that_share_a_home_and_process_ids_have_a_helper_each(project, tmp_path):
    (without_rules := tmp_path / "empty").mkdir()
    push = project.payload("PreToolUse", tool_name="Bash", tool_input={"command": PUSH})

    def counts():
        files = Path(warm_folder.top_folder()).glob("1-*/status")
        return sorted(int(file.read_text().split()[1]) for file in files)

    with (
        in_a_container(f'mount --bind "$2" "$3" && {HOST}', project.command, without_rules, project.root) as first,
        in_a_container(HOST, project.command) as second,
    ):
        for number, container in enumerate((first, second), 1):
            ask(container, project.payload("SessionStart"))
            wait_until(lambda number=number: counts() == [0] * number)
        assert "deny" not in ask(first, push) and "deny" in ask(second, push)
        wait_until(lambda: counts() == [1, 1])


def test_a_session_that_is_resumed_in_a_new_container_remembers_what_it_was_given(project):
    replies = []
    for _ in range(2):
        with in_a_container(HOST, project.command) as container:
            ask(container, project.payload("SessionStart", source="resume"))
            (status_file,) = wait_until(lambda: list(Path(warm_folder.top_folder()).glob("1-*/status")))
            replies.append(ask(container, project.payload("UserPromptSubmit", prompt=f"billing {len(replies)}")))
        shutil.rmtree(status_file.parent)
    assert ["BILLING" in reply for reply in replies] == [True, False]


@pytest.mark.parametrize("spare_bytes", [0, 4096], ids=["from the start", "once it has started"])
def test_on_a_full_disk_one_helper_is_tried(project, tmp_path, spare_bytes):
    (state := tmp_path / "state").mkdir()
    fill = f'mount -t tmpfs -o size=64k none "$2" && head -c {65536 - spare_bytes} /dev/zero >"$2/filler"'
    show_last_process = "cat /proc/sys/kernel/ns_last_pid"
    script = f"{fill} && {HOST.replace('echo', show_last_process)}"
    push = project.payload("PreToolUse", tool_name="Bash", tool_input={"command": PUSH}, session_id="")
    with in_a_container(script, project.command, state, env=os.environ | {"XDG_STATE_HOME": str(state)}) as container:
        ask(container, project.payload("SessionStart", session_id=""))
        processes = []

        def has_settled():
            """Each call makes as few processes as the one that launches none."""
            reply, _, last_process = ask(container, push).rpartition("}")
            assert "deny" in reply
            processes.append(int(last_process))
            return [later - earlier for earlier, later in pairwise(processes[-6:])] == [4] * 5

        wait_until(has_settled)
