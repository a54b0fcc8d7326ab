import time
from typing import Annotated

import typer

from jit_context import system, user_files
from jit_context.cli.output import Base, find_stack, plural, say
from jit_context.errors import JitError
from jit_context.index.tree import label_of
from jit_context.insight.figures import parse_span
from jit_context.insight.whereabouts import entries_named, name_in_trees, with_nested_trees
from jit_context.runtime import log, switches

_MOST_SHOWN = 10


def command(
    name: Annotated[str, typer.Argument(help="An entry or a layer. Without one, all.", metavar="[ENTRY|LAYER]")] = "",
    span: Annotated[str, typer.Option("--for", help="How long, such as 30m, 1h or 2d.", metavar="TIME")] = "",
    base: Base = None,
) -> None:
    """Switch entries off for you alone, in this project, until you run `jit on`."""
    stack = find_stack(base)
    until = time.time() + parse_span(span, "--for") if span else switches.UNTIL_SWITCHED_ON
    trees = with_nested_trees(stack)
    name = name_in_trees(trees, name)
    if name and entries_named(trees, f"{name}.md") and entries_named(trees, f"{name}/"):
        say(f'"{name}" is both an entry and a folder. This is the entry; for the folder, write {name}/', "yellow")
        name += ".md"
    named = entries_named(trees, name)
    if name and not named:
        raise JitError(f'No entry or layer in force is called "{name}". `jit list` shows them.')
    project = stack.top
    with user_files.locked(system.state_folder()):
        switches.write(project, switches.read(project) | {name: until})
    log.write_override(stack.main, log.OFF, named if name else [], name)
    say(f"Off for you in {project}: {switches.describe({name: until})}.", bold=True)
    if name:
        for prefix, file in named[:_MOST_SHOWN]:
            say(f"  {label_of(prefix)}{file}")
        if len(named) > _MOST_SHOWN:
            say(f"  ... and {plural(len(named) - _MOST_SHOWN, 'more entry')}")
        if (tree_count := len({prefix for prefix, _ in named})) > 1:
            say(
                f"That name is in {tree_count} trees, and is off in each."
                " To switch off a nested or personal entry alone, run `jit on`, and then give its path.",
                "yellow",
            )
    say("`jit on` puts it back in force.")
