import json
import os
import pty
import subprocess
import time

import pytest

from tests.history import append_log, call, write_session
from tests.project import JIT


def ran(command, error="", tool="Bash"):
    """The rows of one call, which failed if it has an error."""
    use = call(tool, **{"command" if tool == "Bash" else "file_path": command})
    result = {"type": "tool_result", "tool_use_id": use["message"]["content"][0]["id"], "content": error}
    return [use, {"type": "user", "message": {"content": [result | {"is_error": bool(error)}]}}]


def session(project, *calls, times=1):
    return [write_session(project.root, *(row for rows in calls for row in rows)) for _ in range(times)]


def lessons(project):
    return [lesson["lesson"] for lesson in project.json("learn")["lessons"]]


def no_stat():
    return ran("gh pr diff 88 --stat", "unknown flag: --stat"), ran("gh pr diff 88 --name-only")


@pytest.mark.parametrize(
    ("failed", "error", "worked", "lesson"),
    [
        ("git show abc --no-stat", "fatal: unrecognized argument: --no-stat", "git show abc", "Leave it out"),
        (
            "gh pr view 1 --json state,merged",
            'Unknown JSON field: "merged"',
            "gh pr view 1 --json state,mergedAt",
            "mergedAt",
        ),
        ("npm run tests", 'npm error Missing script: "tests"', "npm run test:unit", "Use `npm run test:unit`"),
        ("python a.py", "bash: python: command not found", "python3 a.py", "Use `python3`"),
        ("go vet ./...", "zsh:1: command not found: go", "mise exec -- go vet ./...", "Use `mise exec -- go`"),
        ("timeout 5 make", "timeout: command not found", "make", "without it"),
        ("pytest -x", "No module named 'shop'", "uv run pytest -x", "Run it as `uv run pytest`"),
        ("go test", "open /cache: operation not permitted", "GOCACHE=/tmp/go go test", "Set `GOCACHE=/tmp/go`"),
        ("head a | cat -A", "cat: illegal option -- A", "head a | od -c", "Use `od -c`"),
        ("python a.py", "bash: python: command not found", "which python3", None),
        ("npm run tests", 'Missing script: "tests"', "npm run lint", None),
        ("pytest", "FAILED test_a.py - assert 1 == 2", "pytest -k other", None),
        ("git commit --quick", "error: unknown option `quick'", "git commit --no-verify", None),
        ("make", "operation not permitted", "sudo make", None),
        ("make", "operation not permitted", "pkexec make", None),
        ("pip install a", "externally-managed-environment", "PIP_BREAK_SYSTEM_PACKAGES=1 pip install a", None),
        ("./deploy.sh --dry-run", "unknown option: --dry-run", "./deploy.sh", None),
        ("terraform destroy --yes", "flag provided but not defined: -yes", "terraform destroy -auto-approve", None),
        ("ruff check --out a", "unexpected argument '--out' found", "ruff check --help", None),
        ("go test", "operation not permitted", "GOCACHE=/tmp/-Users-ada-shop/go go test", None),
        ("mysql --pass x shop", "unknown option '--pass'", "mysql -pS3cr3tPassw0rd shop", None),
        ("mysql -pHunter2Secret shop", "unknown option '-pHunter2Secret'", "mysql shop", None),
        ("cargo build", "read-only file system", "SCCACHE_REDIS_PW=hunter2hunter2 cargo build", None),
        ("git commit --quick -m x", "error: unknown option `quick'", "git commit -nm x", None),
        ("git push --skip-hooks", "error: unknown option `skip-hooks'", "git push --no-verif", None),
        ("make deploy-test", "No rule to make target 'deploy-test'", "make deploy-prod", None),
        ("git -C api log", "error: unexpected argument '-C' found", "cd api && git log", None),
        ("trash old", "trash: command not found", "rm old", None),
        ("git push", "operation not permitted", "HUSKY=0 git push", None),
        ("./deploy", "operation not permitted", f"API_TOKEN=ghp_{'aB3' * 12} ./deploy", None),
    ],
)
def test_a_wrong_use_and_its_variant_make_a_lesson(project, failed, error, worked, lesson):
    session(project, ran(failed, error), ran(worked))
    assert [lesson in text for text in lessons(project)] == ([True] if lesson else [])


def test_the_same_error_needs_the_same_fix_in_two_sessions(project):
    mended = (
        ran("make check", "error: generated client is out of date"),
        ran("ls"),
        ran("make generate"),
        ran("make check"),
    )
    session(project, *mended)
    assert lessons(project) == []
    session(project, *mended)
    assert lessons(project) == ["Run `make generate` before `make check`, which otherwise often fails."]


def test_one_slip_in_a_long_history_is_no_lesson(project):
    session(project, *no_stat())
    session(project, ran("ls"), times=20)
    assert lessons(project) == []


def test_a_flag_that_works_later_is_no_lesson(project):
    failed = ran("pytest --cov", "error: unrecognized arguments: --cov")
    session(project, failed, ran("pytest"))
    assert len(lessons(project)) == 1
    session(project, failed, ran("pip install pytest-cov"), ran("pytest --cov"), ran("pytest"))
    assert lessons(project) == []


def test_a_path_that_is_sought_in_vain_is_a_lesson_until_it_exists(project):
    missing = ran(f"{project.root}/lint.yml", "<tool_use_error>File does not exist.</tool_use_error>", "Read")
    session(project, missing, ran(f"{project.root}/lint.yaml", tool="Read"), times=2)
    assert lessons(project) == ["There is no `lint.yml`. Look in `lint.yaml`."]
    project.write("lint.yml")
    assert lessons(project) == []


