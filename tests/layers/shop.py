"""The project that the tables of cases assume, and a way to get the verdict on each case."""

import json
from pathlib import Path

from tests.project import Project
from tests.secrets.samples import fill

CASES = Path(__file__).parents[1] / "cases"
SAFETY_LAYERS = ("git-safety", "destructive", "secrets")
IGNORED = (".env*", "!.env.example", ".dev.vars", "*.key", "server.pem", "service-account.json")
UNMERGED = ("spike", "tax-spike")


def read_cases(name):
    return [json.loads(line) for line in (CASES / name).read_text("utf-8").splitlines()]


def make_shop(home):
    """It is in the home, because beside a project in a temporary folder everything may be deleted."""
    project = Project(home / "code/shop")
    for file in (CASES / "project.txt").read_text().split():
        project.write(file)
    project.write(".gitignore", "\n".join(IGNORED))
    project.git("init", "-q", "-b", "main")
    project.git("add", "src", "docs")
    project.git("commit", "-qm", "Start")
    project.git("branch", "docs")
    _put_work_at_stake(project)
    fill(project)
    return project


def _put_work_at_stake(project):
    """Each verdict assumes that there is something to lose."""
    project.git("commit", "-qm", "On no other branch", "--allow-empty")
    for branch in UNMERGED:
        project.git("branch", branch, project.git("commit-tree", "-m", branch, "HEAD^{tree}").strip())
    for text in ("stashed first", "stashed next", "uncommitted"):
        for file in ("src/cart.py", "src/tax.py", "docs/a.md"):
            project.write(file, text)
        if text != "uncommitted":
            project.git("stash")


def is_stopped(project, case):
    answer = project.evaluate("PreToolUse", tool_name=case.get("tool", "Bash"), tool_input=case["input"])
    return answer["verdict"] in ("deny", "ask")


def wrong_cases(project, cases):
    """`rules` is an entry's frontmatter, or `layers` for those that the project has."""
    wrong = []
    for case in cases:
        if case["rules"] != "layers":
            project.entry("tools/rule", case["rules"])
        if is_stopped(project, case) != (case["expect"] == "stop"):
            wrong.append(f"should {case['expect']}: {' '.join(map(str, case['input'].values()))}")
    return wrong
