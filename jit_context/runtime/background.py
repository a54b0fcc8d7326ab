"""Start work that the host must not wait for, in a process of its own. `hook/jobs.py` does it."""

import sys

from jit_context import system
from jit_context.hints import Any


def start(job: dict[str, Any], keep_open: int | None = None, wait: bool = False) -> None:
    """`keep_open` is a descriptor for that process to inherit."""
    import subprocess  # which takes longer to import than most calls take to answer

    child = subprocess.Popen(
        [sys.executable, "-I", "-S", system.LAUNCHER, "--helper" if "serve" in job else "--job"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[] if keep_open is None else [keep_open],
        start_new_session=True,
    )
    assert child.stdin
    with child.stdin:
        child.stdin.write(system.to_json(job).encode())
    if wait:
        child.wait()
