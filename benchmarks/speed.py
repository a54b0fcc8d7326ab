"""The hook's speed and the helper's memory on recorded sessions, as ratios within one run. Linux only.

Start it as `benchmarks/run speed SESSIONS`. `sessions.py` describes the records. This process plays the host: it starts
each command with `sh`, gives it the payload, and waits for it to end. Each event is put to every contestant, in a new
order each time, so that a slow spell of the machine falls on all alike.
"""

import argparse
import json
import os
import platform
import random
import re
import shlex
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks import corpus, sessions
from jit_context.install.commands import direct_command
from jit_context.runtime import warm_folder

JIT = str(Path(sys.executable).with_name("jit"))
SAFETY_NET = corpus.HERE.parent / ".hosts/node_modules/.bin/cc-safety-net"
LAYERS = ("git-safety", "destructive", "secrets")
BARE, MAWK = "Python's bare start", "A mawk scan of the keywords"
PIPE, SOCKET, SENT = "The default hook, stdin a pipe", "… stdin a socket", "… where the shell must send the payload"
THREE, FRESH, RIVAL = "Three calls at once", "A fresh process", "cc-safety-net, on Bash calls"
_MOST_CHARACTERS_FOR_MAWK = 100_000  # which it takes from its environment
_MOST_ENTRIES_TO_REBUILD = 1000
_SLOW_CONTESTANTS_TURN = 5  # the bare start runs on one event in so many


class Call:
    """One process, which has been started and given its payload."""

    def __init__(self, words, payload=b"", stdin=PIPE, env=None):
        """Codex gives a hook a pipe, and Node a socket. A file is what the helper can never look into."""
        if stdin == SENT:
            theirs, ours = os.memfd_create("payload"), None
            os.pwrite(theirs, payload, 0)
        elif stdin == SOCKET:
            theirs, ours = (end.detach() for end in socket.socketpair())
        else:
            theirs, ours = os.pipe()
        self._process = subprocess.Popen(words, stdin=theirs, stdout=subprocess.PIPE, env=env)
        os.close(theirs)
        if ours is not None:
            with open(ours, "wb") as file:
                file.write(payload)

    def reply(self):
        with self._process:
            text = self._process.stdout.read().decode()
        assert self._process.returncode == 0 and "no rule was checked" not in text, text
        return text


class Contest:
    def __init__(self, root, entries, records, count):
        root.mkdir()
        os.chdir(root)
        self.events = sessions.sample(records, root, count)
        corpus.write_tree(root, entries - sessions.furnish(root, self.events))
        for words in (["layers", "add", *LAYERS], ["init", "--host", "claude"]):
            subprocess.run([JIT, *words], check=True, capture_output=True)
        hooks = json.loads((root / ".claude/settings.local.json").read_text())["hooks"]
        self._hook = ["/bin/sh", "-c", hooks["PreToolUse"][0]["hooks"][0]["command"]]
        self._mawk = ["/bin/sh", "-c", f"exec mawk -f {shlex.quote(str(corpus.HERE / 'scan.awk'))} keywords.tsv"]
        _write_keywords(root)
        self._started = set()
        self._asked = 0
        self.seconds = defaultdict(lambda: defaultdict(list))  # by contestant, and by kind of event
        self.replies = 0

    def run(self):
        chance = random.Random(1)
        self._start_session("first")
        helper, answered_before = _free_helper()
        self._asked = 0
        for number, event in enumerate(self.events):
            contestants = [MAWK, PIPE, SOCKET, SENT, FRESH]
            if event.kind == sessions.CALL:
                contestants.append(THREE)
            if number % _SLOW_CONTESTANTS_TURN == 0:
                contestants.append(BARE)
                if SAFETY_NET.exists() and event.kind == sessions.CALL and event.payload["tool_name"] == "Bash":
                    contestants.append(RIVAL)
            chance.shuffle(contestants)
            replies = {contestant: self._time(contestant, event) for contestant in contestants}
            self.replies += bool(replies[FRESH])
            if len({_decision(replies[contestant]) for contestant in (PIPE, SOCKET, SENT, FRESH)}) > 1:
                raise AssertionError(f"The replies differ: {replies}")
        assert _free_helper()[0] == helper, "the helper ended"
        self.warm_share = (_free_helper()[1] - answered_before) / self._asked
        self.megabytes = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{helper}/status").read_text())[1]) / 1024
        warm_folder.stop_all()

    def _start_session(self, name):
        payload = {"hook_event_name": "SessionStart", "source": "startup", "session_id": name, "cwd": os.getcwd()}
        Call(self._hook, json.dumps(payload).encode()).reply()
        self._started.add(name)
        self._asked += 1

    def _time(self, contestant, event):
        """Each contestant has sessions of its own, so each is given what is due once."""
        name = f"{event.payload['session_id']}-{re.sub('[^a-z]', '', contestant)}"
        if contestant not in (BARE, MAWK, RIVAL) and name not in self._started:
            self._start_session(name)
        payload = event.payload | {"session_id": name}
        payloads = [json.dumps(payload).encode()]
        if contestant == THREE:
            payloads += [json.dumps(payload | {"tool_use_id": f"{payload['tool_use_id']}-{n}"}).encode() for n in "ab"]
        words, options = self._how_to_start(contestant, event)
        _free_helper()
        started = time.perf_counter()
        replies = [call.reply() for call in [Call(words, one, **options) for one in payloads]]
        self.seconds[contestant][event.kind].append(time.perf_counter() - started)
        self._asked += len(payloads) if words is self._hook else 0
        return replies[0]

    def _how_to_start(self, contestant, event):
        if contestant == BARE:
            return [sys.executable, "-I", "-S", "-c", "pass"], {"stdin": SENT}
        if contestant == MAWK:
            text = event.text[:_MOST_CHARACTERS_FOR_MAWK].encode("ascii", "replace").decode().replace("\0", "")
            return self._mawk, {"stdin": SENT, "env": {"PATH": os.environ["PATH"], "LC_ALL": "C", "PROMPT": text}}
        if contestant == RIVAL:
            return [str(SAFETY_NET), "hook", "--claude-code"], {}
        if contestant == FRESH:
            return ["/bin/sh", "-c", direct_command()], {}
        return self._hook, {"stdin": SOCKET if contestant == THREE else contestant}

    def times(self, contestant, kind=None):
        return [time for name, times in self.seconds[contestant].items() if kind in (None, name) for time in times]

    def ratio(self, contestant, to, kind=None):
        yardstick = self.times(to, None if to == BARE else kind)
        return statistics.median(self.times(contestant, kind)) / statistics.median(yardstick)


