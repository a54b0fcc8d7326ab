"""Run a hook's command as its host would, on a scratch project whose one rule must refuse."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jit_context.hosts.setup import Setup

MOST_SECONDS = 30
_TEST_COMMAND = "doctor-probe"
_TEST_RULE = f"---\ntool: Bash\nmatch: {_TEST_COMMAND}\nmode: block\n---\nThe hook works.\n"


@dataclass
class Probe:
    setup: Setup
    command: str
    folder: str
    printed: str = ""  # by the last run

    def is_refused(self, variables: Mapping[str, str]) -> bool:
        """Send the test call, with these variables laid over the environment. Raises OSError and TimeoutExpired."""
        payload, of_host = self.setup.test_call(self.folder, _TEST_COMMAND)
        done = subprocess.run(
            self.setup.words_to_run(self.command),
            input=json.dumps(payload),
            cwd=self.folder,
            env={**os.environ, **of_host, "NO_COLOR": "1", **variables},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=MOST_SECONDS,
        )
        self.printed = done.stdout + done.stderr
        return '"deny"' in done.stdout


@contextmanager
def probe_for(setup: Setup, command: str) -> Iterator[Probe]:
    with tempfile.TemporaryDirectory() as folder:
        rule = Path(folder, ".claude/jit-context/tools/00-manual/probe.md")
        rule.parent.mkdir(parents=True)
        rule.write_text(_TEST_RULE)
        yield Probe(setup, command, folder)
