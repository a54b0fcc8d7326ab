"""Gather the commands, and turn errors into messages."""

import importlib
import os
import sys
from typing import Annotated, Any

import typer

from jit_context.cli.output import fail
from jit_context.errors import JitError
from jit_context.version import VERSION

# Each is the `command` of the module of its name: a function, or a Typer with subcommands.
COMMANDS = {
    "Set up": ("init", "doctor", "uninstall", "jev", "semantic"),
    "Write entries": ("adopt", "new", "layers", "generate", "import", "export", "rebuild", "check"),
    "See what they do": ("list", "search", "dry-run", "replay", "watch", "stats", "misses", "report"),
    "When a rule is in the way": ("allow", "off", "on"),
    "Run": ("hook", "route"),
}


def _version(asked: bool) -> None:
    if asked:
        print(f"jit {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Hand a coding agent what your team knows, at the moment it applies."""


def make_app(only: str = "") -> typer.Typer:
    """Loading every command is slow, so where one is named, only that one is loaded."""
    app = typer.Typer(
        callback=_options, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
    )
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    for name in [only] if only in panels else panels:
        module = name.replace("-", "_") + "_" * (name in ("import", "list"))
        command = importlib.import_module(f"jit_context.cli.{module}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panels[name])
        else:
            app.command(name, rich_help_panel=panels[name])(command)
    return app


def _show_switches_bare(command: Any) -> None:
    """Typer's help writes `<bool>` after a switch, as if it took a value."""
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for subcommand in getattr(command, "commands", {}).values():
        _show_switches_bare(subcommand)


def run(arguments: list[str]) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        command = typer.main.get_command(make_app("".join(arguments[:1])))
        _show_switches_bare(command)
        command(arguments, prog_name="jit")
    except JitError as error:
        fail(str(error))
    except BrokenPipeError:
        os._exit(0)
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
