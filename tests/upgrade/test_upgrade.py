"""A project that a release made goes on working after an upgrade in place, without `jit init`.

The fixture is that release's own output (see `record.py`). Never edit it to make a test pass.
"""

import json
import shlex
import sys

import pytest

from tests.fake_jev import FakeJev
from tests.project import REPOSITORY, Project
from tests.upgrade import interface
from tests.upgrade.record import EDIT, INSTRUCTIONS, RELEASES

REMOVED_COMMANDS = {"jit misses"}  # CHANGELOG.md says what took the place of each
CLAUDE, CODEX = ".claude/settings.local.json", ".codex/hooks.json"
# Better generators and importers may have nothing to put in these.
MAY_BE_EMPTY = (".written[]", ".unchanged[]", ".notes[]")


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def released(release):
    """What programs could see of the release."""
    return json.loads((release / "interface.json").read_text("utf-8"))


@pytest.fixture
def server():
    with FakeJev() as fake:
        fake.scores = {"customer data": 0.9}
        yield fake


@pytest.fixture
def upgraded(tmp_path, server, release):
    """The release's files, with today's code where the release was installed."""
    project = Project(tmp_path / "shop")
    project.git("init")
    places = {
        "@PYTHON@": shlex.quote(sys.executable),
        "@LAUNCHER@": shlex.quote(str(REPOSITORY / "jit_context/hook/launch.py")),
        "@PACKAGE@": str(REPOSITORY / "jit_context"),
        "@SCRATCH@": str(tmp_path),
        "@JEV@": server.url,
    }
    for name, lines in json.loads((release / "files.json").read_text("utf-8")).items():
        text = "\n".join(lines)
        for placeholder, actual in places.items():
            text = text.replace(placeholder, actual)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(errors="surrogateescape"))
    return project


def hook(project, event, settings=CLAUDE):
    """What makes a payload go through the command that the release registered."""
    fields = {"via": interface.registered_command(project, settings, event)}
    return fields | {"turn_id": "turn-1"} if settings == CODEX else fields


def written_by_people_and_jit(project):
    files = [*project.tree.rglob("*.md"), project.tree / "config.env", project.tree / "tools/20-legacy/00-index.tsv"]
    return {file: file.read_bytes() for file in files}


@pytest.mark.parametrize("settings", [CLAUDE, CODEX])
def test_the_registered_hooks_answer_from_the_first_call(upgraded, settings):
    before = hook(upgraded, "PreToolUse", settings)
    refused = upgraded.bash("git push --force", **before)
    assert refused.decision == "deny" and EDIT.strip() in refused.reason
    assert "not in force" not in refused.message
    assert upgraded.bash("git status", **before).raw == {}
    assert "Write in plain sentences." in upgraded.start(**hook(upgraded, "SessionStart", settings)).context
    assert "integer cents" in upgraded.prompt("Fix billing", **hook(upgraded, "UserPromptSubmit", settings)).context
    assert upgraded.stop("That takes 3 days.", **hook(upgraded, "Stop", settings)).decision == "block"


def test_each_kind_of_rule_gives_the_verdict_that_it_gave(upgraded):
    verdicts = {
        "bin/phpunit tests": "deny",
        "bin/phpunit --no-coverage": "remind",
        "bin/phpunit --no-coverage --coverage-text": "deny",
        "deploy prod": "ask",
        "deploy prod --dry-run": "none",
        "tracker 'close issue #12'": "deny",
        "tracker 'close issue #7'": "none",
        "make clobber": "deny",
        "sudo make install": "deny",
        "git reset --hard": "deny",
        "cat .env": "deny",
        "sed -i s/a/b/ gen/client.ts": "deny",
        "cat web/site.css": "remind",
    }
    assert {command: upgraded.verdict(command) for command in verdicts} == verdicts


def test_a_session_that_began_before_the_upgrade_goes_on(upgraded):
    upgraded.session = "before-the-upgrade"
    before, after = hook(upgraded, "PreToolUse"), hook(upgraded, "PostToolUse")
    assert upgraded.bash("git push --force", **before).decision == "deny"
    upgraded.edit("src/payments/refund.py", event="PostToolUse", **after)
    assert upgraded.bash("git commit -m Refunds", **before).decision == "deny"
    upgraded.bash("just fmt", event="PostToolUse", **after)
    assert upgraded.bash("git commit -m Refunds", **before).decision is None


def test_both_config_files_still_count(upgraded, server):
    assert upgraded.json("dry-run", "--prompt", "the ledger")["verdict"] == "none"
    assert upgraded.json("dry-run", "--prompt", "the chart of accounts")["hits"][0]["outcome"] == "delivered"
    before = hook(upgraded, "PreToolUse")
    assert upgraded.bash("rsync -a db/ backup:", **before).decision == "deny"
    assert server.headers[-1]["Authorization"] == "Bearer dummy-key"
    server.faults = [lambda handler: handler.reply(401, "{}")]
    assert upgraded.bash("rsync -a logs/ backup:", **before).decision == "ask"


