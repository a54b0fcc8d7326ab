"""A real host gets loopback only, an empty environment, a scratch home and a dummy key."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.project import JIT, REPOSITORY
from tests.real_hosts.inside import MODEL_PORT

BIN = REPOSITORY / ".hosts/node_modules/.bin"
CODEX_CONFIG = """model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:{port}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
[projects.{project}]
trust_level = "trusted"
"""


class Run:
    def __init__(self, status, output, seen):
        self.status, self.output, self.seen = status, output, seen

    def last(self, lane=""):
        """The whole conversation, as the model last saw it."""
        return [request["text"] for request in self.seen if request["lane"] == lane][-1]


class Hosts:
    def __init__(self, project, home):
        self.project, self.home = project, home
        (home / "tmp").mkdir()
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text(
            CODEX_CONFIG.format(port=MODEL_PORT, project=json.dumps(str(project.root)))
        )
        self.env = {
            "PATH": os.pathsep.join(
                map(str, [BIN, Path(JIT).parent, Path(shutil.which("node")).parent, "/usr/bin", "/bin"])
            ),
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            **dict.fromkeys(["TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"], str(home / "tmp")),
            **dict.fromkeys(["ANTHROPIC_API_KEY", "MOCK_KEY"], "dummy"),
            **dict.fromkeys(["DISABLE_AUTOUPDATER", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"], "1"),
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{MODEL_PORT}",
            "CLAUDE_CONFIG_DIR": str(home / ".claude"),
            "CODEX_HOME": str(home / ".codex"),
        }

    def run(self, command, steps=(), cwd=None, scores=None, status=0):
        lanes = steps if isinstance(steps, dict) else {"": list(steps)}
        job = {"command": command, "lanes": lanes, "cwd": cwd or self.project.root, "env": self.env, "scores": scores}
        private = ["unshare", "-npf", "--kill-child", "--mount-proc", *["-r"] * bool(os.geteuid())]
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

    def claude(self, prompt, steps=(), *options, mode="acceptEdits", **more):
        allowed = ["--allowedTools", "Bash"] * (mode != "auto")
        return self.run(["claude", "-p", prompt, "--permission-mode", mode, *allowed, *options], steps, **more)

    def codex(self, prompt, steps=(), trust=True, **more):
        options = ["--dangerously-bypass-hook-trust"] * trust + ["--sandbox", "danger-full-access"]
        return self.run(["codex", "exec", *options, prompt], steps, **more)


@pytest.fixture
def hosts(project, home):
    project.entry("vocabulary/billing", "keywords: billing", "ROUND-ONCE")
    project.entry("paths/source", "globs: src/**", "SOURCE-NOTE")
    project.entry("tools/no-marker", "tool: Bash\nmatch: touch refused\nmode: block", "NO-MARKERS")
    project.write("src/app.py", 'print("hi")\n')
    project.git("init", "-q")
    return Hosts(project, home)


@pytest.fixture
def plugin(tmp_path):
    """The repository as a clone has it, without the environments that tests leave in it."""
    folder = tmp_path / "plugin"
    for part in (".claude-plugin", "hooks", "skills", "scripts"):
        shutil.copytree(REPOSITORY / part, folder / part)
    return folder
