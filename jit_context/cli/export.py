from typing import Annotated

import typer

from jit_context.cli.output import Base, Json, find_tree, print_json, say, say_block
from jit_context.sources.instructions.export import export, render_index


def command(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the index, and write nothing.")] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """List the entries in AGENTS.md, for agents that have no hooks.

    The list goes into a marked block, and the rest of the file is kept.
    """
    tree = find_tree(base)
    exports = export(tree, dry_run)
    if json:
        files = [{"file": one.file, "changed": one.is_changed, "bytes": one.size} for one in exports]
        print_json({"files": files, "dry_run": dry_run})
    elif dry_run:
        say_block(render_index(tree))
    else:
        for one in exports:
            if one.is_changed:
                say(f"Wrote the index into {one.file} ({one.size:,} bytes).")
            else:
                say(f"The index in {one.file} is up to date.")
