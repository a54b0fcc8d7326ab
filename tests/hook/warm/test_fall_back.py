"""Whatever becomes of the helper, the same command answers."""

import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from jit_context.hook.warm.helper import SLOTS
from jit_context.hosts.commands import portable
from jit_context.install.commands import record_launcher
from jit_context.runtime.session_file import SessionFile
from tests.fake_jev import FakeJev
from tests.project import REPOSITORY
from tests.warm import status, wait_until

PUSH = "git push --force"
PLUGIN = f". {REPOSITORY}/scripts/launch"


def fail_after_saving(project):
    """The helper cannot make the file for its next reply. The greeting that names that file is put back."""
    helper, _ = project.when_free()
    with open(project.folder / "0.signal", "r+b", buffering=0) as fifo:
        greeting = fifo.readline()
        fifo.write(greeting)
    (project.folder / f"reply-{greeting.decode().strip()}").symlink_to("nowhere")
    return helper


def start_call(project, command=None, **options):
    """One that has taken a slot, and is reading a payload that it has yet to be given."""
    project.when_free()
    words = ["/bin/sh", "-c", command or project.command]
    call = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
    wait_until(lambda: child_of(call.pid, "head"))
    return call


def child_of(process, name):
    """A descendant of that name, or None."""
    if sys.platform != "linux":
        pytest.skip("this looks in /proc")
    with suppress(OSError):
        for child in Path(f"/proc/{process}/task/{process}/children").read_text().split():
            if Path(f"/proc/{child}/comm").read_text().startswith(name):
                return int(child)
            if found := child_of(child, name):
                return found
    return None


def push_payload(project, **fields):
    payload = project.payload("PreToolUse", tool_name="Bash", tool_input={"command": PUSH}, **fields)
    return json.dumps(payload).encode()


def answer_drop_by_drop(handler):
    """Too slowly to end, and too steadily for a socket's time-out."""
    while not handler.server.released.wait(0.2):
        handler.wfile.write(b"H")


def test_a_host_that_is_slow_to_write_holds_up_no_other_call(project):
    helper = project.warm_up()
    with start_call(project) as first:
        assert project.bash(PUSH).decision == "deny"
        assert b"deny" in first.communicate(push_payload(project))[0]
    assert project.when_free() == (helper, 2)


def test_calls_that_come_together_wait_for_their_turn(project):
    helper = project.warm_up()
    project.warmly(lambda: project.bash(PUSH))
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(project.bash, [PUSH, "ls", "make"] * 15))
    assert [reply.decision for reply in replies] == ["deny", None, None] * 15
    assert project.when_free()[0] == helper and status()[1] >= 40  # a busy machine may make an event slow


def test_a_call_that_finds_every_slot_taken_is_answered_in_the_ordinary_way(project):
    helper = project.warm_up()
    for number in range(SLOTS):
        (project.folder / f"{number}.busy").touch()
    assert project.bash(PUSH).decision == "deny"
    assert status() == (helper, 0)


@pytest.mark.parametrize("command", [None, portable("codex"), PLUGIN], ids=["direct", "portable", "plugin"])
@pytest.mark.parametrize("victim", ["the reader of the payload", "the helper and its stand-in"])
def test_the_user_is_told_of_a_payload_that_is_lost(project, command, victim):
    record_launcher()
    helper = project.warm_up()
    payload = push_payload(project)
    stored = SessionFile(project.session, "")
    project.bash(PUSH)
    stored.lock()  # so that the process which takes over cannot finish
    with start_call(project, command) as call:
        if victim == "the reader of the payload":
            os.kill(child_of(call.pid, "head"), signal.SIGKILL)
        else:
            os.kill(helper, signal.SIGKILL)
            call.stdin.write(payload)
        call.stdin.close()
        if victim != "the reader of the payload":
            os.kill(wait_until(lambda: child_of(call.pid, "python")), signal.SIGKILL)
        assert b"no rule was checked" in call.stdout.read()
    stored.save()
    assert call.returncode == 0


def test_a_helper_that_dies_during_a_call_loses_no_payload_and_is_replaced(project):
    helper = project.warm_up()
    with start_call(project) as call:
        os.kill(helper, signal.SIGKILL)
        wait_until(lambda: not status())
        assert b"deny" in call.communicate(push_payload(project, padding="x" * 300_000))[0]
    assert project.warmly(lambda: project.bash(PUSH)).decision == "deny"


def test_a_suspended_helper_hangs_no_call(project):
    os.kill(project.warm_up(), signal.SIGSTOP)
    assert project.warmly(lambda: project.bash(PUSH)).decision == "deny"


