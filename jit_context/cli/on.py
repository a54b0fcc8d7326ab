from typing import Annotated

import typer

from jit_context import system, user_files
from jit_context.cli.output import Base, find_stack, say
from jit_context.errors import JitError
from jit_context.insight.whereabouts import entries_named, name_in_trees, with_nested_trees
from jit_context.runtime import log, switches


def command(
    name: Annotated[str, typer.Argument(help="An entry or a layer. Without one, all.", metavar="[ENTRY|LAYER]")] = "",
    base: Base = None,
) -> None:
    """Put back in force what you switched off with `jit off`."""
    stack = find_stack(base)
    project = stack.top
    before = switches.read(project)
    if not before:
        say(f"Nothing is off in {project}.")
        return
    lifted = list(before)
    if name:
        # The name may be spelt otherwise than it was for `jit off`, or be a layer that holds several of those.
        trees = with_nested_trees(stack)
        wanted = set(entries_named(trees, name_in_trees(trees, name)))
        lifted = [one for one in before if one == name or (wanted and wanted.issuperset(entries_named(trees, one)))]
    if not lifted:
        raise JitError(
            f'"{name}" is not off by itself. Off are: {switches.describe(before)}. Name one, or run `jit on`.'
        )
    with user_files.locked(system.state_folder()):
        still_off = {one: until for one, until in switches.read(project).items() if one not in lifted}
        switches.write(project, still_off)
    log.write_override(stack.main, log.ON, [], name)
    say(f"Back in force: {switches.describe(dict.fromkeys(lifted, switches.UNTIL_SWITCHED_ON))}.", bold=True)
    if still_off:
        say(f"Still off: {switches.describe(still_off)}.", "yellow")
