"""What commands cost with the safety layers on, and how that grows with a line's size.

Run it as `python -m benchmarks.shell`. The commands are given to the hook, and never run.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import corpus
from benchmarks.processes import bare_python, hook, interleave

JIT = str(Path(sys.executable).with_name("jit"))
LAYERS = ("git-safety", "destructive", "secrets")
ENDING = "\ngit push --force"  # its refusal shows that the whole line was read


def numbered(template, count, separator="\n"):
    return separator.join(template.format(number) for number in range(count))


GROWING = {
    "`git mv` lines": lambda count: numbered("git mv src/a{0}.py src/b{0}.py", count),
    "Files given to `rm`": lambda count: "rm -f " + numbered("src/a{}.py", count, " "),
    "Files given to `cat`": lambda count: "cat " + numbered("src/a{}.py", count, " "),
    "Values of a loop": lambda count: f"for f in {numbered('a{}.py', count, ' ')}; do sed -i s/a/b/ $f; done",
    "Files that a star stands for": lambda count: f"sed -i s/a/b/ many/{count}/*.py",
    "Lines of a Python heredoc": lambda count: f"python3 <<'E'\n{numbered('open({!r})', count)}\nE",
    "Lines for an unknown program": lambda count: f"./tool <<'E'\n{numbered('git status {}', count)}\nE",
    "Arguments of an unknown program": lambda count: "./tool " + numbered("git a{}", count, " "),
    "SQL statements": lambda count: f"psql <<'E'\n{numbered('DELETE FROM a WHERE id = {};', count)}\nE",
    "Lines added to one file": lambda count: numbered("echo $NAME {} >> notes.txt", count),
}


def call(root, command):
    payload = {"session_id": "benchmark", "cwd": str(root), "hook_event_name": "PreToolUse"}
    return payload | {"tool_name": "Bash", "tool_input": {"command": command}}


def processor_seconds(job, rounds):
    """The least of several runs. Unlike the clock, it hardly depends on what else the machine does."""
    seconds = []
    for _ in range(rounds):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        job.run()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(seconds)


def print_growth(root, size):
    for count in (size, 10 * size):
        (root / f"many/{count}").mkdir(parents=True)
        for number in range(count):
            (root / f"many/{count}/{number}.py").touch()
    print(f"| Input | {size:,}, in ms | {10 * size:,}, in ms | Ratio |\n|---|---|---|---|")
    for name, make in GROWING.items():
        jobs = [hook([call(root, make(count) + ENDING)], "force-push") for count in (size, 10 * size)]
        small, large = (processor_seconds(job, rounds=3) for job in jobs)
        print(f"| {name} | {small * 1000:.0f} | {large * 1000:.0f} | {large / small:.1f} |")


def print_costs(root, rounds):
    commands = json.loads((corpus.HERE.parent / "tests/cases/everyday.json").read_text("utf-8"))
    events = corpus.named_events(root)
    jobs = {
        "The everyday mix": hook(corpus.everyday_events(root, 1000)),
        "The 200 everyday commands": hook([call(root, command) for command in commands]),
        "A quiet command": hook([events["quiet Bash call"][0]], ""),
        "A refusal": hook([events["refusal"][0]], "force-push"),
    }
    bare = bare_python()
    bare.inputs *= rounds * 3
    interleave([bare, *jobs.values()], rounds)
    print("| With the three layers on | Times the bare start |\n|---|---|")
    for name, job in jobs.items():
        print(f"| {name} | {job.mean_of_inputs / bare.median:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=60, help="0 leaves out the costs of ordinary calls")
    parser.add_argument("--size", type=int, default=800, help="the smaller of the two sizes; 0 leaves out growth")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for variable in [key for key in os.environ if key not in ("PATH", "LANG")]:
            del os.environ[variable]
        os.environ["HOME"] = name
        root = Path(name, "shop")
        corpus.write_tree(root, 1000)
        subprocess.run([JIT, "layers", "add", *LAYERS, "--base", root], check=True, capture_output=True)
        if options.rounds:
            print_costs(root, options.rounds)
        if options.size:
            print()
            print_growth(root, options.size)


if __name__ == "__main__":
    main()
