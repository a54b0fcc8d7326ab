"""Gather the commands, and turn errors into messages."""

import importlib
import os
import sys
from typing import Annotated, Any

import typer

from jit_context.cli.examples import epilog
from jit_context.cli.output import fail
from jit_context.errors import JitError
from jit_context.version import VERSION

# Each is the `command` of the module of its name: a function, or a Typer with subcommands.
COMMANDS = {
    "Start here": ("init", "new", "dry-run", "doctor", "layers"),
    "Bring what you have": ("adopt", "import", "generate"),
    "When a rule is in the way": ("allow", "off", "on"),
    "See what entries do": ("list", "search", "watch", "stats", "replay", "learn"),
    "Share with a team": ("check", "export"),
    "Let a model judge (optional)": ("report", "route", "semantic", "jev"),
    "Seldom needed": ("rebuild", "uninstall", "hook"),
}


def _version(asked: bool) -> None:
    if asked:
        print(f"jit {VERSION}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Hand a coding agent what your team knows, at the moment it applies.

    You write it as *entries*: small Markdown files in `.claude/jit-context/`, which is called the project's *tree*.
    A *rule* is an entry about a tool call, which it can refuse. A *layer* is a folder of entries from one source.
    """


def make_app(only: str = "") -> typer.Typer:
    """Loading every command is slow, so where one is named, only that one is loaded."""
    app = typer.Typer(
        callback=_options, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown"
    )
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    wanted = [only] if only in panels else list(panels)
    if only == "--version":
        wanted = []
    for name in wanted:
        module = f"{name}_" if name in ("import", "list") else name.replace("-", "_")
        command = importlib.import_module(f"jit_context.cli.{module}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panels[name])
        else:
            app.command(name, rich_help_panel=panels[name])(command)
    return app


def _finish_help(command: Any, typed: str) -> None:
    """Add the examples to the help of the command that is run as `typed`, and of its subcommands."""
    command.epilog = epilog(typed)
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""  # Typer writes `<bool>` after a switch, as if it took a value
    for name, subcommand in getattr(command, "commands", {}).items():
        _finish_help(subcommand, f"{typed} {name}")


def run(arguments: list[str]) -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        command = typer.main.get_command(make_app("".join(arguments[:1])))
        _finish_help(command, "jit")
        command(arguments, prog_name="jit")
    except JitError as error:
        fail(str(error))
    except BrokenPipeError:
        os._exit(0)
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
