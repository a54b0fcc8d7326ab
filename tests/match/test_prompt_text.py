"""Only the person's own words count."""

import pytest

from jit_context.index.passages import split_off_pasted, without_hosts
from jit_context.match.mentioned import mentioned_paths
from jit_context.match.prompt_text import own_words
from jit_context.model.event import PROMPT, Event


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("<system_instruction>\nYou work in Conductor.\n</system_instruction>\n\nfix it", "fix it"),
        ("<ide_opened_file>The user opened billing.py</ide_opened_file>fix it", "fix it"),
        ("fix <ide_selection>total = 1</ide_selection> it <system-reminder>Plan.</system-reminder>", "fix it"),
        ("<system_instruction>a <system-reminder>b</system-reminder> c</system_instruction> fix it", "fix it"),
        ("<task-notification>done</task-notification>\nRead the output file to retrieve the result: /tmp/a", ""),
        ("<system_notification>The build has ended", ""),
        ('<teammate-message teammate_id="a" color="blue">billing is done</teammate-message>', ""),
        ("Stop hook feedback:\n[./check]: the billing tests fail", ""),
        ('<hook_prompt hook_run_id="1">run the tests</hook_prompt>', ""),
        ("<bash-input>ls</bash-input><bash-stdout>billing</bash-stdout>", ""),
        (
            "<command-message>go</command-message><command-name>/go</command-name><command-args>fix</command-args>",
            "/go fix",
        ),
        ("<user_info>linux</user_info><user_query>fix it</user_query>", "fix it"),
        ("# Context from my IDE setup:\n## Open tabs:\n- billing.py\n## My request for Codex:\nfix it", "fix it"),
        ("# Files mentioned by the user:\n## a: /b/a.png\n## My request for Codex:\nfix it", "## a: /b/a.png fix it"),
        ("[Request interrupted by user] [Image #1] fix it", "fix it"),
        ("Implement the following plan:\n\nRound each line.", "Round each line."),
        ("what does <system_instruction> mean?", "what does <system_instruction> mean?"),
        ("<user_story>refunds</user_story> in a <div>b</div>", "<user_story>refunds</user_story> in a <div>b</div>"),
        ("why is the Stop hook feedback: empty?", "why is the Stop hook feedback: empty?"),
        ("<", "<"),
    ],
)
def test_what_a_host_added_is_left_out(prompt, expected):
    assert own_words(prompt).split() == expected.split()


def test_a_link_loses_its_host_and_keeps_its_path():
    text = "see (https://me@stripe.com:443/billing), github.com/shop, git@github.com:shop and 请看http://a.cn的文档"
    assert without_hosts(text).split() == ["see", "(", "/billing),", "shop,", "shop", "and", "请看", "的文档"]
    assert without_hosts("www.billing.io is down").split() == ["is", "down"]


@pytest.mark.parametrize(
    ("typed", "pasted"),
    [
        ("why?", "```\ntoken expired\n```"),
        ("why?", "12:01:07 [warn] token expired\n12:01:08 [warn] retry 1/3"),
        ("why?", '  File "a.py", line 12, in <module>\n    return total'),
        ("two things\n1) total in src/a/b.py:12\nand the page", ""),
    ],
)
def test_pasted_text_is_told_from_typed_text(typed, pasted):
    found = split_off_pasted(f"{typed}\n{pasted}")
    assert [part.split() for part in found] == [typed.split(), pasted.replace("```", "").split()]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("look at src/a.py, then (docs/new.md).", ["src/a.py", "docs/new.md"]),
        ('@src/a.py#L3 and @"my docs/b.md"', ["src/a.py", "my docs/b.md"]),
        ("see [the code](src/a.py:12) or `setup.cfg`", ["src/a.py", "setup.cfg"]),
        ("add app/(shop)/[id]/page.tsx under ./src and lib/", ["app/(shop)/[id]/page.tsx", "src", "lib"]),
        ("is the Makefile right?", ["Makefile"]),
        ("请修改src/a.py文件", ["src/a.py"]),
        ("src and/or Node.js, e.g. HTTP/1.1 from origin/main", []),
        ("https://example.com/src/a.py, example.com/src/a.py or me@example.com", []),
        ("<ide_opened_file>The user opened src/a.py</ide_opened_file> go on", []),
        ("看一下@src/a.py", ["src/a.py"]),
        ("at save(src/a.py:3)", ["src/a.py"]),
    ],
)
def test_a_path_is_named_with_or_without_an_at_sign(tmp_path, prompt, expected):
    (tmp_path / "src").mkdir()
    for name in ("src/a.py", "setup.cfg", "Makefile"):
        (tmp_path / name).touch()
    event = Event(PROMPT)
    event.text, event.cwd = prompt, tmp_path.as_posix()
    assert mentioned_paths(event) == [f"{event.cwd}/{name}" for name in expected]
