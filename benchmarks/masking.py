"""What the patterns for secrets find in texts that hold none, and what masking adds to a call.

    python -m benchmarks.masking finds [--show] [SESSIONS.json ...]
    python -m benchmarks.masking speed

`finds` searches this repository, Python's standard library, and the outputs in files of recorded sessions.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import timeit
from functools import partial
from pathlib import Path

from benchmarks.processes import bare_python, hook, interleave
from jit_context.secrets.search import find_secrets

JIT = str(Path(sys.executable).with_name("jit"))
REPOSITORY = Path(__file__).parents[1]
LIBRARY = Path(sysconfig.get_path("stdlib"))
TOKEN = "ghp_" + "Zq7X9k2b" * 5


def repository_files():
    listed = subprocess.run(["git", "ls-files"], cwd=REPOSITORY, capture_output=True, text=True, check=True).stdout
    return [REPOSITORY / name for name in listed.splitlines()]


def library_files():
    return [path for path in sorted(LIBRARY.rglob("*.py")) if "site-packages" not in path.parts]


def texts_of(files):
    return [(str(file), file.read_text("utf-8", errors="replace")) for file in files if file.is_file()]


def outputs_of(paths):
    sessions = [session for path in paths for session in json.loads(Path(path).read_text("utf-8"))["sessions"]]
    return [(event["tool"], event["output"]) for one in sessions for event in one["events"] if event.get("output")]


def report_finds(options):
    corpora = {"This repository": texts_of(repository_files()), "The standard library": texts_of(library_files())}
    if options.sessions:
        corpora["Outputs of sessions"] = outputs_of(options.sessions)
    rows = []
    for name, texts in corpora.items():
        finds = [(source, text, find_secrets(text)) for source, text in texts]
        megabytes = sum(len(text) for _, text in texts) / 1e6
        with_mask = [(source, text, found) for source, text, found in finds if found]
        count = sum(len(found) for _, _, found in with_mask)
        rows.append(f"| {name} | {len(texts):,} | {megabytes:.1f} | {len(with_mask)} | {count} |")
        for source, text, found in with_mask if options.show else []:
            for one in found:
                print(f"{source}: {one.label}: {text[max(0, one.start - 30) : min(one.end + 10, one.start + 70)]!r}")
    print("| Input | Texts | MB | Texts with a mask | Masks |\n|---|---|---|---|---|", *rows, sep="\n")


def make_project(folder, has_masking):
    """Both projects have the layer. One lacks only its entry that masks."""
    (folder / ".claude/jit-context").mkdir(parents=True)
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    subprocess.run([JIT, "layers", "add", "secrets"], cwd=folder, check=True, capture_output=True)
    for number in range(60):
        (folder / f"packages/p{number % 10}/m{number}").mkdir(parents=True)
    (folder / ".env").write_text("".join(f"SERVICE_{number}_KEY={number}{TOKEN[4:]}\n" for number in range(10)))
    if not has_masking:
        next(folder.glob(".claude/jit-context/tools/*secrets/mask-output.md")).unlink()
    subprocess.run([JIT, "rebuild"], cwd=folder, check=True, capture_output=True)
    return folder


def sample_outputs():
    """Each has the text that the hook's reply must hold."""
    source = "".join((LIBRARY / name).read_text("utf-8") for name in ("argparse.py", "http/server.py"))
    about_secrets = "".join((LIBRARY / name).read_text("utf-8") for name in ("urllib/request.py", "tokenize.py"))
    hashes = "".join(f"{number * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 16**40:040x} a.py\n" for number in range(2200))
    return {
        "2 KB of source code": (source[:2000], ""),
        "100 KB of source code": (source[:100_000], ""),
        "100 KB of code about passwords and tokens": (about_secrets[-100_000:], ""),
        "100 KB of hashes": (hashes[:100_000], ""),
        "100 KB with a token in it": (f"{source[:50_000]} {TOKEN} {source[50_000:100_000]}", "masked"),
    }


def result_of(project, output):
    return {
        "session_id": project.name,
        "cwd": str(project),
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "./report"},
        "tool_response": {"stdout": output, "stderr": ""},
    }


def report_speed(options):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HOME=scratch, XDG_STATE_HOME=f"{scratch}/state", XDG_CONFIG_HOME=f"{scratch}/config")
        masking = make_project(Path(scratch, "masking"), has_masking=True)
        plain = make_project(Path(scratch, "plain"), has_masking=False)
        pairs = {
            name: (hook([result_of(masking, output)], expected), hook([result_of(plain, output)]))
            for name, (output, expected) in sample_outputs().items()
        }
        bare = bare_python()
        interleave([bare, *(job for pair in pairs.values() for job in pair)], options.rounds)
    print("| In bare starts | What masking adds to a fresh process | The search alone |\n|---|---|---|")
    for name, (output, _) in sample_outputs().items():
        with_masking, without = pairs[name]
        added = with_masking.median - without.median
        search = statistics.median(timeit.repeat(partial(find_secrets, output), number=1, repeat=options.rounds))
        print(f"| {name} | {added / bare.median:.2f} | {search / bare.median:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    finds = commands.add_parser("finds")
    finds.add_argument("sessions", nargs="*")
    finds.add_argument("--show", action="store_true", help="print each find")
    finds.set_defaults(report=report_finds)
    speed = commands.add_parser("speed")
    speed.add_argument("--rounds", type=int, default=30)
    speed.set_defaults(report=report_speed)
    options = parser.parse_args()
    options.report(options)


if __name__ == "__main__":
    main()
