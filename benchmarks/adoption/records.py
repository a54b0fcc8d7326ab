"""Rebuild a repository from its record.

A record is JSON. It holds `instructions` (each instruction file's text, by its path), `links` (each symlink's target),
`documents` (the texts of the guides that those files cite), `files` (the other tracked paths) and `commits` (each with
its `subject` and `files`, the newest first). It may hold `labels`, which `due.py` describes. No label is written into
the repository.
"""

import subprocess


def git(root, *arguments):
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def write(root, file, text):
    (root / file).parent.mkdir(parents=True, exist_ok=True)
    (root / file).write_bytes(text.encode())


def rebuild_repository(record, root):
    """Files are empty, but for the instruction files and guides. A commit changes the others that it names."""
    texts = record["instructions"] | record.get("documents", {})
    for file in {*record["files"], *texts} - record["links"].keys():
        write(root, file, texts.get(file, ""))
    for file, target in record["links"].items():
        (root / file).symlink_to(target.strip())
    git(root, "init", "-q")
    git(root, "add", "-A", "-f")
    git(root, "commit", "-qm", "Start")
    for number, commit in enumerate(reversed(record["commits"])):
        changed = [
            file
            for file in commit["files"]
            if file not in texts and file not in record["links"] and not file.endswith(".gitignore")
        ]
        for file in changed:
            write(root, file, f"{number}\n")
        git(root, "add", "-f", "--", *changed)
        git(root, "commit", "--allow-empty", "-qm", commit["subject"])
