"""A project whose hooks are warm. The test's own process is the host."""

import json
import os
import time
from pathlib import Path

from jit_context.install import commands
from jit_context.runtime import warm_folder
from tests.project import Project


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.002)
    return result


def status(host=None):
    """The process id of a host's helper and the number of calls that it has answered, or None."""
    try:
        with warm_folder.HelperFolder(warm_folder.folder_of(host or os.getpid())) as folder:
            return folder.status()
    except FileNotFoundError:
        return None


def hosts():
    """Those that have a helper's folder."""
    return [warm_folder.host_of(folder) for folder in warm_folder.folders()]


class WarmProject(Project):
    jit_warm = ""
    command = commands.warm_command()

    def init(self, *options):
        """Later calls use the command that this registers."""
        self.jit("init", *options)
        file = self.root / (".codex/hooks.json" if "codex" in options else ".claude/settings.local.json")
        self.command = json.loads(file.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]

    def send(self, data, command=None, env=None):
        return super().send(data, command or self.command, env)

    @property
    def folder(self):
        return Path(warm_folder.folder_of(os.getpid()))

    def warm_up(self):
        """Returns the helper's process id."""
        self.start(session_id="")
        return self.when_free()[0]

    def when_free(self):
        wait_until(lambda: status() and not any(self.folder.glob("*.busy")))
        return status()

    def warmly(self, make_call):
        """The reply to a call, which the helper must be the one to give."""
        helper, answered = self.when_free()
        reply = make_call()
        assert self.when_free() == (helper, answered + 1)
        return reply
