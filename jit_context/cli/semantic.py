"""`jit semantic`: switch the semantic judge on or off, and try it."""

from typing import Annotated, Any

import typer

from jit_context.checkout import project_of
from jit_context.cli import building
from jit_context.cli.output import Base, Json, find_stack, print_json, say
from jit_context.errors import JitError
from jit_context.insight.doctor.judges import semantic_status
from jit_context.judge.judge import semantic_settings_path
from jit_context.judge.semantic import settings
from jit_context.judge.semantic.models import require_libraries
from jit_context.judge.semantic.settings import DEFAULT_MODEL
from jit_context.runtime import trees

command = typer.Typer(help="Let a small model on this machine match prompts by their meaning.", no_args_is_help=True)

Model = Annotated[
    str,
    typer.Option(help="A Hugging Face model (NAME or NAME@REVISION), or a folder.", metavar="NAME"),
]
Everywhere = Annotated[bool, typer.Option("--everywhere", help="For all projects, not just this one.")]


@command.command()
def on(
    model: Model = DEFAULT_MODEL,
    everywhere: Everywhere = False,
    base: Base = None,
) -> None:
    """Download the model, try it, and embed the entries. After that, this judge needs no network."""
    project = _project(base, everywhere)
    if not model.strip():
        raise JitError("--model needs a model's name on Hugging Face, or a folder.")
    require_libraries()
    from jit_context.judge.semantic.encoder import prepare

    say(f"Getting {model} ready ...")
    choice = prepare(model)
    settings.choose(project, choice)
    if trees.nearest(str(base or ".")):
        for tree in find_stack(base).trees:
            for line in building.embed(trees.load(tree)):
                say(line)
    say(f"The semantic judge is on for {_place(project)}, in {semantic_settings_path()}.", bold=True)
    say("Prompts stay on this machine.")


@command.command()
def off(everywhere: Everywhere = False, base: Base = None) -> None:
    """Let the words decide again. It holds at once."""
    project = _project(base, everywhere)
    settings.choose(project, None)
    say(f"The semantic judge is off for {_place(project)}.", bold=True)


@command.command()
def status(base: Base = None, json: Json = False) -> None:
    """Show the model and, unless it is off, try it. Exits 1 if that fails."""
    found: dict[str, Any] = semantic_status(trees.load(find_stack(base).main))
    if json:
        print_json(found)
    else:
        for name, value in found.items():
            if name != "ok" and value != "":
                say(f"{name:10}{value}")
    raise typer.Exit(not found["ok"])


def _project(base: Base, everywhere: bool) -> str:
    return settings.EVERYWHERE if everywhere else project_of(find_stack(base).main.project)


def _place(project: str) -> str:
    return "every project" if project == settings.EVERYWHERE else project
