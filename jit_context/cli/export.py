from typing import Annotated

import typer

from jit_context.cli.output import Base, Json, find_tree, print_json, say, say_block
from jit_context.sources.instructions.export import export


def command(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the index, and write nothing.")] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """List the entries in AGENTS.md or its kin, for agents that have no hooks.

    The list goes into a marked block, and the rest of the file is kept.
    """
    exports = export(find_tree(base), dry_run)
    if json:
        files = [{"file": one.file, "changed": one.is_changed, "bytes": len(one.index.encode())} for one in exports]
        print_json({"files": files, "notices": [one.notice for one in exports if one.notice], "dry_run": dry_run})
        return
    for one in exports:
        if dry_run:
            say(f"In {one.file}:", bold=True)
            say_block(one.index)
        elif one.is_changed:
            say(f"Wrote the index into {one.file} ({len(one.index.encode()):,} bytes).")
        else:
            say(f"The index in {one.file} is up to date.")
        if one.notice:
            say(one.notice, "yellow")
