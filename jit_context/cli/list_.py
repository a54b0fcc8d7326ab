import shutil

from jit_context.cli.output import Base, Json, find_tree, print_json, say
from jit_context.compiler.problems import shorten
from jit_context.index.tree import DIMENSIONS
from jit_context.insight.listing import describe
from jit_context.system import printable

_WIDTH_IN_A_PIPE = 100
_LEAST_ROOM = 12


def command(base: Base = None, json: Json = False) -> None:
    """List the entries that are in force, and those that are not."""
    tree = find_tree(base)
    entries = [describe(entry) for dimension in reversed(DIMENSIONS) for entry in tree.entries(dimension)]
    disabled = [file for dimension in reversed(DIMENSIONS) for file in tree.listed(dimension, "disabled")]
    problems = [problem for dimension in DIMENSIONS for problem in tree.listed(dimension, "problem")]
    if json:
        print_json({"entries": entries, "disabled": disabled, "not_in_force": problems})
        return
    width = shutil.get_terminal_size((_WIDTH_IN_A_PIPE, 0)).columns
    for entry in entries:
        say(_fit(f"{entry['entry']}  {entry['mode']}  ", entry["title"], width), bold=True)
        say(_fit("    ", entry["trigger"], width))
    for file in disabled:
        say(f"{file}  off (enabled: false)", "yellow")
    if not entries and not disabled:
        say("There are no entries yet. Write one with `jit new`, or see `jit layers`.")
    for problem in problems:
        say(problem, "red")


def _fit(start: str, rest: str, width: int) -> str:
    """The start is never cut, so that a file's name can be copied."""
    room = width - len(start)
    return (start + shorten(printable(rest), room) if room >= _LEAST_ROOM else start).rstrip()
