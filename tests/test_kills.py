"""Each command that writes is killed at each of its writes."""

import json
import subprocess
import sys

import pytest

from tests.project import REPOSITORY
from tests.sources.test_adopt import plan_for

INIT = ["init", "--host", "claude", "--no-warm"]
ADD = ["layers", "add", "starter"]
ADOPT = ["adopt", "--plan", "../plan.yaml"]
GUIDE = "# Shop\n\nNever push to main.\n\n## Billing\n\n" + "Invoices in `billing/` are rounded to whole cents. " * 30
# The commands that prepare the project, and then the one that is killed.
CASES = {
    "init": [INIT],
    "uninstall": [INIT, ["uninstall"]],
    "new": [["new", "vocabulary", "refunds", "--keywords", "refund"]],
    "layers add": [["export"], ADD],
    "layers add from a folder": [["layers", "add", "./acme"]],
    "layers remove": [[*ADD, "./acme"], ["layers", "remove", "acme", "starter"]],
    "import": [["import"]],
    "import a file": [["import", "AGENTS.md"]],
    "import --remove": [["import"], ["import", "--remove"]],
    "generate": [["generate", "modules"]],
    "export": [ADD, ["export"]],
    "adopt": [ADOPT],
    "adopt --undo": [ADOPT, ["adopt", "--undo"]],
}


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and not {".git", ".discovery"} & set(path.parts)]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.suffix != ".tsv"}


@pytest.mark.parametrize("case", CASES)
def test_a_killed_command_loses_nothing_and_can_be_run_again(project, tmp_path, case):
    project.write("AGENTS.md", GUIDE + "\n")
    project.write(".claude/.gitignore", "typed-by-hand\n")
    project.write(".claude/settings.local.json", '{"model": "any"}\n')
    project.write(".claude/jit-context/config.env", "JIT_BACKLOG_KB=50\n")
    project.write(".cursor/rules/a.mdc", "---\nglobs: *.py\n---\nUse tabs.\n")
    project.write(".cursor/rules/b.mdc", "---\nglobs: *.go\n---\nWrap errors.\n")
    project.write("billing/__init__.py", '"""Invoices, credit notes and their rounding."""\n')
    project.write("acme/tools/a.md", "---\ntool: Bash\nmatch: git clean\nonly_if: loses-work\nmode: block\n---\nNo.\n")
    project.write("acme/tools/b.md", "---\ntool: Bash\nmatch: acme wipe\nmode: block\n---\nNo.\n")
    project.git("init")
    project.git("add", "-A")
    project.git("commit", "-m", "Start")
    project.write("../plan.yaml", plan_for(project, {"AGENTS.md": ["{lines: 5-7, place: move, globs: [billing/]}"]}))
    *preparations, command = CASES[case]
    for preparation in preparations:
        project.jit(*preparation)
    output = tmp_path / "runs"
    killer = [sys.executable, "-P", REPOSITORY / "tests/kill_at_write.py", output, *command]
    subprocess.run(killer, cwd=project.root, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    start, whole = files_in(output / "start"), files_in(output / "whole")
    kills = sorted(output.glob("*-killed"))
    assert start != whole and kills
    for folder in kills:
        killed = files_in(folder)
        for name in start.keys() | whole.keys():
            if name.endswith("/layers.json"):
                json.loads(killed.get(name, "{}"))  # it has a state in between, which lists no entry
            else:
                assert killed.get(name) in (start.get(name), whole.get(name)), f"{folder.name}: {name}"
        assert any(b"rounded to whole cents" in data for name, data in killed.items() if name.endswith(".md"))
        assert files_in(folder.with_name(folder.name.replace("killed", "again"))) == whole, folder.name
