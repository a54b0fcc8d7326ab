"""What a long session and many manual rules add to a call. Start it with `benchmarks/run growth`."""

import argparse
import json
import os
import tempfile
from pathlib import Path

import jit_context
from benchmarks import corpus
from benchmarks.processes import bare_python, hook, interleave
from jit_context import system
from jit_context.hook.main import answer

CASES = ("quiet prompt", "quiet Bash call", "file path", "refusal")
_EVENTS_PER_SUBAGENT = 500


def jobs_in(root, session):
    events = corpus.named_events(root)
    return {case: hook([events[case][0] | {"session_id": session}], events[case][1]) for case in CASES}


def live_through(root, session, count):
    """The everyday events, each with an id of its own, through the hook's code. Every other stretch is a subagent's."""
    events = corpus.everyday_events(root, 1000)
    for number in range(count):
        stretch = number // _EVENTS_PER_SUBAGENT
        ids = {"session_id": session, "tool_use_id": f"call-{number}", "agent_id": f"a{stretch}" if stretch % 2 else ""}
        reply = answer(json.dumps(events[number % len(events)] | ids).encode(), [], system.getenv)
        assert "no rule was checked" not in reply, reply


def write_manual_rules(root, count):
    for number in range(count):
        rule = f"tool: Bash\nmatch: {corpus.name_of(10**6 + number)} wipe\nmode: block"
        (root / f".claude/jit-context/tools/00-manual/rule-{number}.md").write_text(f"---\n{rule}\n---\nNo.\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--rules", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        for variable in [key for key in os.environ if key not in ("PATH", "LANG")]:
            del os.environ[variable]
        os.environ["HOME"] = name
        plain, crowded = Path(name, "plain"), Path(name, "crowded")
        for root, rules in ((plain, 0), (crowded, options.rules)):
            corpus.write_tree(root, 1000)
            write_manual_rules(root, rules)
            jit_context.rebuild(root)
        live_through(plain, "long", options.events)
        columns = {
            "A new session": jobs_in(plain, "new"),
            f"After {options.events:,} events": jobs_in(plain, "long"),
            f"With {options.rules:,} manual rules": jobs_in(crowded, "crowded"),
        }
        bare = bare_python()
        interleave([bare, *(job for jobs in columns.values() for job in jobs.values())], options.rounds)
        print(f"| Times the bare start | {' | '.join(columns)} |")
        print("|---" * (1 + len(columns)) + "|")
        for case in CASES:
            ratios = [f"{jobs[case].median / bare.median:.2f}" for jobs in columns.values()]
            print(f"| {case} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main()
