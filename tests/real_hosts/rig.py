"""Run a real host with loopback only, an empty environment, a scratch home and a dummy key."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.project import JIT, REPOSITORY
from tests.real_hosts.inside import MODEL_PORT

BIN = REPOSITORY / ".hosts/node_modules/.bin"
MODEL_URL = f"http://127.0.0.1:{MODEL_PORT}"


class Run:
    def __init__(self, status, output, seen):
        self.status, self.output, self.seen = status, output, seen

    def last(self, lane=""):
        """The whole conversation, as the model last saw it."""
        return [request["text"] for request in self.seen if request["lane"] == lane][-1]

    def counts(self, *marks, lane=""):
        return [self.last(lane).count(mark) for mark in marks]


class Host:
    """A subclass says how its host is set up and started, and how a model calls its tools."""

    name = ""

    def __init__(self, project, home):
        self.project, self.home = project, home
        (home / "tmp").mkdir(exist_ok=True)
        folders = [BIN, Path(JIT).parent, Path(shutil.which("node")).parent, "/usr/bin", "/bin"]
        self.env = {
            "PATH": os.pathsep.join(map(str, folders)),
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TMPDIR": str(home / "tmp"),
            "XDG_RUNTIME_DIR": str(home / "tmp"),
        }
        self.set_up()

    def set_up(self):
        raise NotImplementedError

    def command(self, prompt, options):
        raise NotImplementedError

    def init(self, *options):
        return self.project.jit("init", "--host", self.name, *options)

    def ask(self, prompt, steps=(), *options, **more):
        """One prompt. `steps` are the model's replies, or a dictionary of lanes of them: see `model.py`."""
        return self.run(self.command(prompt, list(options)), steps, **more)

    def run(self, command, steps=(), cwd=None, scores=None, status=0):
        lanes = steps if isinstance(steps, dict) else {"": list(steps)}
        job = {"command": command, "lanes": lanes, "cwd": cwd or self.project.root, "env": self.env, "scores": scores}
        private = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
        if os.geteuid() != 0:
            private.append("--map-root-user")
        done = subprocess.run(
            [*private, sys.executable, "-m", "tests.real_hosts.inside"],
            input=json.dumps(job, default=str),
            env={"PATH": "/usr/bin:/bin:/usr/sbin:/sbin"},
            cwd=REPOSITORY,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        run = Run(**json.loads(done.stdout))
        assert run.status == status, run.output
        return run

    def merge_json(self, path, settings):
        """Add top-level keys to a file in the scratch home."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        before = json.loads(file.read_text()) if file.exists() else {}
        file.write_text(json.dumps(before | settings, default=str))
