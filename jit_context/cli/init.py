from enum import StrEnum
from typing import Annotated

import typer

from jit_context import system
from jit_context.cli import building
from jit_context.cli.output import Base, say
from jit_context.install.registration import register
from jit_context.sources.manual import make_tree, project_root


class Host(StrEnum):
    claude = "claude"
    codex = "codex"


def command(
    base: Base = None,
    host: Annotated[Host, typer.Option(help="The coding agent to register with.")] = Host.claude,
    user: Annotated[bool, typer.Option("--user", help="Register for every project of yours.")] = False,
    team: Annotated[bool, typer.Option(help="Add a committed line that tells teammates how to get the hooks.")] = True,
) -> None:
    """Make this project's tree and register the hooks. Running it again changes nothing."""
    root = project_root(base)
    has_project = not (user and root == system.home())
    changed = register(root, host, "user" if user else "local", team and has_project)
    for path in changed:
        say(f"Updated {path}")
    if not changed:
        say("The hooks are registered already.")
    if has_project:
        tree = make_tree(root)
        building.print_problems(building.rebuild(tree), ("error",))
        say(f"Entries go in {tree.folder}")
    if host == Host.codex:
        say("Codex skips a hook that you have not trusted, without a word. Start `codex` here,", "yellow")
        say("trust the project and its hooks when it asks, then run `jit doctor` to be sure.", "yellow")
    say()
    say("Next, write an entry, or start from what is already there:", bold=True)
    say("  jit new vocabulary billing --keywords 'billing, invoice'")
    say("  jit layers add git-safety    ready-made rules")
    say("  jit generate                 entries from your READMEs and decision records")
    say("  jit import                   entries from other tools' rules")
    say(f"Then try it with `jit dry-run --prompt 'fix billing'`, and start a new {host.capitalize()} session.")
