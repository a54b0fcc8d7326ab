import shutil

from jit_context.cli.output import Base, Json, find_stack, print_json, say
from jit_context.compiler.problems import shorten
from jit_context.insight.listing import list_entries
from jit_context.system import printable

_WIDTH_IN_A_PIPE = 100
_LEAST_ROOM = 12


def command(base: Base = None, json: Json = False) -> None:
    """List the entries that apply here, and any that are off or broken."""
    stack = find_stack(base)
    listing = list_entries(stack)
    if json:
        print_json(listing)
        return
    width = shutil.get_terminal_size((_WIDTH_IN_A_PIPE, 0)).columns
    for entry in listing["entries"]:
        say(_fit(f"{entry['name']}  {entry['mode']}  ", entry["title"], width), bold=True)
        say(_fit("    ", entry["trigger"], width))
        if entry["off"]:
            say("    off for you, until `jit on`", "yellow")
        if entry["replaced_by"]:
            say(f"    its text is replaced by {entry['replaced_by']}", "yellow")
    for file in listing["disabled"]:
        say(f"{file}  off (enabled: false)", "yellow")
    if not listing["entries"] and not listing["disabled"]:
        say("There are no entries yet. Write one with `jit new`, or see `jit layers`.")
    for problem in listing["not_in_force"]:
        say(problem, "red")
    for folder in listing["other_trees"]:
        say(f"{folder} has entries of its own. Run `jit list` there to see them.")


def _fit(start: str, rest: str, width: int) -> str:
    """The start is never cut, so that a file's name can be copied."""
    room = width - len(start)
    return (start + shorten(printable(rest), room) if room >= _LEAST_ROOM else start).rstrip()
