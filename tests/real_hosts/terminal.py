"""Runs inside the private network: start a program under tmux, type into it, and print its screen at each step.

    terminal.py STEPS COMMAND...

STEPS is JSON: a list of [text to wait for, text to type then]. The screens are printed as JSON, with their colours.
"""

import json
import subprocess
import sys
import time

COLUMNS, LINES = 130, 30
MOST_SECONDS = 40


def tmux(*arguments):
    return subprocess.run(["tmux", "-u", "-L", "test", *arguments], capture_output=True, text=True, check=True).stdout


def wait_for(text):
    deadline = time.monotonic() + MOST_SECONDS
    while text not in tmux("capture-pane", "-p"):
        if time.monotonic() > deadline:
            sys.exit(f"The screen never showed {text!r}:\n{tmux('capture-pane', '-p')}")
        time.sleep(0.2)
    return tmux("capture-pane", "-p", "-e")


def main(steps, *command):
    tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(LINES), *command)
    screens = []
    for shown, typed in json.loads(steps):
        screens.append(wait_for(shown))
        if typed:
            tmux("send-keys", "-l", typed)
            wait_for(typed)
            tmux("send-keys", "Enter")
    tmux("kill-server")
    print(json.dumps(screens))


if __name__ == "__main__":
    main(*sys.argv[1:])
