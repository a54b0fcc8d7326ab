"""Work that the host must not wait for: a long build, or a question in shadow."""

import subprocess
import sys
from typing import Any

from jit_context import system
from jit_context.index.tree import Tree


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


def work(job: dict[str, Any]) -> None:
    tree = Tree(job["root"])
    if "rebuild" in job:
        tree.check_every_file()
        tree.table(job["rebuild"])
    else:
        from jit_context.judge.jev.shadow import observe

        observe(tree, job)
