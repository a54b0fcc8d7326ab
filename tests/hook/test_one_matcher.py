"""The hook, `dry-run` and the API give one answer."""

import json
import random
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

import jit_context
from jit_context.install import commands
from tests.project import JIT, Project

FORCE = "tool: Bash\nmatch: git push --force\nmode: block"
GATE = "tool: Bash\nmatch: git commit\nafter: '*.py'\nuntil: {}\nmode: block"
SLOW = "~^deploy ([a-z]+-?)+ --prod$"
NEAR_MISS = "deploy " + "a" * 40 + "! --prod"


def both_answers(project, tool, given):
    reply = project.call(tool, given)
    trial = project.evaluate("PreToolUse", tool_name=tool, tool_input=given)
    assert (reply.reason, reply.context) == (trial["reason"], trial["context"]), given
    return reply.decision


@pytest.mark.parametrize("text", ['getenv("AWS_KEY")', 'getenv("DB_PASS")', 'type="password"', r"C:\keys"])
def test_plain_text_with_quotes_is_found_in_content(project, text):
    for number, one in enumerate(['getenv("AWS_KEY")', 'getenv("DB_PASS")', 'type="password"', r"C:\keys"]):
        project.entry(f"tools/r{number}", f"tool: Write\nfield: content\nmatch: {one}\nmode: block")
    assert both_answers(project, "Write", {"file_path": "a.py", "content": f"x = {text}"}) == "deny"


def test_plain_text_with_quotes_is_found_in_an_mcp_tools_input(project):
    project.entry("tools/prod", "tool: mcp__db__*\nmatch: env='prod'\nmode: block")
    assert both_answers(project, "mcp__db__query", {"sql": "select 1 where env='prod'"}) == "deny"


@pytest.mark.parametrize("name", ["हिंदी", unicodedata.normalize("NFD", "café")])
def test_letters_with_marks_get_one_answer(project, name):
    project.entry("tools/docs", "tool: Edit\nmatch: ~^docs/[[:alpha:]]+\\.md$\nmode: block")
    assert both_answers(project, "Edit", {"file_path": f"docs/{name}.md"}) == "deny"


def test_a_slow_pattern_gets_one_answer(project):
    project.entry("tools/deploy", f"tool: Bash\nmatch: {SLOW}\nmode: block")
    assert both_answers(project, "Bash", {"command": NEAR_MISS}) == "deny"
    assert project.json("dry-run", "--command", NEAR_MISS)["verdict"] == "deny"


def test_a_slow_until_is_told_and_leaves_the_gate_shut(project):
    project.entry("tools/gate", GATE.format(SLOW))
    project.edit("a.py", event="PostToolUse")
    assert "took too long" in project.bash(NEAR_MISS, event="PostToolUse").message
    assert project.bash("git commit").decision == "deny"


@pytest.mark.parametrize("mode", ["block", "block, once"])
@pytest.mark.parametrize("first", ["path", "tool", ""])
def test_a_twin_drops_reminders_and_never_a_refusal(project, first, mode):
    project.entry("tools/force", FORCE.replace("block", mode))
    project.entry("paths/source", "match: ^src/\nmode: repeat")
    line = "git add src/a.py && git push --force"
    replies = [project.bash(line, via=via) for via in (f"{JIT} hook {first}", f"{JIT} hook --via=plugin")]
    assert replies[1].decision == "deny" and sum("SOURCE" in reply.context for reply in replies) == 1


def test_the_starting_trees_gate_wakes_sleeps_and_is_missed_from_another_tree(project, tmp_path):
    gate = project.entry("tools/gate", GATE.format("pytest"))
    other = Project(tmp_path / "other")
    other.entry("tools/force", FORCE)
    project.start()
    project.edit("a.py", event="PostToolUse", cwd=other.root)
    assert project.bash("git commit", cwd=other.root).decision == "deny"
    project.bash("pytest", event="PostToolUse", cwd=other.root)
    assert project.bash("git commit", cwd=other.root).decision is None
    gate.unlink()
    assert "gate.md no longer refuses" in project.bash("ls", cwd=other.root).message


def test_jev_is_asked_about_a_path_though_the_event_is_matched_twice(project, jev):
    for number in range(80):
        project.entry(f"paths/10-auto/filler{number}", f"match: ^filler{number}/")
    project.entry("paths/10-auto/source", "match: ^src/")
    project.entry("vocabulary/money", "description: Rounding money in the billing code")
    project.start()
    project.entry("paths/10-auto/source", "match: ^src/", "CHANGED")
    assert "CHANGED" in project.edit("src/billing.py").context
    assert len(jev.requests) == 1


@pytest.mark.parametrize(
    ("named", "tool", "given"),
    [
        ("Shell", "Shell", {"command": "deploy now"}),
        ("Shell", "Bash", {"command": "deploy now"}),
        ("Bash", "Shell", {"command": "deploy now"}),
        ("web_fetch", "WebFetch", {"url": "https://example.com/deploy"}),
        ("WebFetch", "web_fetch", {"url": "https://example.com/deploy"}),
        ("Task", "Agent", {"prompt": "deploy"}),
    ],
)
def test_rules_and_calls_share_one_table_of_tool_names(project, named, tool, given):
    project.entry("tools/deploy", f"tool: {named}\nmatch: deploy\nmode: block")
    assert both_answers(project, tool, given) == "deny"


PIECES = [
    "git",
    "push",
    "--force",
    "-f",
    "src/a.py",
    '"x y"',
    "é",
    "docs/हिंदी.md",
    "env='prod'",
    "&&",
    "|",
    "rm",
    "gen",
]
PATTERNS = [
    "git push",
    "rm -f",
    "env='prod'",
    '"x y"',
    "src/",
    "~^git[[:space:]]+p",
    "~[[:alpha:]]+\\.md",
    "~(rm|gen) é",
]


