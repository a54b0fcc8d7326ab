import pytest

from tests.real_hosts.inside import JEV_PORT

pytestmark = pytest.mark.host


@pytest.mark.parametrize("where", ["after cd", "started in a subfolder", "started in a worktree", "with -w"])
def test_a_refused_command_does_not_run_and_the_model_learns_why(project, claude, tmp_path, where):
    project.jit("init")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    project.git("worktree", "add", "-q", tmp_path / "side")
    cwd = {"started in a subfolder": project.root / "src", "started in a worktree": tmp_path / "side"}.get(where)
    first = "cd src" if where == "after cd" else "true"
    options = ["-w", "side2"] if where == "with -w" else []
    run = claude.ask("go", map(claude.shell, [first, "touch refused", "touch allowed"]), *options, cwd=cwd)
    assert "NO-MARKERS" in run.last()
    assert (len(list(tmp_path.rglob("refused"))), len(list(tmp_path.rglob("allowed")))) == (0, 1)


def test_the_agent_is_sent_back_to_format_before_finishing(project, claude):
    project.entry("replies/format", "after: '*.py'\nuntil: sh fmt.sh", "RUN-THE-FORMATTER")
    project.write("fmt.sh", "test -e ready\n")
    project.jit("init")
    edit = claude.write("new.py", "x=1")
    assert claude.ask("go", [edit, claude.shell("sh fmt.sh")]).last().count("RUN-THE-FORMATTER") >= 1
    assert (
        "RUN-THE-FORMATTER"
        not in claude.ask("go", [claude.shell("echo y >> new.py; touch ready"), claude.shell("sh fmt.sh")]).last()
    )
    assert [record.get("decision") for record in project.log("reply")] == ["send back", None, None]


def test_a_reply_with_an_estimate_is_sent_back_once(project, claude):
    project.jit("init")
    project.jit("layers", "add", "reply-check")
    project.jit("jev", "enforce", "--url", f"http://127.0.0.1:{JEV_PORT}")
    run = claude.ask("go", [{"text": "It will take 3 days."}, {"text": "Still 3 days."}], scores={"predict": 0.95})
    assert len(run.seen) == 2
    assert "with no estimate" in run.last()


def test_shadow_joins_what_jev_said_with_what_the_host_did(project, claude):
    project.jit("init")
    project.jit("layers", "add", "hazards")
    project.jit("jev", "shadow", "--url", f"http://127.0.0.1:{JEV_PORT}")
    claude.ask("go", [claude.shell("rm src/app.py"), claude.shell("sleep 1")], scores={"permanently delete": 0.95})
    assert not (project.root / "src/app.py").exists()
    (shadow,) = project.log("shadow")
    assert [hit["entry"] for hit in shadow["hits"] if hit["outcome"] == "refused"] == [
        "tools/50-hazards/destroys-data.md"
    ]
    assert shadow["call"] in [record["call"] for record in project.log("result")]
    assert "destroys-data" in project.jit("report")


def test_the_plugin_is_valid_and_works_alone(project, claude, plugin):
    for manifest in ("plugin.json", "marketplace.json"):
        claude.run(["claude", "plugin", "validate", plugin / ".claude-plugin" / manifest])
    claude.run(["claude", "plugin", "marketplace", "add", plugin])
    claude.run(["claude", "plugin", "install", "jit-context@jit-context"])
    text = claude.ask("fix billing", [claude.shell("touch refused")]).last()
    assert [text.count(mark) for mark in ("ROUND-ONCE", "NO-MARKERS", "jit-context:write-entry")] == [1, 1, 1]
    assert "the plugin" in claude.run(["jit", "doctor"]).output


def test_the_plugin_and_init_together_deliver_nothing_twice(project, claude, plugin):
    project.entry("tools/listing", "tool: Bash\nmatch: ls", "EVERY-TIME")
    project.jit("init")
    text = claude.ask(
        "fix billing", [claude.shell("ls"), claude.shell("ls"), claude.shell("touch refused")], "--plugin-dir", plugin
    ).last()
    assert [text.count(mark) for mark in ("ROUND-ONCE", "EVERY-TIME", "NO-MARKERS")] == [1, 2, 1]
    assert not (project.root / "refused").exists()
