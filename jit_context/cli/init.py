"""`jit init`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jit_context import system
from jit_context.cli import building
from jit_context.cli.output import Base, say
from jit_context.git import UNIGNORE_ADVICE, rule_that_ignores_entries
from jit_context.hosts.our_hooks import LOCAL, USER
from jit_context.hosts.setup import Setup
from jit_context.hosts.setups import DEFAULT, SETUPS
from jit_context.install.registration import is_lost_in_subfolders, register
from jit_context.install.warm import is_users_choice, remember, why_ordinary
from jit_context.sources.manual import make_tree, project_root

if TYPE_CHECKING:
    Host = str
else:
    Host = StrEnum("Host", list(SETUPS))

_HOST_HELP = f"The coding agent to register with. It may be repeated. The default is {DEFAULT.name}."
_WARM_HELP = (
    "Keep a helper running beside the coding agent, which answers sooner. That is the default where it works. "
    "--no-warm holds for all your projects, until --warm."
)


def command(
    base: Base = None,
    host: Annotated[list[Host] | None, typer.Option(help=_HOST_HELP)] = None,
    user: Annotated[bool, typer.Option("--user", help="Register for every project of yours.")] = False,
    team: Annotated[bool, typer.Option(help="Add a committed line that tells teammates how to get the hooks.")] = True,
    warm: Annotated[bool | None, typer.Option(help=_WARM_HELP, show_default=False)] = None,
) -> None:
    """Register the hooks that deliver entries to your coding agent.

    It also makes the folder for the entries, `.claude/jit-context/`. Running it again changes nothing.
    """
    root = project_root(base)
    setups = [SETUPS[name] for name in dict.fromkeys(host or [DEFAULT.name])]
    has_project = not (user and root == system.home())
    scope = USER if user else LOCAL
    reason = why_ordinary(root, setups, scope, warm)
    files = {setup.adapter.hook_files(root)[scope]: setup for setup in setups}
    faults = {path: setup.encoding_fault(path) for path, setup in files.items()}
    changed = register(root, setups, scope, team and has_project, is_warm=not reason)
    remember(reason)
    for path in changed:
        say(f"Updated {path}")
        if faults.get(path):
            say(f"Saved it as plain UTF-8. {files[path].title} cannot read a file that {faults[path]}.", "yellow")
    if not changed:
        say("The hooks are registered already.")
    _say_how_warm(reason)
    has_entries = False
    if has_project:
        ignore_file = Path(root, ".claude/.gitignore")
        is_new = not ignore_file.exists()
        tree = make_tree(root)
        if is_new:
            say(f"Wrote {ignore_file.as_posix()}, which keeps your own settings out of git. Commit it.")
        report = building.rebuild(tree)
        has_entries = any(report["entries"].values())
        building.print_problems(report, ("error",))
        say(f"Entries go in {tree.folder}")
        if rule := rule_that_ignores_entries(tree.folder):
            say(f"Git ignores them, because of {rule}. {UNIGNORE_ADVICE}", "yellow")
    for setup in setups:
        _warn_of_limits(root, setup, user)
    if not host:
        _name_other_hosts(root)
    _say_what_is_next(setups, has_entries)


def _say_how_warm(reason: str) -> None:
    if not reason:
        say("The hooks are warm: a helper starts with each session, and ends with the coding agent.")
    elif is_users_choice(reason):
        say(f"The hooks are the ordinary ones. {reason} `jit init --warm` undoes that.")
    else:
        say(f"The hooks are the ordinary ones, which give the same answers more slowly. {reason}", "yellow")


def _warn_of_limits(root: str, setup: Setup, user: bool) -> None:
    if setup.after_registering:
        say(setup.after_registering, "yellow")
    if not user and setup.shell_advice():
        say(setup.shell_advice(), "yellow")
    if is_lost_in_subfolders(root, setup):
        say(f"Start {setup.title} in {root}. For it to load the hooks in a subfolder too, add --user.", "yellow")


def _name_other_hosts(root: str) -> None:
    for setup in SETUPS.values():
        if setup.is_in_project(root) and not setup.registration(root, root).exists:
            say(f"This project has files of {setup.title} too. Register with it by `{setup.adapter.init_command}`.")


def _say_what_is_next(setups: list[Setup], has_entries: bool) -> None:
    session = f"{setups[0].title} session" if len(setups) == 1 else "session of your agent"
    say()
    if has_entries:
        say(f"Next, run `jit doctor` to check the set-up, and start a new {session}.", bold=True)
        return
    say("Next, write an entry, or start from what is already there:", bold=True)
    say("  jit adopt                    entries from your AGENTS.md files")
    say("  jit new vocabulary billing --keywords 'billing, invoice'")
    say("  jit layers add git-safety    ready-made rules")
    say("  jit generate                 entries from your READMEs and decision records")
    say("  jit import                   entries from other tools' rules")
    say(f"Then try it with `jit dry-run --prompt 'fix billing'`, and start a new {session}.")