def test_every_entry_is_in_force_and_no_file_is_rewritten(upgraded, released):
    files = written_by_people_and_jit(upgraded)
    listed = upgraded.json("list")
    assert sorted(entry["entry"] for entry in listed["entries"]) == sorted(released["entries"])
    assert listed["not_in_force"] == []
    upgraded.jit("rebuild")
    upgraded.jit("dry-run")
    assert written_by_people_and_jit(upgraded) == files


def test_doctor_finds_nothing_out_of_force(upgraded):
    for trusted_by_host in (CODEX, ".gemini/settings.json"):  # only the real host can say whether it trusts these
        (upgraded.root / trusted_by_host).unlink(missing_ok=True)
    findings = upgraded.json("doctor", status=None)["findings"]
    assert [finding for finding in findings if finding["level"] == "error"] == []


def test_written_files_are_still_known_from_edited_ones(upgraded):
    edited = upgraded.tree / "tools/50-git-safety/force-push.md"
    assert {layer["name"] for layer in upgraded.json("layers")["layers"] if layer["added"]} >= {"git-safety", "secrets"}
    upgraded.jit("layers", "add", "git-safety")
    assert edited.read_text().endswith(EDIT)
    upgraded.jit("layers", "remove", "git-safety", "secrets")
    assert [*upgraded.tree.glob("tools/50-git-safety/*.md"), *upgraded.tree.glob("tools/50-secrets/*.md")] == [edited]

    upgraded.write(".cursor/rules/styles.mdc", "---\nglobs: *.css\n---\nUse the new tokens.\n")
    upgraded.jit("import")
    assert "new tokens" in (upgraded.tree / "paths/40-cursor/styles.md").read_text()
    upgraded.jit("generate", "--remove")
    assert list(upgraded.tree.glob("*/10-auto/*.md")) == []


def test_the_log_opens_whole_and_is_added_to(upgraded, released):
    earlier = upgraded.log()
    stats = upgraded.json("stats")
    assert (stats["events"], stats["skipped"]["broken_lines"]) == (released["stats"]["events"], 0)
    now = {row["entry"]: row for row in stats["entries"]}
    for row in released["stats"]["entries"]:
        assert now[row["entry"]].items() >= row.items()
    upgraded.bash("git push --force", **hook(upgraded, "PreToolUse"))
    assert upgraded.log(wait_for=len(earlier) + 1)[: len(earlier)] == earlier
    assert upgraded.json("stats")["events"] == stats["events"] + 1


def test_the_hook_text_that_codex_trusts_stays_the_same(upgraded):
    """Codex trusts each hook by its text, and skips one that has changed."""
    released = json.loads((upgraded.root / CODEX).read_text())["hooks"]
    upgraded.jit("rebuild")
    assert json.loads((upgraded.root / CODEX).read_text())["hooks"].items() >= released.items()
    (upgraded.root / CODEX).unlink()
    upgraded.jit("init", "--host", "codex")
    for event, groups in released.items():
        assert interface.registered_command(upgraded, CODEX, event) == groups[0]["hooks"][0]["command"]


def test_every_command_and_flag_is_still_there(upgraded, released):
    commands = interface.flags(sys.executable, upgraded.root)
    for name, before in released["commands"].items():
        if name not in REMOVED_COMMANDS:
            assert commands[name]["flags"].items() >= before["flags"].items(), name
            assert commands[name]["required"] <= before["required"], name


def test_every_json_field_is_still_there(upgraded, released):
    missing = []
    for command in interface.JSON_COMMANDS:
        now = interface.fields(upgraded.json(*command, status=None))
        gone = set(released["json"].get(" ".join(command), [])) - now
        missing += [(*command, field) for field in gone if not any(name in field for name in MAY_BE_EMPTY)]
    assert missing == []


@pytest.mark.parametrize("release", [RELEASES / "0.2.0"], ids=["0.2.0"])
def test_switches_added_layers_and_adopted_text_open_whole(upgraded):
    assert "drop-stash" in upgraded.start().message
    assert upgraded.bash("git stash drop").decision is None
    assert upgraded.bash("./nuke").decision == "deny"
    upgraded.jit("layers", "update")
    assert upgraded.bash("./nuke").decision == "deny"
    assert "Page 19" in upgraded.read("web/site.css").context
    upgraded.jit("adopt", "--undo")
    assert (upgraded.root / "CLAUDE.md").read_text() == INSTRUCTIONS


def test_the_python_functions_take_and_return_what_they_did(upgraded, released):
    results = interface.api_results(sys.executable, upgraded.root)
    assert {"evaluate", "rebuild"} <= set(results["names"])
    assert set(released["api"]) - interface.fields(results) == set()
    assert results["evaluate"]["verdict"] == "deny" and results["rebuild"]["refused"] == 0
