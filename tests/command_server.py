"""Run `jit` in a fork of a process that has imported it already. Importing takes most of a short command's time.

The manual's examples start the installed command itself, as does any test that gives it an `env`.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path

_of_thread = threading.local()


def run(command, cwd, stdin):
    """As `subprocess.run`, with text captured."""
    if not hasattr(_of_thread, "server"):
        pipe = subprocess.PIPE
        _of_thread.server = subprocess.Popen([sys.executable, "-P", __file__], stdin=pipe, stdout=pipe, text=True)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "0").write_text(stdin, "utf-8", newline="")
        job = {"command": command, "cwd": str(cwd), "env": dict(os.environ), "streams": folder}
        print(json.dumps(job), file=_of_thread.server.stdin, flush=True)
        status = int(_of_thread.server.stdout.readline())
        stdout, stderr = (Path(folder, name).read_text("utf-8") for name in "12")
    return subprocess.CompletedProcess(command, status, stdout, stderr)


def become_command(job):
    from jit_context.__main__ import main

    for number in range(3):
        os.dup2(os.open(f"{job['streams']}/{number}", os.O_RDWR | os.O_CREAT), number)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    os.chdir(job["cwd"])
    os.environ.clear()
    os.environ.update(job["env"])
    time.tzset()
    sys.argv = job["command"]
    status = 0
    try:
        main()
    except SystemExit as exit:
        status = exit.code or 0
    except BaseException:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def serve():
    import typer

    from jit_context.cli.app import make_app

    typer.main.get_command(make_app())
    for line in sys.stdin:
        child = os.fork()
        if not child:
            become_command(json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    serve()
