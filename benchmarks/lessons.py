"""What `jit learn` drafts from the earlier half of a project's sessions, and how much of the later half that covers.

    python -m benchmarks.lessons SESSIONS.json...

Each file has a project's `root` and its `sessions`, in time order. A failed command of the later half is covered if it
makes the very mistake that one of the lessons is about. The sessions' commands are never run.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from jit_context.insight.learn.collect import Collector
from jit_context.insight.learn.lesson import Lesson, Step
from jit_context.insight.transcripts.history import History

JIT = Path(sys.executable).with_name("jit")


def write_transcripts(folder: Path, sessions: list[dict], root: str) -> None:
    """Write each session as Claude Code would have."""
    folder.mkdir()
    for number, session in enumerate(sessions):
        rows = []
        for place, event in enumerate(one for one in session["events"] if "tool" in one):
            use = {"type": "tool_use", "id": str(place), "name": event["tool"], "input": event["input"]}
            result = {"type": "tool_result", "tool_use_id": str(place), "content": event.get("output", "")}
            rows.append({"type": "assistant", "message": {"content": [use]}})
            rows.append({"type": "user", "message": {"content": [result | {"is_error": event.get("failed", False)}]}})
        common = {"cwd": root, "sessionId": f"{folder.name}-{number}", "timestamp": session["start"]}
        (folder / f"{number}.jsonl").write_text("".join(json.dumps(row | common) + "\n" for row in rows))


def measure(record: dict, scratch: Path) -> tuple[list[dict], int, int]:
    """Return the lessons, and the numbers of the later half's failed commands that are covered and in all."""
    project = scratch / record["root"].rpartition("/")[2]
    (project / ".claude/jit-context").mkdir(parents=True)
    half = len(record["sessions"]) // 2
    earlier, later = record["sessions"][:half], record["sessions"][half:]
    write_transcripts(scratch / "earlier", earlier, record["root"])
    write_transcripts(scratch / "later", later, record["root"])
    learnt = subprocess.run([JIT, "learn", scratch / "earlier", "--json"], cwd=project, capture_output=True, check=True)
    lessons = json.loads(learnt.stdout)["lessons"]

    collector, history = Collector(str(project)), History(str(project), [scratch / "later"], 0, lambda *_: None)
    history.wants_results = True
    steps = [Step(when, event) for moments in history.sessions() for when, event in moments if event.failed]
    mistakes = filter(None, (collector.mistake_of(step) for step in steps if step.command))
    ids = {lesson["id"] for lesson in lessons if lesson["kind"] != "missing path"}
    covered = sum(Lesson(mistake).id in ids for mistake in mistakes)
    events = [event for session in later for event in session["events"]]
    return lessons, covered, sum(event.get("tool") == "Bash" and event.get("failed", False) for event in events)


def main() -> None:
    all_covered = all_failed = 0
    for path in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["HOME"] = f"{scratch}/home"
            lessons, covered, failed = measure(json.loads(path.read_text("utf-8")), Path(scratch).resolve())
        print(f"{path.stem}: {len(lessons)} lessons cover {covered} of {failed} later failed commands")
        for lesson in lessons:
            print(f"  {lesson['failures']} in {lesson['sessions']} sessions: {lesson['lesson']}")
        all_covered += covered
        all_failed += failed
    print(f"In all: {all_covered} of {all_failed}, {all_covered / all_failed:.1%}")


if __name__ == "__main__":
    main()