def test_a_helper_that_is_suspended_in_the_middle_of_a_call_is_woken(project):
    helper = project.warm_up()
    with start_call(project) as call:
        os.kill(helper, signal.SIGSTOP)
        assert b"deny" in call.communicate(push_payload(project), timeout=20)[0]
    assert project.when_free() == (helper, 1)


def test_a_call_that_is_killed_does_not_keep_its_slot(project):
    helper = project.warm_up()
    with start_call(project) as call:
        call.kill()
    assert project.when_free() == (helper, 0)
    assert project.warmly(lambda: project.bash(PUSH)).decision == "deny"


def test_after_a_failure_no_helper_is_tried_until_a_session_starts(project):
    project.warm_up()
    fail_after_saving(project)
    for _ in range(3):
        assert project.bash(PUSH).decision == "deny"
    assert [file.name for file in project.folder.iterdir()] == ["failure"]
    assert "gave up: OSError" in project.jit("doctor", status=None)
    project.warm_up()


@pytest.mark.parametrize("earlier_bytes", [0, 200_000], ids=["short session", "one that is compacted"])
def test_what_the_helper_saved_but_never_said_is_said_again(project, earlier_bytes):
    project.entry("tools/think", "tool: Bash\nmatch: make\nmode: block, once")
    project.entry("tools/broken", "tool: Bash\nmatch: ~[\nmode: block")
    stored = SessionFile(project.session, "")
    os.makedirs(os.path.dirname(stored.path), exist_ok=True)
    with open(stored.path, "w") as file:
        file.write("\nold\tline\n" * (earlier_bytes // 10))
    project.warm_up()
    helper = fail_after_saving(project)
    reply = project.bash("make")
    assert (reply.decision, "broken.md" in reply.message) == ("deny", True)
    assert f"attempt\t{helper}." in Path(stored.path).read_text()  # so the helper did get as far as saving
    wait_until(lambda: not status())
    assert project.warm_up() != helper
    again = project.warmly(lambda: project.bash("make"))
    assert (again.decision, again.message) == (None, "")


def test_a_second_try_keeps_what_earlier_calls_saved(project):
    project.entry("vocabulary/deploys", "keywords: deploy")
    project.warm_up()
    assert "BILLING" in project.warmly(lambda: project.prompt("billing")).context
    fail_after_saving(project)
    context = project.prompt("deploy billing").context
    assert ("DEPLOYS" in context, "BILLING" in context) == (True, False)


def test_a_stalled_request_to_jev_holds_up_no_other_call_and_ends_with_its_event(project):
    project.entry("tools/asks", "tool: Bash\nmatch: make\nconfirm: Is it risky?\nmode: block")
    with FakeJev() as jev, ThreadPoolExecutor() as pool:
        jev.switch_on(project)
        helper = project.warm_up()
        jev.faults.append(answer_drop_by_drop)
        slow = pool.submit(project.bash, "make")
        wait_until(lambda: not jev.faults)
        assert project.bash(PUSH).decision == "deny"
        assert not slow.done()
        assert "took more than" in slow.result().message
        wait_until(lambda: (status() or (0,))[0] != helper)


@pytest.mark.parametrize("calls", [64, pytest.param(600, marks=pytest.mark.soak)])
def test_killed_at_random_it_misses_no_refusal_and_hangs_no_call(project, calls):
    """Each rule refuses once in a session, and names its own number, so a lost or crossed reply shows."""
    for number in range(16):
        project.entry(f"tools/rule-{number}", f"tool: Bash\nmatch: make target{number:02}\nmode: block, once")
    project.jit("rebuild")
    project.warm_up()
    kills = {}  # by helper, the calls that it had answered
    is_over = threading.Event()

    def keep_killing():
        """Each helper answers a few calls, and is killed at some moment of those that follow."""
        chance = random.Random(19)
        calls_allowed = 1
        while not is_over.wait(0.005):
            helper, answered = status() or (0, -1)
            if answered >= calls_allowed and helper not in kills:
                time.sleep(chance.expovariate(30))
                with suppress(ProcessLookupError):
                    os.kill(helper, chance.choice([signal.SIGKILL, signal.SIGTERM]))
                kills[helper] = answered
                calls_allowed = chance.randrange(4)

    def is_refused(number):
        reply = project.bash(f"make target{number % 16:02}", session_id=f"session-{number // 16}")
        return reply.decision == "deny" and f"RULE-{number % 16}" in reply.reason.split()

    with ThreadPoolExecutor(17) as pool:
        killer = pool.submit(keep_killing)
        try:
            missed = [number for number, refused in enumerate(pool.map(is_refused, range(calls))) if not refused]
        finally:
            is_over.set()
        killer.result()
    print(f"{len(kills)} helpers were killed, which had answered at least {sum(kills.values())} calls.")
    assert missed == []
    assert kills
