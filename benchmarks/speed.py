"""Every speed figure, as ratios within one run. Start it with `benchmarks/run`."""

import argparse
import json
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jit_context
from benchmarks import corpus, hosts
from benchmarks.processes import Job, bare_python, hook, interleave, peak_megabytes
from jit_context.index.tree import Tree
from jit_context.runtime import trees

JIT = str(Path(sys.executable).with_name("jit"))
SAFETY_NET = corpus.HERE.parent / ".hosts/node_modules/.bin/cc-safety-net"


def awk_job(awk, root, prompt):
    keywords = root / "keywords.tsv"
    tree = trees.load(Tree(str(root)))
    keywords.write_text("".join(f"{row[0]}\t{tree.folder}/{row[1]}\n" for row in tree.table("vocabulary").rows("word")))
    command = ["/bin/sh", "-c", "exec " + shlex.join([awk, "-f", str(corpus.HERE / "scan.awk"), str(keywords)])]
    return Job(command, expected="Billing", env={"PROMPT": prompt, "LC_ALL": "C"})


def jobs_for(root, size):
    events = corpus.named_events(root)
    jobs = {name: hook([payload], expected) for name, (payload, expected) in events.items()}
    jobs["everyday mix, mean"] = hook(corpus.everyday_events(root, size))
    for awk in filter(shutil.which, ("mawk", "gawk")):
        jobs[f"{awk}, keyword hit"] = awk_job(awk, root, events["keyword hit"][0]["prompt"])
    jobs["session start"].every = 1 + size // 20_000
    return jobs


def other_jobs(scratch):
    """Those that do not depend on the size of the tree."""
    root = scratch / "guarded"
    corpus.write_tree(root, 1000)
    subprocess.run([JIT, "layers", "add", "hazards", "--base", root], check=True, capture_output=True)
    # Nothing listens there, and nothing is sent: these calls raise no question.
    subprocess.run(
        [JIT, "jev", "enforce", "--url", "http://127.0.0.1:9", "--base", root], check=True, capture_output=True
    )
    events = corpus.named_events(root)
    jobs = {"routine call under hazards, Jev on": hook([events["quiet Bash call"][0]], "")}
    if SAFETY_NET.exists():
        for name in ("quiet Bash call", "refusal"):
            payload, expected = events[name]
            jobs[f"cc-safety-net, {name}"] = Job(
                [str(SAFETY_NET), "hook", "--claude-code"], [json.dumps(payload).encode()], expected
            )
    return jobs


def crowded_jobs(scratch):
    """Every file of `tools/00-manual` is checked on each call, so this is the dearest place for rules."""
    root = scratch / "crowded"
    corpus.write_tree(root, 10_000)
    for number in range(30):
        rule = f"tool: Bash\nmatch: ~^{corpus.name_of(10**6 + number)}[[:space:]]+(drop|wipe)\nmode: block"
        (root / f".claude/jit-context/tools/00-manual/regex-{number}.md").write_text(f"---\n{rule}\n---\nNo.\n")
    jit_context.rebuild(root)
    events = corpus.named_events(root)
    return {
        f"10,000 entries and 30 manual regex rules, {name}": hook([events[name][0]], events[name][1])
        for name in ("quiet Bash call", "refusal", "regex hit")
    }


def stacked_jobs(scratch):
    """A personal tree, the project's and a nested one, of 1,000 entries each."""
    home, root = scratch / "someone", scratch / "stacked"
    nested = root / "services/api"
    for folder in (home, root, nested):
        corpus.write_tree(folder, 1000)
        jit_context.rebuild(folder)
    subprocess.run(["git", "init", "-q", root], check=True)
    jobs = {}
    for name, (payload, expected) in corpus.named_events(nested).items():
        if name in ("keyword hit", "file path", "quiet Bash call", "refusal"):
            jobs[f"three trees, {name}"] = job = hook([payload], expected)
            job.env = {"HOME": str(home)}
    return jobs


def print_row(name, cells):
    print(f"| {name} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000, 10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for variable in [key for key in os.environ if key not in ("PATH", "LANG")]:
            del os.environ[variable]
        os.environ["HOME"] = name
        by_size = {}
        for size in options.sizes:
            corpus.write_tree(root := scratch / str(size), size)
            jit_context.rebuild(root)
            by_size[size] = jobs_for(root, size)
            rebuild = [JIT, "rebuild", "--base", str(root)]
            by_size[size]["jit rebuild"] = Job(rebuild, expected="Indexed", every=20 + size // 1000)
        bare, others = bare_python(), other_jobs(scratch) | crowded_jobs(scratch) | stacked_jobs(scratch)
        bare.inputs *= options.rounds * 3
        corpus.write_tree(scratch / "hosts", 1000)
        jit_context.rebuild(scratch / "hosts")
        by_host = hosts.jobs_by_host(scratch / "hosts")
        tabled = [job for jobs in (*by_size.values(), *by_host.values()) for job in jobs.values()]
        interleave([bare, *others.values(), *tabled], options.rounds)

        print(f"Python {platform.python_version()}, {os.cpu_count()} cores. Bare start: {bare.median * 1000:.1f} ms.\n")
        print_row("Times the bare start", [f"{size:,}" for size in by_size])
        print_row("---", ["---"] * len(by_size))
        for case in by_size[options.sizes[0]]:
            print_row(case, [f"{jobs[case].mean_of_inputs / bare.median:.2f}" for jobs in by_size.values()])
        print()
        print_row("At 1,000 entries", hosts.CASES)
        print_row("---", ["---"] * len(hosts.CASES))
        for title, jobs in by_host.items():
            print_row(title, [f"{job.median / bare.median:.2f}" for job in jobs.values()])
        print()
        for case, job in others.items():
            print(f"{case}: {job.median / bare.median:.2f}")
        for case, job in by_size.get(1000, {}).items() if Path("/usr/bin/time").exists() else ():
            if case in ("keyword hit", "100 KB prompt", "refusal", "regex hit"):
                print(f"peak memory over bare Python, {case}: {peak_megabytes(job) - peak_megabytes(bare):+.1f} MB")


if __name__ == "__main__":
    main()
