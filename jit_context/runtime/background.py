"""Start work that the host must not wait for. `hook/jobs.py` does it."""

import subprocess
import sys
from typing import Any

from jit_context import system


def start(job: dict[str, Any]) -> None:
    launcher = system.absolute("../../hook/launch.py", __file__)
    child = subprocess.Popen(
        [sys.executable, "-I", "-S", launcher, "--job"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert child.stdin
    with child.stdin:
        child.stdin.write(system.to_json(job).encode())
