"""Start whole processes as a host does, and time them side by side."""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field

from jit_context.install.commands import direct_command


@dataclass
class Job:
    """Each run takes the next of `inputs`. Its output must hold `expected`, or be empty if that is ""."""

    command: list[str]
    inputs: list[bytes] = field(default_factory=lambda: [b""])
    expected: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    every: int = 1  # a slow job sits out some rounds
    seconds: list[float] = field(default_factory=list)

    def run(self):
        given = self.inputs[len(self.seconds) % len(self.inputs)]
        environment = os.environ | self.env
        started = time.perf_counter()
        done = subprocess.run(self.command, input=given, capture_output=True, env=environment, check=True)
        self.seconds.append(time.perf_counter() - started)
        output = done.stdout.decode()
        assert "no rule was checked" not in output and "being indexed" not in output, output
        assert self.expected is None or (self.expected in output if self.expected else not output), (
            given[:200],
            output,
        )

    def warm(self):
        for _ in self.inputs:
            self.run()
        self.seconds.clear()

    @property
    def median(self):
        return statistics.median(self.seconds)

    @property
    def mean_of_inputs(self):
        count = len(self.inputs)
        return statistics.mean(statistics.median(self.seconds[place::count]) for place in range(count))


def bare_python():
    return Job([sys.executable, "-I", "-S", "-c", "pass"])


def hook(payloads, expected=None):
    return Job(["/bin/sh", "-c", direct_command()], [json.dumps(payload).encode() for payload in payloads], expected)


def interleave(jobs, rounds):
    """In a new order each round, so that a slow spell of the machine falls on all alike."""
    chance = random.Random(1)
    for job in jobs:
        job.warm()
    for number in range(rounds):
        turns = [job for job in jobs if number % job.every == 0 for _ in range(-(-3 * len(job.inputs) // rounds))]
        chance.shuffle(turns)
        for job in turns:
            job.run()


def peak_megabytes(job):
    """By GNU time, because a child of this large process would start with its peak."""
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *job.command], input=job.inputs[0], capture_output=True)
    return int(done.stderr) / 1024