def _write_keywords(root):
    with open(root / "keywords.tsv", "w") as table:
        for entry in sorted(root.glob(".claude/jit-context/vocabulary/*/*.md")):
            for line in re.findall(r"^keywords: (.*)", entry.read_text(), re.MULTILINE):
                table.writelines(f"{keyword}\t{entry.relative_to(root)}\n" for keyword in line.split(", "))


def _decision(reply):
    specific = json.loads(reply or "{}").get("hookSpecificOutput", {})
    return specific.get("permissionDecision"), specific.get("additionalContext")


def _free_helper():
    """Its process id and the calls that it has answered, once it is at rest."""
    deadline = time.monotonic() + 600
    with warm_folder.HelperFolder(warm_folder.folder_of(os.getpid())) as folder:
        while not (status := folder.status()) or "\tS" not in _state_of(status[0]):
            assert time.monotonic() < deadline and not folder.failure(), folder.failure()
            time.sleep(0.0005)
        return folder.status()


def _state_of(process):
    return re.search(r"State:(.*)", Path(f"/proc/{process}/status").read_text())[1]


def _time_rebuild():
    started = time.perf_counter()
    subprocess.run([JIT, "rebuild"], check=True, capture_output=True)
    return time.perf_counter() - started


def _rows(contest):
    bare = statistics.median(contest.times(BARE))
    rows = {f"{name}, times mawk": f"{contest.ratio(name, MAWK):.2f}" for name in (PIPE, SOCKET, SENT)}
    for kind in (sessions.PROMPT, sessions.CALL, sessions.RESULT):
        rows[f"… a socket, {kind} alone, times mawk"] = f"{contest.ratio(SOCKET, MAWK, kind):.2f}"
    for name in filter(contest.times, (MAWK, THREE, FRESH, RIVAL)):
        rows[f"{name}, times the bare start"] = f"{contest.ratio(name, BARE):.2f}"
    rows["… a fresh process, calls alone"] = f"{contest.ratio(FRESH, BARE, sessions.CALL):.2f}"
    slow = statistics.quantiles(contest.times(SOCKET), n=20)[-1]
    return rows | {
        "The default hook's 95th percentile, times the bare start": f"{slow / bare:.2f}",
        "The helper's peak memory, MB": f"{contest.megabytes:.1f}",
        "Calls that the helper answered": f"{contest.warm_share:.1%}",
        "Events with a reply": f"{contest.replies} of {len(contest.events)}",
        "The bare start, ms": f"{bare * 1000:.1f}",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path, help="a record of sessions, or a folder of them")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000], help="numbers of entries")
    parser.add_argument("--events", type=int, default=400, help="how many recorded events to play")
    options = parser.parse_args()
    records = options.sessions.resolve()
    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        for variable in [name for name in os.environ if name not in ("PATH", "LANG")]:
            del os.environ[variable]
        os.environ["HOME"] = scratch
        try:
            for size in options.sizes:
                contest = Contest(Path(scratch, str(size)), size, records, options.events)
                contest.run()
                columns[f"{size:,}"] = _rows(contest)
                if size <= _MOST_ENTRIES_TO_REBUILD:
                    seconds = statistics.median(_time_rebuild() for _ in range(3))
                    ratio = seconds / statistics.median(contest.times(BARE))
                    columns[f"{size:,}"]["`jit rebuild`, times the bare start"] = f"{ratio:.0f}"
        finally:
            warm_folder.stop_all()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores. Each time is a median.\n")
    print(f"| Entries | {' | '.join(columns)} |\n{'|---' * (1 + len(columns))}|")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(rows.get(name, '') for rows in columns.values())} |")


if __name__ == "__main__":
    main()