@pytest.mark.parametrize("seed", range(3))
def test_the_hook_and_dry_run_agree_on_any_rules_and_calls(project, seed):
    chance = random.Random(seed)
    for number, pattern in enumerate(chance.sample(PATTERNS, 6)):
        kind = chance.choice(
            ["tool: Bash", "tool: Bash", "tool: Edit|Write", "tool: Write\nfield: content", "tool: '*'"]
        )
        mode = chance.choice(["block", "ask", "remind"])
        project.entry(f"tools/r{number}", f"{kind}\nmatch: {json.dumps(pattern, ensure_ascii=False)}\nmode: {mode}")
    project.entry("paths/source", "globs: src/\nmode: repeat")
    decisions = set()
    for _ in range(25):
        text = " ".join(chance.choices(PIECES, k=chance.randint(1, 6)))
        calls = [("Bash", {"command": text}), ("Write", {"file_path": chance.choice(PIECES), "content": text})]
        decisions.add(both_answers(project, *chance.choice([*calls, ("mcp__a__b", {"text": text})])))
    assert len(decisions) > 1


@pytest.fixture
def copy(tmp_path):
    """An installation that a test may damage."""
    ignore = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(jit_context.__file__).parent, tmp_path / "site/jit_context", ignore=ignore)


@pytest.fixture(params=["installed", "checkout"])
def change(request, copy):
    """Edits a file of the copy, as a developer would in a checkout, or as an installer would with all the others."""
    if request.param == "checkout":
        (copy.parent / "pyproject.toml").touch()

    def change(name, old, new):
        (copy / name).write_text((copy / name).read_text().replace(old, new))
        if request.param == "installed":
            (copy / "version.py").touch()

    return change


def test_an_index_made_by_other_code_is_rebuilt(project, copy, change):
    project.entry("tools/force", FORCE)
    via = commands.direct_command(sys.executable, str(copy / "hook/launch.py"))
    index = project.tree / "tools/00-index.tsv"

    def built():
        assert project.bash("git push --force", via=via).decision == "deny"
        return index.stat().st_mtime_ns

    first = built()
    assert built() == first
    change("compiler/rows.py", "\n\n\n", "\n\n\n# A later release.\n")
    assert built() != first


def test_a_module_that_has_changed_is_loaded_anew(project, copy, change):
    project.entry("tools/force", FORCE)
    via = commands.direct_command(sys.executable, str(copy / "hook/launch.py"))
    assert all("Refused:" in project.bash("git push --force", via=via).reason for _ in range(3))
    assert list(copy.glob("hook/__pycache__/bundle-*"))
    change("engine/wording.py", "Refused:", "Stopped here:")
    assert all("Stopped here:" in project.bash("git push --force", via=via).reason for _ in range(2))


def test_the_bundle_settles_whichever_events_come_first(project, copy):
    project.entry("tools/force", FORCE)
    project.entry("paths/source", "globs: src/\nmode: repeat")
    via = commands.direct_command(sys.executable, str(copy / "hook/launch.py"))

    def bundle_after_a_round():
        assert project.bash("cat src/a.ts", via=via).context
        assert project.bash("git push --force", via=via).decision == "deny"
        (bundle,) = copy.glob("hook/__pycache__/bundle-*")
        return bundle.stat().st_mtime_ns

    *_, settled = [bundle_after_a_round() for _ in range(4)]
    assert bundle_after_a_round() == settled


def test_an_installation_that_was_moved_loads_nothing_from_its_old_place(project, copy, tmp_path):
    project.entry("tools/force", FORCE)
    for _ in range(2):
        project.bash("git push --force", via=commands.direct_command(sys.executable, str(copy / "hook/launch.py")))
    moved = copy.parent.rename(tmp_path / "elsewhere") / "jit_context"
    via = commands.direct_command(sys.executable, str(moved / "hook/launch.py"))
    assert project.bash("git push -f", via=via).decision == "deny"


def test_cut_off_bytecode_does_not_disable_the_hook(project, copy):
    project.entry("tools/force", FORCE)
    via = commands.direct_command(sys.executable, str(copy / "hook/launch.py"))
    project.bash("git push --force", via=via)
    for bytecode in copy.rglob("__pycache__/*"):
        bytecode.write_bytes(bytecode.read_bytes()[:40])
    project.entry("tools/reset", "tool: Bash\nmatch: git reset --hard\nmode: block")
    assert project.bash("git reset --hard", via=via).decision == "deny"


@pytest.mark.parametrize(
    "change",
    [
        "sys.modules['_json'] = None",
        "import _json; del _json.make_encoder; import json.scanner; _json.make_scanner = lambda: None",
        "import importlib.util, importlib.machinery; sys.modules['_frozen_importlib_external'] = None",
        "import re; sys.modules['_sre'] = None",
        "import signal; sys.modules['_signal'] = None",
    ],
)
def test_the_hook_uses_the_public_interface_when_a_private_one_has_changed(project, change):
    project.entry("tools/teardown", "tool: Bash\nmatch: ~^terraform[[:space:]]+destroy\nmode: block")
    project.jit("rebuild")
    script = f"import sys; {change}\n__file__ = {commands.LAUNCHER!r}; exec(open(__file__).read())"
    payload = project.payload("PreToolUse", tool_name="Bash", tool_input={"command": "terraform  destroy"})
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", script], input=json.dumps(payload), capture_output=True, text=True
    )
    assert json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"] == "deny"
