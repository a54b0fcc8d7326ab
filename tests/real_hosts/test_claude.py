import pytest

from tests.real_hosts.inside import JEV_PORT

pytestmark = pytest.mark.host


def bash(command):
    return {"tool": "Bash", "input": {"command": command}}


def test_an_entry_arrives_once_and_again_after_compaction(project, hosts):
    project.jit("init")
    first = hosts.claude("fix billing", [bash("cat src/app.py"), bash("wc src/app.py")]).last()
    assert (first.count("ROUND-ONCE"), first.count("SOURCE-NOTE")) == (1, 1)
    assert hosts.claude("more billing", [], "-c").last().count("ROUND-ONCE") == 1
    hosts.claude("/compact", [], "-c")
    assert "ROUND-ONCE" not in hosts.claude("hello", [], "-c").last()
    assert hosts.claude("billing again", [], "-c").last().count("ROUND-ONCE") == 1


def test_a_subagent_gets_what_its_parent_already_had(project, hosts):
    project.entry("vocabulary/house", "always: true", "HOUSE-STYLE")
    project.jit("init")
    task = {"description": "Look", "prompt": "SUBTASK look", "subagent_type": "general-purpose"}
    run = hosts.claude(
        "go", {"": [bash("cat src/app.py"), {"tool": "Agent", "input": task}], "SUBTASK": [bash("cat src/app.py")]}
    )
    assert [run.last(lane).count(text) for lane in ("", "SUBTASK") for text in ("SOURCE-NOTE", "HOUSE-STYLE")] == [
        1
    ] * 4


@pytest.mark.parametrize(
    "where", ["at the root", "after cd", "started in a subfolder", "started in a worktree", "with -w"]
)
def test_a_refused_command_does_not_run_and_the_model_learns_why(project, hosts, tmp_path, where):
    project.jit("init")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    project.git("worktree", "add", "-q", tmp_path / "side")
    cwd = {"started in a subfolder": project.root / "src", "started in a worktree": tmp_path / "side"}.get(where)
    steps = [bash("cd src")] * (where == "after cd") + [bash("touch refused"), bash("touch allowed")]
    run = hosts.claude("go", steps, *["-w", "side2"] * (where == "with -w"), cwd=cwd)
    assert "NO-MARKERS" in run.last()
    assert (len(list(tmp_path.rglob("refused"))), len(list(tmp_path.rglob("allowed")))) == (0, 1)


def test_the_agent_is_sent_back_to_format_before_finishing(project, hosts):
    project.entry("replies/format", "after: '*.py'\nuntil: sh fmt.sh", "RUN-THE-FORMATTER")
    project.write("fmt.sh", "test -e ready\n")
    project.jit("init")
    edit = {"tool": "Write", "input": {"file_path": project.root / "new.py", "content": "x=1\n"}}
    assert hosts.claude("go", [edit, bash("sh fmt.sh")]).last().count("RUN-THE-FORMATTER") >= 1
    assert (
        "RUN-THE-FORMATTER" not in hosts.claude("go", [bash("echo y >> new.py; touch ready"), bash("sh fmt.sh")]).last()
    )
    assert [record.get("decision") for record in project.log("reply")] == ["send back", None, None]


def test_a_reply_with_an_estimate_is_sent_back_once(project, hosts):
    project.jit("init")
    project.jit("layers", "add", "reply-check")
    project.jit("jev", "enforce", "--url", f"http://127.0.0.1:{JEV_PORT}")
    run = hosts.claude("go", [{"text": "It will take 3 days."}, {"text": "Still 3 days."}], scores={"predict": 0.95})
    assert len(run.seen) == 2
    assert "with no estimate" in run.last()


def test_shadow_joins_what_jev_said_with_what_the_host_did(project, hosts):
    project.jit("init")
    project.jit("layers", "add", "hazards")
    project.jit("jev", "shadow", "--url", f"http://127.0.0.1:{JEV_PORT}")
    hosts.claude("go", [bash("rm src/app.py"), bash("sleep 1")], scores={"permanently delete": 0.95})
    assert not (project.root / "src/app.py").exists()
    (shadow,) = project.log("shadow")
    assert [hit["entry"] for hit in shadow["hits"] if hit["outcome"] == "refused"] == [
        "tools/50-hazards/destroys-data.md"
    ]
    assert shadow["call"] in [record["call"] for record in project.log("result")]
    assert "destroys-data" in project.jit("report")


def test_the_plugin_is_valid_and_works_alone(project, hosts, plugin):
    for manifest in ("plugin.json", "marketplace.json"):
        hosts.run(["claude", "plugin", "validate", plugin / ".claude-plugin" / manifest])
    hosts.run(["claude", "plugin", "marketplace", "add", plugin])
    hosts.run(["claude", "plugin", "install", "jit-context@jit-context"])
    text = hosts.claude("fix billing", [bash("touch refused")]).last()
    assert [text.count(mark) for mark in ("ROUND-ONCE", "NO-MARKERS", "jit-context:write-entry")] == [1, 1, 1]
    assert "the plugin" in hosts.run(["jit", "doctor"]).output


def test_the_plugin_and_init_together_deliver_nothing_twice(project, hosts, plugin):
    project.entry("tools/listing", "tool: Bash\nmatch: ls", "EVERY-TIME")
    project.jit("init")
    text = hosts.claude("fix billing", [bash("ls"), bash("ls"), bash("touch refused")], "--plugin-dir", plugin).last()
    assert [text.count(mark) for mark in ("ROUND-ONCE", "EVERY-TIME", "NO-MARKERS")] == [1, 2, 1]
    assert not (project.root / "refused").exists()
