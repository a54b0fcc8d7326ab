"""An agent that is asked to remember something is told how to write an entry."""

import shlex

import pytest

ASKING = [
    "Remember this: we deploy on Tuesdays.",
    "That worked. Please remember that the tests need Docker",
    "ok, and remember to use pnpm here",
    "can you remember this for next time?",
    "From now on, squash before merging",
    "Don't forget this for next time",
    "Remember when adding a migration to bump the version",
    "We use pnpm, not npm, remember this",
    "Important: remember that we use pnpm",
    "save this to memory",
    "Can you add this to CLAUDE.md?",
    "put that in the `AGENTS.md`",
    "let's update web/AGENTS.md with what we learnt",
]
NOT_ASKING = [
    "do you remember what service we used?",
    "I don't remember the error",
    "Remember when the build broke?",
    "update the AGENTS.md parser tests",
    "write the tests as described in AGENTS.md",
    "add a route following the conventions in CLAUDE.md",
    "Don't add this to AGENTS.md",
    "Add a remember me checkbox",
    "What does AGENTS.md say about tests?",
    "<task-notification>Remember this.</task-notification>",
]


def test_only_a_request_to_keep_something_is_answered(project):
    def is_told(prompt):
        return "jit new" in project.evaluate("UserPromptSubmit", prompt=f"Hello.\n{prompt}")["context"]

    assert [prompt for prompt in ASKING + NOT_ASKING if is_told(prompt)] == ASKING


@pytest.mark.parametrize("fields", [{}, {"turn_id": "1"}], ids=["claude", "codex"])
def test_it_is_told_once_a_session_and_only_to_the_agent(project, fields):
    first, second = (project.prompt("Remember this.", **fields) for _ in range(2))
    assert "jit new" in first.context and first.message == "" and second.raw == {}


def test_each_command_that_it_shows_writes_a_sound_entry(project):
    project.write("src/db/a.py")
    lines = [line.partition(": jit ")[2] for line in project.prompt("Remember this.").context.splitlines()]
    for number, line in enumerate(filter(None, lines)):
        project.jit(*shlex.split(line.replace("NAME", f"lesson-{number}")))
    assert len(project.json("list")["entries"]) == 4
    project.jit("check")
