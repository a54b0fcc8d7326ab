import os
import pty
import select
import signal
import subprocess

import pytest
from rich.cells import cell_len

from jit_context.index.tree import Tree
from jit_context.insight.pane import FLASH_SECONDS, draw
from jit_context.insight.watch import Watch
from tests.history import append_log, log_file
from tests.project import JIT


@pytest.fixture
def shop(project):
    project.entry("vocabulary/billing", "keywords: billing")
    project.entry("vocabulary/deploys", "keywords: deploys")
    project.entry("tools/force", "tool: Bash\nmatch: git push --force\nmode: block")
    return project


def test_the_newest_session_is_shown_unless_another_is_named(shop):
    shop.prompt("billing", session_id="older-1")
    shop.prompt("deploys", session_id="newer-1")
    shop.bash("git push --force", session_id="older-1")
    newest, named = shop.jit("watch"), shop.jit("watch", "--session", "old")
    assert all(text in newest for text in ("○ billing", "● deploys", "○ force"))
    assert all(text in named for text in ("● billing", "○ deploys", "✗ force", "refused: 00-manual/force  Bash git"))
    shop.start("resume", session_id="older-1")
    assert shop.jit("watch") == named


def test_compaction_takes_back_what_was_given(shop):
    shop.prompt("billing")
    shop.prompt("deploys", agent_id="helper")
    shop.start("compact")
    assert all(text in shop.jit("watch") for text in ("○ billing", "● deploys"))


def test_jevs_latest_score_and_its_failures_are_shown(project, jev):
    project.entry("vocabulary/billing", "title: Billing\nkeywords: charge")
    project.entry("vocabulary/shipping", "title: Shipping\nkeywords: parcel")
    for score in (0.1, 0.25):
        jev.scores = {"Billing": score}
        project.prompt("who is in charge?")
    jev.faults = [lambda server: server.reply(403, "<html>")]
    project.prompt("a parcel")
    pane = project.jit("watch")
    assert "○ billing 0.25" in pane
    assert "Jev failed: firewall 403" in pane


@pytest.mark.parametrize(("layers", "height"), [(1, 24), (4, 24), (50, 24), (4, 10)])
def test_a_thousand_entries_fit_and_those_given_stay_in_sight(project, layers, height):
    for number in range(1000):
        project.entry(f"vocabulary/{number % layers:02}-auto/請求-{number}-{'long' * 9}", f"keywords: topic{number}")
    project.prompt("topic999 and topic500")
    lines = project.jit("watch", env={"COLUMNS": "80", "LINES": str(height)}).splitlines()
    assert len(lines) <= height
    assert max(map(cell_len, lines)) <= 80
    assert all(text in "\n".join(lines) for text in ("● 請求-999", "● 請求-500", "2 of 1,000", "not shown"))


def test_an_entry_flashes_as_it_arrives_and_then_stays_green(shop):
    shop.prompt("billing")
    watch = Watch(Tree(str(shop.root)))
    watch.poll()
    arrived = shop.log()[0]["time"]
    panes = [draw(watch, 80, 24, arrived + later) for later in (0, FLASH_SECONDS + 1)]
    styles = [[span.style for span in pane.spans if pane.plain[span.start : span.end] == "● billing"] for pane in panes]
    assert [own[-1] for own in styles] == ["bold reverse green", "green"]


def test_each_record_is_read_once_through_rotations_and_half_written_lines(shop):
    watch, path = Watch(Tree(str(shop.root))), log_file(shop)
    for cause in ("one", "two", "three"):
        append_log(shop, {"event": "prompt", "jev": {"error": cause}})
        whole = path.read_bytes()
        path.write_bytes(whole[:-9])
        watch.poll()
        path.write_bytes(whole)
        path.replace(f"{path}.1")
        watch.poll()
        watch.poll()
    assert ([note[2] for note in watch.session.notes], watch.log.broken) == (["one", "two", "three"], 0)


def test_odd_lines_are_counted_and_names_stay_text(shop):
    hit = {"entry": "tools/x/[red]a\x1b[2J.md", "outcome": "refused"}
    append_log(shop, "{cut", {"event": "tool", "programs": 7, "hits": [hit]})
    pane = shop.jit("watch")
    assert "refused: x/[red]a\\x1b[2J" in pane
    assert "Broken lines skipped in the log: 1" in pane


def test_in_a_terminal_it_follows_the_log_and_new_entries_until_interrupted(shop):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    # Tests that run in the background ignore Ctrl-C, and would pass that on.
    earlier_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen([JIT, "watch"], cwd=shop.root, stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    signal.signal(signal.SIGINT, earlier_handler)

    def wait_for(text):
        screen = b""
        while text.encode() not in screen:
            assert select.select([ours], [], [], 30)[0], screen
            screen += os.read(ours, 65536)

    try:
        wait_for("Start your agent in this project")
        shop.prompt("billing")
        wait_for("● billing")
        log_file(shop).replace(f"{log_file(shop)}.1")
        shop.entry("vocabulary/later", "keywords: later")
        shop.prompt("later")
        wait_for("● later")
        process.send_signal(signal.SIGINT)
        wait_for("\x1b[?1049l")  # the terminal has its own screen back
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_json_gives_each_entrys_state_and_lines_that_fit(project):
    project.entry("vocabulary/billing", "keywords: billing")
    project.entry("vocabulary/a-name-that-is-far-too-long-for-the-pane", "keywords: zebra")
    project.prompt("billing")
    watched = project.json("watch", "--session", project.session, "--width", 30, "--height", 8)
    assert sorted(entry["state"] for entry in watched["entries"]) == ["given", "waiting"]
    assert max(sum(len(span["text"]) for span in line) for line in watched["lines"]) <= 30
    green = [span["text"] for line in watched["lines"] for span in line if span["colour"] == "green"]
    assert green == ["● billing"]
