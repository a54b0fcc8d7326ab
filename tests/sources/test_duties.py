"""Which lines of an instruction file are duties, and that splitting loses and repeats none."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jit_context.sources.instructions.split import Known, split

FILLER = "This only makes the section long enough to be worth an entry of its own. " * 9
CODE = "".join(f"step({number})\n" for number in range(80))
ROWS = "".join(f"| row {number} | tells something |\n" for number in range(30))


def duties(text):
    return split(f"## Notes\n\n{FILLER}\n\n{text}\n", Known(), may_stay_whole=False).duties


@pytest.mark.parametrize(
    ("text", "duty"),
    [
        (
            "- Tabs.\n- Do **not**\n  wrap lines.\n  - Even long ones.",
            "- Do **not**\n  wrap lines.\n  - Even long ones.",
        ),
        ("You _must_ ask.\nThen wait.\n\nIt is slow.", "You _must_ ask.\nThen wait."),
        ("Always run:\n\n```sh\nmake\n```\n\nIt is slow.", "Always run:\n\n```sh\nmake\n```"),
        ("Don’t print.\n\n**Exception:** scripts.\n\nLogs rotate.", "Don’t print.\n\n**Exception:** scripts."),
        (f"When releasing:\n\n- {FILLER}\n- Never tag twice.", "When releasing:\n\n- Never tag twice."),
        ("1. Build.\n2. Never skip tests.\n3. Ship.", "1. Build.\n2. Never skip tests.\n3. Ship."),
        (f"| a | b |\n|---|---|\n{ROWS}| x | never null |", "| a | b |\n|---|---|\n| x | never null |"),
        (f"### Code\n\n```\n{CODE}# never this\nbad()\n\nok()\n```", "### Code\n\n```\n# never this\nbad()\n```"),
        (
            f"### Map\n\n```\n{CODE}shop/\n├── api/\n├── web/\n│   ├── a/\n│   └── gen/  # do not edit\n```",
            "### Map\n\n```\nshop/\n├── web/\n│   └── gen/  # do not edit\n```",
        ),
        (
            f"**Web**\n\n{FILLER}\n\n**Releases**\n\n{FILLER}\n\nNever tag twice.",
            "**Releases**\n\nNever tag twice.",
        ),
        (f"1. {FILLER}\n2. {FILLER}\n3. Never skip tests.\n4. {FILLER}\n5. {FILLER}", "3. Never skip tests."),
        ("カード番号の保存は禁止です。", "カード番号の保存は禁止です。"),
    ],
    ids=[
        "item",
        "paragraph",
        "lead-in",
        "exception",
        "condition",
        "steps",
        "row",
        "code",
        "drawn-tree",
        "label",
        "long",
        "japanese",
    ],
)
def test_a_duty_is_whole_and_under_its_heading(text, duty):
    assert duties(text) == f"## Notes\n\n{duty}"


@pytest.mark.parametrize("text", ["Mustard is yellow.", "Set `always_run` to true.", "Whenever you like."])
def test_a_duty_word_inside_another_is_none(text):
    assert not duties(text)


@pytest.mark.parametrize(
    ("heading", "item", "count", "is_rules"),
    [
        ("1. Non-Negotiable Rules", "Small steps, each with a test", 40, True),
        ("Code conventions", "Small steps, each with a test", 8, True),
        ("Database", "Prefer small steps, each with a test", 8, True),
        ("Database", "Postgres holds the orders and carts", 8, False),
        ("Speed tips", "Prefer small steps, each with a test", 8, False),
    ],
)
def test_a_plain_list_of_rules_is_all_duties(heading, item, count, is_rules):
    parts = split(f"## {heading}\n\n" + f"- {item}\n" * count, Known(), may_stay_whole=False)
    assert (bool(parts.duties), bool(parts.topics)) == (is_rules, not is_rules)


@pytest.mark.parametrize(("subsections", "is_rules"), [(2, True), (8, False)])
def test_a_rules_heading_speaks_for_its_subsections_unless_it_heads_a_chapter(subsections, is_rules):
    items = "- Postgres holds the orders and carts\n" * 25
    text = "## Development rules\n\n" + "".join(f"### Part {number}\n\n{items}\n" for number in range(subsections))
    parts = split(f"{text}### Naming rules\n\n- {FILLER}\n", Known(), may_stay_whole=False)
    assert ("Postgres" in parts.duties, bool(parts.topics)) == (is_rules, not is_rules)
    assert FILLER in parts.duties


def test_a_block_does_not_run_into_the_one_that_is_now_above_it():
    assert (
        duties(f"- Never wrap.\n- {FILLER}\n---\n<web>\nNever poll.")
        == "## Notes\n\n- Never wrap.\n\n<web>\nNever poll."
    )


def test_a_tag_around_the_file_hides_no_heading():
    text = f"<instructions>\n## Tax\n{FILLER}\n## Mail\n{FILLER}\n</instructions>\n"
    assert [topic.title for topic in split(text, Known()).topics] == ["Tax", "Mail"]


BLOCKS = [
    "# Title {}",
    "## Section {}",
    "### Part {}",
    "Underlined {}\n---",
    "Never do thing {}.",
    f"Text {{}}. {FILLER}",
    "Lead-in {}:",
    "**Label {}**",
    "<tag{}>",
    f"- item {{}} {FILLER}\n- item must hold\n  - below",
    f"```\n{CODE}always({{}})\n```",
    f"```\n{CODE}unclosed({{}})",
    f"| a | b |\n|---|---|\n{ROWS}| {{}} | never |",
    "<!-- comment {} -->",
    "[link{}]: https://example.com",
    "> Quote {}: do not.",
    "---",
]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(BLOCKS), st.sampled_from(["\n", "\n\n"])), max_size=12))
def test_every_line_has_a_place_and_a_second_split_adds_nothing(blocks):
    text = "".join(block.format(number) + gap for number, (block, gap) in enumerate(blocks))
    parts = split(text, Known(), may_stay_whole=False)
    bodies = [parts.in_place, *(topic.text for topic in parts.topics)]
    placed = "\n".join(bodies).split("\n")
    assert set(text.split("\n")) <= {"", *placed}
    assert all(placed.count(line) == 1 for line in placed if FILLER in line)
    assert all(line in parts.in_place for line in placed if "never" in line.lower() or "must" in line)
    assert not split(parts.in_place, Known(), may_stay_whole=False).topics
