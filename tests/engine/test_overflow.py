"""What happens when more applies than one event can take."""

import re

import pytest

from jit_context.engine.delivery import specificity_of


def filler(size):
    return "Some plain filler.\n" * (size // 19)


def marks(text):
    return re.findall(r"MARK-(\w+)", text)


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("src/workers/", "src/"),
        ("*.ts", "**/*"),
        ("src/**/*.ts", "src/**"),
        ("**/*.test.ts", "**/*.{ts,tsx,js,jsx,mjs}"),
        ("^src/workers/", r"\.ts$"),
        ("package.json", "*.json"),
    ],
)
def test_a_pattern_that_names_more_is_more_specific(narrow, wide):
    assert specificity_of(narrow) > specificity_of(wide)


def test_the_most_specific_trigger_goes_first(project):
    globs = {"a": "**/*", "b": "*.ts", "c": "src/", "d": "src/workers/, **/*"}
    for name, glob in globs.items():
        project.entry(f"paths/{name}", f"globs: '{glob}'", f"MARK-{name}\n{filler(6000)}")
    assert [marks(project.read("src/workers/a.ts").context) for _ in range(5)] == [["d"], ["c"], ["b"], ["a"], []]


def test_a_folders_entry_goes_before_a_topic_that_its_file_fires(project):
    project.entry("vocabulary/topic", "keywords: zebra\nglobs: /web/app/one.ts", "MARK-topic")
    project.entry("paths/duties", "within: /web/", "MARK-duties")
    assert marks(project.read("web/app/one.ts").context) == ["duties", "topic"]


def handbook(project, name="vocabulary/handbook", trigger="keywords: handbook", newline="\n"):
    topics = ["Logging", "Caching", "Queues", "Deploys", "Backups", "Metrics", "Refunds", "Uploads"]
    sections = [f"## {topic}\n\nMARK-{topic}\n```sh\n# no heading\n```\n{filler(1700)}" for topic in topics]
    file = project.entry(name, trigger, "\n".join(["# Handbook\n\nMARK-opening\n", *sections]))
    file.write_bytes(file.read_bytes().replace(b"\n", newline.encode()))
    return file


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_long_entry_gives_its_opening_its_best_sections_and_the_lines_of_the_rest(project, newline):
    lines = handbook(project, newline=newline).read_text().splitlines()
    context = project.prompt("what does the handbook say on refunds?").context
    assert marks(context) == ["opening", "Refunds"]
    listed = re.findall(r"^- (.+): lines (\d+)-\d+$", context, re.MULTILINE)
    assert len(listed) == 7
    assert all(lines[int(line) - 1] == f"## {title}" for title, line in listed)
    assert not project.prompt("the handbook again").context
    assert "the sections that fit best" in project.jit("rebuild")


def test_an_edit_picks_sections_by_its_path_and_text_and_leaves_room_for_a_short_entry(project):
    handbook(project, "paths/handbook", "globs: src/api/")
    project.entry("paths/short", "globs: src/", f"MARK-short\n{filler(2000)}")
    assert {"opening", "Uploads", "Metrics", "short"} <= set(
        marks(project.edit("src/api/uploads.py", "metrics").context)
    )


@pytest.mark.parametrize(
    "body",
    [filler(30_000), "é" * 30_000, "```\n" + filler(30_000), "".join(f"## Part {n}\ntext\n" for n in range(3000))],
    ids=["no headings", "one line", "open fence", "many headings"],
)
def test_a_long_entry_of_any_shape_is_delivered_in_part(project, body):
    project.entry("vocabulary/odd", "keywords: zebra", f"MARK-odd\n{body}")
    context = project.prompt("zebra").context
    assert marks(context) == ["odd"]
    assert ": lines " in context


@pytest.mark.parametrize("mode", ["once", "repeat"])
@pytest.mark.parametrize("agent", [{}, {"agent_id": "child"}], ids=["main", "subagent"])
def test_always_entries_that_overflow_come_with_the_very_next_events(project, agent, mode):
    for name in "abc":
        project.entry(f"vocabulary/{name}", f"always: true\nmode: {mode}", f"MARK-{name}\n{filler(6000)}")
    replies = [
        project.hook("SubagentStart" if agent else "SessionStart", **agent),
        project.bash("ls", **agent),
        project.bash("ls", event="PostToolUse", **agent),
        project.bash("ls", **agent),
    ]
    assert [marks(reply.context) for reply in replies] == [["a"], ["b"], ["c"], []]


def test_the_build_warns_of_always_entries_that_overflow(project):
    project.entry("vocabulary/a", "always: true", filler(6000))
    assert "one event takes" not in project.jit("rebuild")
    project.entry("vocabulary/b", "always: true", filler(7000))
    assert re.search(r"b\.md:1.*always: 2 entries come to 13,\d+ bytes", project.jit("rebuild"))


def test_past_the_backlog_entries_that_match_everything_are_listed_once(project):
    project.write(".claude/jit-context/config.env", "JIT_BACKLOG_KB=10\n")
    for name in "abcd":
        project.entry(f"paths/{name}", "globs: '**/*'", f"MARK-{name}\n{filler(6000)}")
    project.entry("paths/docs", "globs: docs/", "MARK-docs")
    replies = [project.start(), *(project.read("a.py") for _ in range(4))]
    replies = [reply for reply in replies if reply.context]
    assert [marks(reply.context) for reply in replies] == [["a"], ["b"], []]
    assert "c.md" in replies[2].context and "d.md" in replies[2].context
    assert ["limit of 10,000 bytes" in reply.message for reply in replies] == [False, False, True]
    assert marks(project.read("docs/a.md").context) == ["docs"]
    assert "a" in marks(project.start("compact").context + project.read("a.py").context)


def test_only_what_catch_all_entries_add_counts_against_the_backlog(project):
    for number in range(30):
        project.entry(f"vocabulary/e{number}", "always: true", f"MARK-e{number}\n{filler(5000)}")
    project.entry("paths/any", "globs: '**/*'", "MARK-any")
    replies = [project.start(), *(project.bash("true") for _ in range(30)), project.read("a.py")]
    assert len({mark for reply in replies for mark in marks(reply.context)}) == 31


def test_a_later_prompt_brings_another_section_of_a_long_entry(project):
    topics = ["refunds", "invoices", "currencies", "receipts", "discounts", "taxes", "chargebacks", "payouts"]
    sections = [f"## About {topic}\n\nMARK-{topic} explains {topic}.\n{filler(1800)}" for topic in topics]
    project.entry("vocabulary/billing", "keywords: billing", "\n\n".join(["Billing.", *sections]))
    assert marks(project.prompt("billing refunds").context) == ["refunds"]
    assert marks(project.prompt("billing payouts").context) == ["payouts"]
    assert project.prompt("billing refunds again").context == project.prompt("billing").context == ""


def test_a_backlog_setting_that_is_no_size_is_named(project):
    project.write(".claude/jit-context/config.env", "JIT_BACKLOG_KB=lots\n")
    assert "not a whole number of kilobytes" in project.jit("rebuild", status=None)
