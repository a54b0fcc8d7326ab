import pytest

from tests.history import append_log, log_file


def test_it_counts_what_each_entry_did_and_names_those_that_did_nothing(project):
    project.entry("vocabulary/billing", "keywords: billing")
    project.entry("vocabulary/idle", "keywords: idle")
    project.entry("tools/force", "tool: Bash\nmatch: git push --force\nmode: block")
    project.entry("tools/trial", "tool: Bash\nmatch: git push\nmode: block, shadow")
    project.prompt("billing")
    project.prompt("billing again")
    project.bash("git push --force")
    project.bash("git push --force origin")
    result = project.json("stats")
    assert {row.pop("entry"): {key: n for key, n in row.items() if n} for row in result["entries"]} == {
        "tools/00-manual/force.md": {"refused": 2},
        "tools/00-manual/trial.md": {"shadow": 2},
        "vocabulary/00-manual/billing.md": {"delivered": 1},
    }
    assert result["never_fired"] == ["vocabulary/00-manual/idle.md"]
    assert "█" * 12 in project.jit("stats")


def test_an_entry_that_paused_a_call_or_masked_its_output_has_fired(project):
    project.entry("vocabulary/pushing", "before: git push")
    project.entry("tools/numbers", "tool: Bash\nfield: output\nmatch: ~CUS-[0-9]+\nmode: mask")
    project.bash("git push")
    call = {"tool_name": "Bash", "tool_input": {"command": "./list"}, "tool_response": {"stdout": "CUS-12"}}
    project.hook("PostToolUse", **call)
    result = project.json("stats")
    assert [(row["delivered"], row["masked"]) for row in result["entries"]] == [(0, 1), (1, 0)]
    assert result["never_fired"] == []


def test_context_is_set_against_loading_everything_into_each_window(project):
    project.entry("vocabulary/billing", "keywords: billing", "b" * 100)
    project.entry("vocabulary/idle", "keywords: idle", "i" * 900)
    project.start()
    given = project.prompt("billing").context
    project.start("compact")
    project.hook("SubagentStart", agent_id="helper")
    assert project.json("stats")["context"] == {"delivered_bytes": len(given), "everything_bytes": 3000, "contexts": 3}


@pytest.mark.parametrize("mode", ["enforce", "shadow"])
def test_keywords_that_jev_keeps_rejecting_are_named(project, jev, mode):
    jev.switch_on(project, mode)
    jev.scores = {"Shipping": 0.9}
    project.entry("vocabulary/billing", "title: Billing\nkeywords: charge")
    project.entry("vocabulary/shipping", "title: Shipping\nkeywords: parcel")
    for session in ("one", "two"):
        project.prompt("who is in charge of the parcel?", session_id=session)
    project.log("shadow", wait_for=2 * (mode == "shadow"))
    rejected = {"keyword": "charge", "entry": "vocabulary/00-manual/billing.md", "rejected": 2, "asked": 2}
    assert project.json("stats")["rejected_keywords"] == [rejected]
    assert "charge: 2 of 2 times" in project.jit("stats")


def test_hook_times_span_rotated_logs_and_leave_out_background_requests(project):
    append_log(project, *({"event": "tool", "ms": ms} for ms in range(1, 51)), suffix=".3")
    append_log(project, *({"event": "tool", "ms": ms} for ms in range(51, 101)), {"event": "shadow", "ms": 900})
    assert project.json("stats")["hook_ms"]["all"] == {"events": 100, "p50": 50, "p95": 95}


def test_since_leaves_out_older_records(project):
    append_log(project, {"event": "prompt", "time": 1000})
    assert "Try a longer --since" in project.jit("stats", "--since", "7d")
    project.prompt("hello")
    assert [project.json("stats", *since)["events"] for since in ([], ["--since", "7d"])] == [2, 1]


def test_odd_lines_are_counted_and_names_stay_text(project):
    odd = [{"ms": "slow"}, {"ms": float("nan")}, {"hits": [7]}, {"hits": {}}, {"jev": []}, {"v": 2}, {"session": []}]
    hit = {"entry": "tools/[red]x[/red]\x1b[2J.md", "outcome": "refused"}
    append_log(project, "{cut", "[]", *({"event": "tool"} | fields for fields in odd), {"event": "tool", "hits": [hit]})
    output = project.jit("stats")
    assert "tools/[red]x[/red]\\x1b[2J.md" in output
    assert "Skipped 9 broken lines." in output


def test_with_no_log_it_says_what_to_do(project):
    assert "Run `jit init`" in project.jit("stats")
    assert str(log_file(project)) in project.json("stats")["message"]