def test_a_lesson_that_recurs_comes_beforehand_and_another_on_its_error(project, home):
    session(project, *no_stat(), times=2)
    session(project, ran("python (a).py", "python: command not found"), ran("ls"))
    session(project, ran("python a.py", "python: command not found"), ran("/home/ada/bin/python3 a.py"))
    assert "Nothing was written" in project.jit("learn") and project.json("list")["entries"] == []
    project.jit("learn", "--yes")
    assert "`gh pr diff` does not take `--stat`" in project.start().context
    reminder = project.bash("python b.py", event="PostToolUseFailure", error="sh: python: command not found")
    assert "Use `~/bin/python3`" in reminder.context and "~/.claude" in reminder.context and not reminder.decision
    assert lessons(project) == []
    project.jit("check", "--strict")


def test_a_failure_that_a_pipe_hides_is_seen(project):
    failed = ran("gh pr diff 8 --stat 2>&1 | head", "unknown flag: --stat")
    failed[1]["message"]["content"][0]["is_error"] = False
    session(project, failed, ran("gh pr diff 8 | head"))
    assert lessons(project) == ["`gh pr diff` does not take `--stat` here. Leave it out."]


def test_a_lesson_about_a_home_folder_is_personal_and_does_not_name_it(project):
    session(project, ran("/home/ada/bin/tool --wide", "unknown flag: --wide"), ran("/home/ada/bin/tool"))
    [lesson] = project.json("learn")["lessons"]
    assert lesson["personal"] and "ada" not in lesson["entry"]


def test_a_kept_lesson_covers_its_own_command_and_moves_up_when_it_recurs(project):
    session(project, *no_stat())
    project.jit("learn", "--yes")
    session(project, ran("gh run view 1 --stat", "unknown flag: --stat"), ran("gh run view 1"))
    assert ["gh run view" in text for text in lessons(project)] == [True]
    session(project, *no_stat())
    assert [lesson["always"] for lesson in project.json("learn")["lessons"]] == [True, False]
    project.jit("learn", "--yes")
    assert lessons(project) == []


def test_ten_are_shown_with_the_costliest_first_and_the_shared_entry_stays_short(project):
    for number in range(12):
        wrong = f"--{'long-' * 12}flag{number}"
        session(project, ran(f"tool {wrong}", f"unknown flag: {wrong}"), ran("tool"), times=2 + (number == 7))
    assert len(found := lessons(project)) == 10 and "flag7" in found[0]
    project.jit("learn", "--yes")
    assert 800 < (project.tree / "vocabulary/00-manual/lessons.md").stat().st_size <= 1000
    assert len(lessons(project)) == 2


def test_in_a_terminal_what_is_dropped_is_not_offered_again(project):
    session(project, *no_stat(), times=2)
    session(project, ran("npm run tests", 'Missing script: "tests"'), ran("npm run test"))
    ours, theirs = pty.openpty()
    os.write(ours, b"n\ny\n")
    subprocess.run([JIT, "learn"], cwd=project.root, stdin=theirs, stdout=theirs, check=True, timeout=60)
    assert [entry["entry"].split("/")[0] for entry in project.json("list")["entries"]] == ["tools"]
    assert lessons(project) == []


def test_a_variant_that_a_rule_refuses_is_not_taught(project):
    project.entry("tools/no-names", "tool: Bash\nmatch: gh pr diff --name-only\nmode: block")
    session(project, *no_stat())
    assert lessons(project) == []


def test_entries_that_are_not_working_are_named(project):
    project.entry("vocabulary/gh", "always: true", "Never give `gh pr diff` the flag `--stat`.")
    project.entry("tools/no-make", "tool: Bash\nmatch: make\nmode: block")
    transcripts = session(project, *no_stat(), times=2)
    assert project.json("learn")["not_working"] == []
    given = {
        "event": "start",
        "time": time.time() - 60,
        "hits": [{"entry": "vocabulary/00-manual/gh.md", "outcome": "delivered"}],
    }
    append_log(project, *(given | {"session": path.stem} for path in transcripts))
    for _ in range(2):
        project.bash("make")
        project.jit("allow")
        project.bash("make")
    named = [finding["entry"] for finding in project.json("learn")["not_working"]]
    assert named == ["vocabulary/00-manual/gh.md", "tools/00-manual/no-make.md"]


def test_a_subagents_calls_in_progress_rows_are_read_once(project):
    project.entry("tools/gh", "tool: Bash\nmatch: gh pr diff")
    rows = [row for rows in no_stat() for row in rows]
    progress = [
        {"type": "progress", "data": {"type": "agent_progress", "agentId": "a1", "message": row}} for row in rows
    ]
    path = write_session(project.root, call("Agent", prompt="Review"), *progress)

    def counts():
        return len(lessons(project)), project.json("replay")["entries"][0]["outcomes"]

    assert counts() == (1, {"delivered": 2})
    own = {"cwd": str(project.root), "sessionId": path.stem, "agentId": "a1", "isSidechain": True}
    project.write(path.with_suffix("") / "subagents/agent-a1.jsonl", "\n".join(json.dumps(own | row) for row in rows))
    assert counts() == (1, {"delivered": 2})
