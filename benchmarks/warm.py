"""The speed and memory of `jit init --warm`, as ratios within one run. Start it with `benchmarks/run warm --semantic`.

This process plays the host, so one helper answers all the warm calls.
"""

import argparse
import json
import os
import platform
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import jit_context
from benchmarks import corpus
from benchmarks.processes import Job, bare_python, hook, interleave
from benchmarks.speed import JIT, awk_job, print_row
from jit_context.install.commands import LAUNCHER, PYTHON, warm_command
from jit_context.runtime import warm_folder

_MEMORY_SAMPLES = 10
_EVENTS_IN_A_SESSION = 500


def free_helper():
    """Its process id and the calls that it has answered, once it can take another."""
    deadline = time.monotonic() + 60
    with warm_folder.HelperFolder(os.getpid()) as folder:
        while folder.has(warm_folder.BUSY):
            assert time.monotonic() < deadline, "the helper stays busy"
            time.sleep(0.0005)
        return folder.status()


@dataclass
class WarmJob(Job):
    """Each run is checked to have been answered by the helper."""

    def run(self):
        helper, answered = free_helper()
        super().run()
        assert free_helper() == (helper, answered + 1)


def warm_hook(payloads, expected=None):
    return WarmJob(["/bin/sh", "-c", warm_command()], [json.dumps(one).encode() for one in payloads], expected)


def start_helper(root):
    subprocess.run([JIT, "init", "--warm", "--base", root], check=True, capture_output=True)
    for _ in range(2):
        Job(["/bin/sh", "-c", warm_command()]).run()


def jobs_for(root, size):
    events = corpus.named_events(root)
    jobs = {name: warm_hook([payload], expected) for name, (payload, expected) in events.items()}
    jobs["session start"].every = 1 + size // 20_000
    jobs["everyday mix, mean"] = warm_hook(corpus.everyday_events(root, size))
    payload, expected = events["keyword hit"]
    jobs["keyword hit, cold"] = hook([payload], expected)
    if shutil.which("mawk"):
        jobs["keyword hit, by mawk"] = awk_job("mawk", root, payload["prompt"])
    return jobs


def semantic_jobs(root, download_environment):
    """A prompt at 1,000 entries, after `jit semantic on`."""
    corpus.write_tree(root, 1000)
    subprocess.run([JIT, "semantic", "on", "--base", root], env=download_environment, check=True, capture_output=True)
    payloads = [corpus.named_events(root)["quiet prompt"][0] | {"prompt": prompt} for prompt in corpus.prompts()[::40]]
    return {"warm": warm_hook(payloads), "cold": hook(payloads)}


def measure_semantic(scratch, rounds, download_environment):
    jobs = semantic_jobs(scratch / "semantic", download_environment)
    bare = bare_python()
    interleave([bare, *jobs.values()], rounds)
    print()
    for name, job in jobs.items():
        print(f"A prompt with the semantic judge, {name}: {job.mean_of_inputs / bare.median:.2f}")


def measure_speed(scratch, sizes, rounds):
    by_size = {}
    for size in sizes:
        corpus.write_tree(root := scratch / str(size), size)
        jit_context.rebuild(root)
        by_size[size] = jobs_for(root, size)
    bare = bare_python()
    bare.inputs *= rounds * 3
    interleave([bare, *(job for jobs in by_size.values() for job in jobs.values())], rounds)

    print(f"Python {platform.python_version()}, {os.cpu_count()} cores. Bare start: {bare.median * 1000:.1f} ms.\n")
    print_row("Times the bare start", [f"{size:,}" for size in sizes])
    print_row("---", ["---"] * len(sizes))
    for case in by_size[sizes[0]]:
        print_row(case, [f"{jobs[case].mean_of_inputs / bare.median:.2f}" for jobs in by_size.values()])
    if shutil.which("mawk"):
        leads = [jobs["keyword hit, by mawk"].median / jobs["keyword hit"].median for jobs in by_size.values()]
        print_row("times faster than mawk", [f"{lead:.1f}" for lead in leads])


def measure_memory(scratch, events):
    """No two events are alike, so that whatever is kept for each word, path or session would show."""
    corpus.write_tree(root := scratch / "memory", 1000)
    jit_context.rebuild(root)
    usual = corpus.everyday_events(root, 1000) + [payload for payload, _ in corpus.named_events(root).values()]
    helper, answered = free_helper()
    samples = []
    with warm_folder.HelperFolder(os.getpid()) as folder:
        for number in range(1, events + 1):
            _call_without_a_shell(folder, json.dumps(_varied(usual[number % len(usual)], number)))
            if number % (events // _MEMORY_SAMPLES) == 0:
                samples.append((number, *_footprint(helper)))
    time.sleep(1)  # for it to count the last
    assert free_helper() == (helper, answered + events)
    numbers, megabytes, files = zip(*samples, strict=True)
    print()
    print_row("After events", [f"{number:,}" for number in numbers])
    print_row("---", ["---"] * len(samples))
    print_row("Resident memory, MB", [f"{size:.1f}" for size in megabytes])
    print_row("Open files", [str(count) for count in files])
    slope = statistics.linear_regression(numbers, megabytes).slope * 2**20
    print(f"\nLast sample against the first: {megabytes[-1] / megabytes[0]:.2f}. Slope: {slope:.1f} bytes an event.")


def _call_without_a_shell(folder, payload):
    """What `call.sh` sends. The helper does the same work, and the run takes half as long."""
    with open(f"{folder.path}/request", "wb") as request, open(f"{folder.path}/signal", "rb", buffering=0) as signal:

        def send(*fields):
            request.write("".join(f"{field}\0" for field in fields).encode())
            request.flush()

        signal.readline()
        send(os.getpid(), PYTHON, LAUNCHER, "", os.getcwd(), "exports", payload)
        if (line := signal.readline()) == b"environment\n":
            send(*(f"{name}={value}" for name, value in os.environ.items()), "")
            line = signal.readline()
        assert line in (b"silent\n", b"reply\n"), line
        send("")


def _varied(payload, number):
    word = corpus.name_of(number)
    varied = payload | {"session_id": f"memory-{number // _EVENTS_IN_A_SESSION}"}
    if "prompt" in payload:
        varied["prompt"] += f" {word}"
    elif "command" in payload.get("tool_input", {}):
        varied["tool_input"] = {"command": f"{word} src/{word}.py; {payload['tool_input']['command']}"}
    return varied


def _footprint(process):
    """Resident megabytes and open files, on Linux."""
    time.sleep(0.2)  # it frees an event's garbage after it has let the next call in
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20, len(os.listdir(f"/proc/{process}/fd"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 1000, 10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--events", type=int, default=100_000, help="for the memory; 0 leaves that out")
    parser.add_argument("--semantic", action="store_true", help="also with that judge, whose model it downloads")
    options = parser.parse_args()
    # A download needs the machine's proxy and certificates, and its cache of models.
    outer = {"HF_HOME": str(Path.home() / ".cache/huggingface")}
    outer |= {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for variable in [key for key in os.environ if key not in ("PATH", "LANG")]:
            del os.environ[variable]
        os.environ["HOME"] = name
        (project := scratch / "project").mkdir()
        try:
            start_helper(project)
            if options.sizes:
                measure_speed(scratch, options.sizes, options.rounds)
            if options.events:
                measure_memory(scratch, options.events)
            if options.semantic:
                measure_semantic(scratch, options.rounds, outer | {"HOME": name})
        finally:
            warm_folder.stop_all()


if __name__ == "__main__":
    main()
