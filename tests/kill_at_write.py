"""Run a `jit` command again and again from the same files, and kill it at its first write, its second, and so on.

Usage: kill_at_write.py OUTPUT ARGUMENT..., in the project. It copies the project to OUTPUT/whole after a run that was
left alone. For each kill, it copies it to OUTPUT/N-killed, and after running the command once more, to OUTPUT/N-again.
"""

import io
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

from jit_context.cli import app

DERIVED = (".discovery", "00-index.tsv", ".git/")


def die_at_write(number, root):
    """A file that is opened to be overwritten is emptied first, as a kill between `open` and `write` leaves it."""
    writes = itertools.count(1)

    def watch(event, arguments):
        opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if not (opens_to_write or event in ("os.rename", "os.remove")) or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[event == "os.rename"]))
        # A kill among the drafts leaves what a kill at the first rename does.
        is_draft = opens_to_write and path.endswith(".jit-draft")
        is_absent = event == "os.remove" and not os.path.lexists(path)
        if not path.startswith(root) or is_draft or is_absent or any(part in path for part in DERIVED):
            return
        if next(writes) == number:
            if opens_to_write and arguments[2] & os.O_TRUNC:
                Path(path).write_bytes(b"")
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def is_killed(arguments, at_write=0):
    child = os.fork()
    if not child:
        sys.stdin = io.TextIOWrapper(io.BytesIO(b"The body of a new entry."))
        die_at_write(at_write, os.getcwd())
        try:
            app.run(arguments)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def main(output, arguments):
    root = Path.cwd()
    shutil.copytree(root, output / "start")
    app.make_app(arguments[0])
    for number in itertools.count(1):
        if not is_killed(arguments, number):
            shutil.copytree(root, output / "whole")
            return
        shutil.copytree(root, output / f"{number}-killed")
        is_killed(arguments)
        shutil.copytree(root, output / f"{number}-again")
        shutil.rmtree(root)
        shutil.copytree(output / "start", root)
        os.chdir(root)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
