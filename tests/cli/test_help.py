import re
import shlex

import pytest
import typer

from jit_context.cli.app import COMMANDS, make_app
from jit_context.cli.examples import EXAMPLES


def every_command(command, typed="jit"):
    yield typed, command
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from every_command(subcommand, f"{typed} {name}")


EVERY_COMMAND = dict(every_command(typer.main.get_command(make_app())))


def test_every_command_and_subcommand_has_an_example_of_itself():
    assert set(EXAMPLES) == set(EVERY_COMMAND)
    for typed, examples in EXAMPLES.items():
        assert examples and all(example.startswith(typed) for example in examples), typed


@pytest.mark.parametrize("example", sorted({example for examples in EXAMPLES.values() for example in examples}))
def test_an_example_uses_only_options_and_values_that_its_command_takes(example):
    words = shlex.split(example.partition(" < ")[0])
    typed = max((name for name in EVERY_COMMAND if name.split() == words[: len(name.split())]), key=len)
    assert typed != "jit"
    EVERY_COMMAND[typed].make_context(typed, words[len(typed.split()) :])  # raises on a usage error


@pytest.mark.parametrize("typed", ["jit", "jit new", "jit layers", "jit jev enforce"])
def test_help_ends_with_each_example_on_a_line_of_its_own(project, typed):
    lines = [line.strip() for line in project.jit(*typed.split()[1:], "--help").strip().splitlines()]
    assert lines[-len(EXAMPLES[typed]) :] == EXAMPLES[typed]


def test_help_groups_the_commands_in_the_order_of_use(project):
    shown = project.jit("--help")
    places = [shown.index(f" {group} ") for group in COMMANDS]
    assert places == sorted(places)


def test_help_leads_with_the_commands_that_a_newcomer_needs(project):
    listed = re.findall(r"^│ ([a-z][a-z-]+) ", project.jit("--help"), re.M)
    assert listed[:5] == ["init", "new", "dry-run", "doctor", "layers"]


def test_dry_run_calls_an_entry_broken_and_its_json_keeps_the_released_word(project):
    project.entry("tools/slip", "tool: Bash\nmatch: make\nmode: blok")
    shown = project.jit("dry-run", status=1)
    assert "broken  tools/00-manual/slip.md" in shown and "refused" not in shown
    assert project.json("dry-run", status=1)["verdicts"][0]["verdict"] == "refused"


def test_dry_run_says_that_a_rule_in_shadow_is_only_logged(project):
    project.entry("tools/trial", "tool: Bash\nmatch: make\nmode: block, shadow")
    assert "only logged" in project.jit("dry-run", "--command", "make")


def test_init_suggests_entries_only_to_a_project_that_has_none(project):
    assert "jit adopt" in project.jit("init")
    project.entry("vocabulary/billing", "keywords: billing")
    shown = project.jit("init")
    assert "jit adopt" not in shown and "jit doctor" in shown
