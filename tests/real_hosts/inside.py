"""Runs inside the private network: raise loopback, serve the model and perhaps Jev, run one command, and report."""

import json
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

from tests.fake_jev import FakeJev
from tests.real_hosts.model import Model

MODEL_PORT, JEV_PORT = 8765, 8766  # always free, because the network is private


def main():
    job = json.load(sys.stdin)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    model = Model(MODEL_PORT, job["lanes"])
    threading.Thread(target=model.serve_forever, daemon=True).start()
    with ExitStack() as stack:
        if job["scores"] is not None:
            stack.enter_context(FakeJev(JEV_PORT)).scores = job["scores"]
            stack.callback(time.sleep, 2.5)  # for questions asked in the background
        done = subprocess.run(
            job["command"],
            cwd=job["cwd"],
            env=job["env"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=400,
        )
    json.dump({"status": done.returncode, "output": done.stdout + done.stderr, "seen": model.seen}, sys.stdout)


if __name__ == "__main__":
    main()
