import os
import subprocess
from pathlib import Path

import pytest

from tests.history import call, prompt, write_session
from tests.project import JIT


def paste(project, line):
    path = f"{Path(JIT).parent}:{os.environ['PATH']}"
    subprocess.run(line, shell=True, check=True, cwd=project.root, env=os.environ | {"PATH": path})


@pytest.mark.parametrize(
    ("prompts", "expected"),
    [
        (["why is the Kafka consumer stuck?", "restart the kafka consumers"], ["kafka consumer"]),
        (["the flaky test is back", "fix a flaky test"], ["flaky test"]),
        (["kafka, then redis", "kafka and redis", "is kafka up?"], ["kafka", "redis"]),
        (["please fix the failing tests, then commit"] * 2, []),
        (["fix the billing totals for kafka", "billing totals, and kafka"], ["kafka"]),
        (["how are refunds approved?"] * 2, []),
        (["kafka, kafka, kafka", "redis"], []),
        (["the output"] * 2, []),
        (["see https://example.com/wiki and a1b2c3d4e5 ```pasted trace```"] * 2, []),
        (["use password=swordfish"] * 2, ["password"]),
        (["<task-notification>kafka</task-notification>"] * 2, []),
        (["le déploiement", "déploiement ?"], ["déploiement"]),
    ],
)
def test_phrases_that_recur_across_sessions_with_no_entry_are_ranked(project, prompts, expected):
    project.entry("vocabulary/billing", "keywords: billing")
    project.entry("vocabulary/refunds", "description: When refunds are approved")
    for text in prompts:
        write_session(project.root, prompt(text))
    assert [row["phrase"] for row in project.json("misses")["phrases"]] == expected


def test_folders_with_no_entry_are_ranked(project):
    project.entry("paths/billing", "globs: src/Billing/**")
    files = ["src/Billing/a.py", "src/Tax/a.py", "node_modules/left/a.js", "setup.py"]
    reads = [call("Read", file_path=str(project.write(file))) for file in files]
    project.write("docs/a.md")
    for command in ("cat docs/a.md", "cat docs/a.md gone/a.md", "ls src; cat gone/a.md"):
        write_session(project.root, *reads, call("Bash", command=command))
    folders = project.json("misses")["folders"]
    assert [(row["folder"], row["sessions"]) for row in folders] == [("src/Tax", 3), ("docs", 2)]


@pytest.mark.parametrize("folder", ["app/[id]", "it's $(touch pwned) #1", "-rf", "readme", "a{b,c}+"])
def test_a_pasted_line_writes_an_entry_that_answers_the_miss(project, folder):
    project.entry("vocabulary/kafka-consumer", "keywords: unrelated")
    file = project.write(f"{folder}/page.ts")
    for _ in range(2):
        write_session(project.root, prompt("the kafka consumer"), call("Read", file_path=str(file)))
    lines = [line for line in project.jit("misses").splitlines() if line.startswith("  jit new")]
    assert len(lines) == 2
    paste(project, "\n".join(["set -e", *(f"echo Body | {line}" for line in lines)]))
    assert "Nothing without an entry came up" in project.jit("misses")
    assert not (project.root / "pwned").exists()


def test_with_no_transcripts_it_says_what_to_do(project):
    assert "Work in the project with Claude Code or Codex first" in project.jit("misses")
    assert project.json("misses")["phrases"] == []
