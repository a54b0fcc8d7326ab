"""Measure whether adopted instructions arrive in time, and what they cost.

Each repository is rebuilt from its record (see `records.py`), and adopted with the real `jit adopt`. Its commits, and
any real sessions, are then played through the engine, and what the agent had is counted here, without jit's own report.

"In time" is the share of due lines, without headings, that the agent had before the step took effect. "Context" is the
size of all that it had by the end, against the original files, for the median piece of work. "Held" is the mean number
of calls that were held for a piece of work.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean, median

from benchmarks.adoption import work
from benchmarks.adoption.due import play
from benchmarks.adoption.records import rebuild_repository
from jit_context.insight.snapshot import Snapshot

JIT = str(Path(sys.executable).with_name("jit"))
PLAN = "jit-adopt.yaml"


def jit(root, *arguments):
    done = subprocess.run([JIT, *map(str, arguments)], cwd=root, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.exit(f"{root.name}: {done.stderr.decode()}")


def adopt(record, root, plan):
    if not root.exists():
        root.mkdir(parents=True)
        rebuild_repository(record, root)
    elif any(root.glob(".claude/jit-context/*/45-adopted")):
        jit(root, "adopt", "--undo")
    if plan is None:
        jit(root, "adopt")
    jit(root, "adopt", "--plan", plan or PLAN)


def measure(path, options, scratch):
    record = json.loads(path.read_text("utf-8"))
    root = ((options.keep or scratch) / path.stem).resolve()
    adopt(record, root, options.plans and (options.plans / path.stem / PLAN).resolve())
    pieces = [work.of_commit(commit, root) for commit in record["commits"]]
    if options.sessions and (options.sessions / path.name).exists():
        pieces += work.of_sessions(json.loads((options.sessions / path.name).read_text("utf-8")), root)
    tree = Snapshot(root.as_posix()) if (root / ".claude/jit-context").exists() else None
    scores = [play(record, root, tree, payloads) for payloads in pieces if payloads]
    due, late = sum(score.due for score in scores), sum((score.late for score in scores), Counter())
    in_time = 1 - late.total() / due if due else None
    row = (in_time, median(score.context for score in scores), mean(score.held for score in scores))
    print_row(path.stem, *row, f"{len(scores)} pieces of work, {due:,} lines due")
    for (file, number), count in sorted(late.items()) if options.late else []:
        print(
            f"    late {count:2} times: {file}:{number}: {record['instructions'][file].splitlines()[number - 1][:90]}"
        )
    return row


def print_row(name, in_time, context, held, remark=""):
    share = "-" if in_time is None else f"{in_time:.1%}"
    print(f"{name:20} in time {share:>6}   context {context:4.0%}   held {held:.2f}   {remark}", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.adoption", description=__doc__)
    parser.add_argument("records", nargs="+", type=Path, metavar="NAME.json")
    parser.add_argument("--plans", type=Path, help=f"a folder with NAME/{PLAN}; without it, every section stays")
    parser.add_argument("--sessions", type=Path, help="a folder with NAME.json, for the projects that have sessions")
    parser.add_argument("--keep", type=Path, help="build the repositories here, or use those that are here")
    parser.add_argument("--late", action="store_true", help="list the lines that came late")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [name for name in os.environ if name.startswith(("XDG_", "JEV_", "GIT_"))]:
            del os.environ[name]
        os.environ["HOME"] = scratch
        rows = [measure(path, options, Path(scratch)) for path in options.records]
    if labelled := [row for row in rows if row[0] is not None]:
        print_row("Mean, with labels", *map(mean, zip(*labelled, strict=True)))
    if len(labelled) < len(rows):
        print_row("Mean of all", None, mean(row[1] for row in rows), mean(row[2] for row in rows))


if __name__ == "__main__":
    main()
