"""Measure `jit adopt` on a record of a real repository: python -m benchmarks.adoption RECORD.json [FOLDER]

A record holds `instructions` (each instruction file's text, by its path), `links` (each symlink's target), `files`
(the other tracked paths) and `commits` (each with its `subject` and `files`, the newest first). The repository is
rebuilt from it, in FOLDER if one is given. What the agent gets is counted here, without `jit replay` or the splitter,
from the replies of the real hook.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from jit_context.install.commands import direct_command

JIT = str(Path(sys.executable).with_name("jit"))
DUTY = re.compile(r"\b(never|always|must|do not|don't)\b", re.I)
LONG_LINE = 60  # a shorter line may stand in two places by chance


def git(root, *arguments):
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def write(root, file, text):
    (root / file).parent.mkdir(parents=True, exist_ok=True)
    (root / file).write_bytes(text.encode())


def rebuild_repository(record, root):
    """Files are empty, but for the instruction files. A commit changes the others that it names."""
    fixed = record["instructions"].keys() | record["links"].keys()
    for file in {*record["files"], *record["instructions"]} - record["links"].keys():
        write(root, file, record["instructions"].get(file, ""))
    for file, target in record["links"].items():
        (root / file).symlink_to(target)
    git(root, "init", "-q")
    git(root, "add", "-A", "-f")
    git(root, "commit", "-qm", "Start")
    for number, commit in enumerate(reversed(record["commits"])):
        changed = [file for file in commit["files"] if file not in fixed and not file.endswith(".gitignore")]
        for file in changed:
            write(root, file, f"{number}\n")
        git(root, "add", "-f", "--", *changed)
        git(root, "commit", "--allow-empty", "-qm", commit["subject"])


def added_by_hooks(root, session, commit):
    events = [("SessionStart", {"source": "startup"}), ("UserPromptSubmit", {"prompt": commit["subject"]})]
    for file in commit["files"]:
        path = {"file_path": str(root / file)}
        events.append(("PreToolUse", {"tool_name": "Read", "tool_input": path}))
        events.append(
            ("PreToolUse", {"tool_name": "Edit", "tool_input": path | {"old_string": "a", "new_string": "b"}})
        )
    texts = []
    for name, fields in events:
        payload = json.dumps({"session_id": session, "cwd": str(root), "hook_event_name": name, **fields})
        done = subprocess.run(direct_command(), shell=True, input=payload, capture_output=True, text=True, check=True)
        reply = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
        texts += [reply.get("additionalContext", ""), reply.get("permissionDecisionReason", "")]
    return [text for text in texts if text]


def lines_of(texts):
    return [line.strip() for text in texts for line in text.splitlines() if line.strip()]


def measure(record, root):
    originals = record["instructions"]
    shares, wanted, missed, twice = [], 0, [], set()
    for number, commit in enumerate(record["commits"]):
        above = [
            file
            for file in originals
            if any(path.startswith(file.removesuffix(Path(file).name)) for path in commit["files"])
        ]
        before = [originals[file] for file in above]
        after = [(root / file).read_text("utf-8") for file in above] + added_by_hooks(root, f"commit-{number}", commit)
        shares.append(len("".join(after).encode()) / len("".join(before).encode()))
        old_lines, new_lines, context = lines_of(before), lines_of(after), "\n".join(after)
        needed = [line.removeprefix("## ") for line in old_lines if DUTY.search(line) or line.startswith("## ")]
        wanted += len(needed)
        missed += [line for line in needed if line not in context]
        twice |= {
            line for line in old_lines if len(line) >= LONG_LINE and new_lines.count(line) > old_lines.count(line)
        }
    entries = list((root / ".claude/jit-context").rglob("*.md"))
    kept = set(lines_of(path.read_text("utf-8") for path in [*entries, *(root / file for file in originals)]))
    print(f"Entries: {len(entries)}, from {len(originals)} files")
    print(f"Context of a commit: median {median(shares):.0%}, least {min(shares):.0%}, most {max(shares):.0%}")
    print(f"Duty lines and ## headings that reached the agent: {wanted - len(missed):,} of {wanted:,}")
    print(f"Lines lost: {len(set(lines_of(originals.values())) - kept)}")
    print(f"Lines of {LONG_LINE} characters or more that came twice: {len(twice)}")
    for line in sorted(set(missed) | twice)[:10]:
        print(f"  {'missed' if line in missed else 'twice'}: {line[:100]}")


def main():
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    record = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        for name in [name for name in os.environ if name.startswith(("XDG_", "JEV_", "GIT_"))]:
            del os.environ[name]
        os.environ["HOME"] = scratch
        root = Path(sys.argv[2] if len(sys.argv) == 3 else f"{scratch}/repository").resolve()
        root.mkdir(parents=True)
        rebuild_repository(record, root)
        adopted = subprocess.run([JIT, "adopt"], cwd=root, check=True, stdout=subprocess.PIPE, text=True)
        print(f"{record['source']} at {record['commit'][:7]}, {len(record['commits'])} commits")
        print(f"jit adopt: {adopted.stdout.splitlines()[-1]}")
        measure(record, root)


if __name__ == "__main__":
    main()
