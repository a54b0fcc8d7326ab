"""Whatever becomes of the helper, the same command answers."""

import json
import os
import random
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from jit_context.runtime.session_file import SessionFile
from tests.fake_jev import FakeJev
from tests.warm import status, wait_until

PUSH = "git push --force"


def fail_after_saving(project):
    """The helper cannot make the file for its next reply."""
    helper, answered = project.when_free()
    (project.folder / f"reply-{helper}.{answered + 1}").touch()
    return helper


def start_call(project):
    """One that has taken the helper, and has yet to be given its payload."""
    project.when_free()
    call = subprocess.Popen(["/bin/sh", "-c", project.command], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    wait_until((project.folder / "busy").exists)
    return call


def push_payload(project, **fields):
    payload = project.payload("PreToolUse", tool_name="Bash", tool_input={"command": PUSH}, **fields)
    return json.dumps(payload).encode()


def answer_drop_by_drop(handler):
    """Too slowly to end, and too steadily for a socket's time-out."""
    while not handler.server.released.wait(0.2):
        handler.wfile.write(b"H")


def test_a_busy_helper_is_not_waited_for(project):
    helper = project.warm_up()
    with start_call(project) as first:
        assert project.bash(PUSH).decision == "deny"
        assert b"deny" in first.communicate(push_payload(project))[0]
    assert status()[0] == helper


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


def test_a_call_that_is_killed_does_not_keep_the_helper_busy(project):
    helper = project.warm_up()
    with start_call(project) as call:
        call.kill()
    wait_until(lambda: not status())
    assert project.warm_up() != helper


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
    assert len(project.log("tool")) == 2  # so the helper did get as far as saving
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
        wait_until((project.folder / "busy").exists)
        assert project.bash(PUSH).decision == "deny"
        assert "took more than" in slow.result().message
        wait_until(lambda: (status() or (0,))[0] != helper)


@pytest.mark.parametrize("calls", [128, pytest.param(2000, marks=pytest.mark.soak)])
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
