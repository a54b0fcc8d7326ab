"""Much of something is checked whole, or the user is told."""

import pytest

from jit_context.model import limits
from jit_context.model.event import TOOL, Abilities, Event
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict
from jit_context.runtime import duplicates, host_gaps
from jit_context.runtime.session_file import without_dead_lines

FILLER = "just a line of text\n" * 55_000


def test_the_end_of_a_heredoc_of_over_a_megabyte_is_checked(project):
    project.entry("tools/rule", "tool: Edit|Write\nfield: content\nmatch: debugger\nmode: block")
    assert project.bash(f"cat > a.js <<'EOF'\n{FILLER}debugger\nEOF").decision == "deny"


@pytest.mark.parametrize(
    ("ending", "decision"), [("DO NOT EDIT", "deny"), (FILLER * 16, "ask")], ids=["long", "too long"]
)
def test_a_long_file_is_looked_into_and_past_the_limit_the_user_is_asked(project, ending, decision):
    project.entry("tools/marked", "tool: Edit\ncontains: DO NOT EDIT\nmode: block")
    project.entry("tools/published", "tool: Bash\nfield: published\nmatch: DO NOT EDIT\nmode: block")
    project.write("long.txt", FILLER + ending)
    for reply in (project.edit("long.txt"), project.bash("gh pr create --body-file long.txt")):
        assert reply.decision == decision
        assert (limits.FILE_READ.notice("long.txt") in reply.message) == (decision == "ask")


def test_every_file_of_a_long_patch_is_shown_to_jev(project, jev):
    project.entry("vocabulary/money", "description: Rounding money in invoices")
    jev.scores = {"Rounding money": 0.95}
    files = [f"src/file{number}.py" for number in range(40)] + ["src/invoices.py"]
    patch = "".join(f"*** Add File: {file}\n+x\n" for file in files)
    reply = project.call("apply_patch", {"command": f"*** Begin Patch\n{patch}*** End Patch"}, turn_id="t")
    assert "MONEY" in reply.context
    assert all(file.encode() in b"".join(jev.bodies) for file in files)


def test_too_many_always_entries_are_told_and_all_come_in_the_end(project):
    for number in range(201):
        project.entry(f"vocabulary/e{number:03}", "always: true")
    start = project.start()
    assert limits.ALWAYS_ENTRIES.notice() in start.message
    given = start.context + "".join(project.prompt("go on").context for _ in range(4))
    assert [given.count(f"E{number:03}") for number in range(201)] == [1] * 201


def test_too_many_keyword_hits_are_told(project):
    for number in range(121):
        project.entry(f"vocabulary/e{number}", f"keywords: word{number}")
    reply = project.prompt(" ".join(f"word{number}" for number in range(121)))
    assert limits.KEYWORD_ENTRIES.notice() in reply.message


def test_a_burst_of_events_leaves_a_small_session():
    claims = "".join(f"\n{duplicates.KEY}{number} tool\t99999999999 via" for number in range(5000))
    kept = without_dead_lines(f"\nstart\t/shop{claims}\n".encode(), "attempt")
    assert len(kept) < 10_000 and b"start\t/shop" in kept and b" 4999 tool" in kept


def test_notices_that_a_host_cannot_carry_end_by_saying_so():
    event, verdict = Event(TOOL), Verdict()
    event.abilities = Abilities()
    event.abilities.can_tell_user = False
    verdict.for_user = [f"Rule {number} is broken." for number in range(100)]
    host_gaps.after_deciding(event, verdict, Session())
    assert "Rule 0 is" in verdict.context and verdict.context.endswith(limits.CARRIED.notice())
    assert len(verdict.context) <= limits.CARRIED.most
