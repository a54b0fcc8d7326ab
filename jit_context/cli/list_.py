from jit_context.cli.output import Base, Json, find_tree, print_json, print_table, say
from jit_context.index.tree import DIMENSIONS
from jit_context.insight.listing import describe


def command(base: Base = None, json: Json = False) -> None:
    """List the entries that are in force, and those that are not."""
    tree = find_tree(base)
    entries = [describe(entry) for dimension in reversed(DIMENSIONS) for entry in tree.entries(dimension)]
    problems = [problem for dimension in DIMENSIONS for problem in tree.listed(dimension, "problem")]
    if json:
        print_json({"entries": entries, "not_in_force": problems})
        return
    if entries:
        print_table(
            ("Entry", "Mode", "Fires on", "Title"), ([e["entry"], e["mode"], e["trigger"], e["title"]] for e in entries)
        )
    else:
        say("There are no entries yet. Write one with `jit new`, or see `jit layers`.")
    for problem in problems:
        say(problem, "red")
