import os
import shlex
import subprocess
import sys
from enum import StrEnum
from typing import Annotated

import typer

from jit_context import system
from jit_context.cli import building
from jit_context.cli.output import Base, find_tree, say
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.sources import manual
from jit_context.sources.draft import render


class Dimension(StrEnum):
    vocabulary = "vocabulary"
    paths = "paths"
    tools = "tools"
    replies = "replies"


def _option(help: str) -> object:
    return typer.Option(help=help, show_default=False)


def command(
    dimension: Annotated[Dimension, typer.Argument(help="What fires it: a prompt, a path, a tool call or a reply.")],
    name: Annotated[str, typer.Argument(help="The file's name, such as no-force-push.")],
    keywords: Annotated[str, _option("Words and phrases, with commas between. The default is the name.")] = "",
    match: Annotated[str, _option("A regex. For tools, a substring, or a regex after ~.")] = "",
    globs: Annotated[str, _option("Globs as in .gitignore, with commas between.")] = "",
    tool: Annotated[str, _option("Tool names, joined by |. The default is Bash.")] = "",
    require: Annotated[str, _option("Flags that the command must have, joined by |.")] = "",
    forbid: Annotated[str, _option("Flags that the command must not have, joined by |.")] = "",
    mode: Annotated[str, _option("remind, block, ask, once, repeat or shadow.")] = "",
    always: Annotated[bool, typer.Option("--always", help="Deliver it at the start of every session.")] = False,
    after: Annotated[str, _option("Globs. The entry sleeps until such a file is edited.")] = "",
    until: Annotated[str, _option("Commands, joined by |. One that succeeds puts it back to sleep.")] = "",
    title: Annotated[str, _option("What the entry is called.")] = "",
    description: Annotated[str, _option("When it applies.")] = "",
    user: Annotated[bool, typer.Option("--user", help="Make it a personal entry, for every project of yours.")] = False,
    base: Base = None,
) -> None:
    """Write an entry. Its body comes from stdin, or from your editor.

    It goes into `00-manual`, the folder for entries that you write yourself.
    """
    if user and base:
        raise JitError("--user and --base each say where the entry goes. Give one of them.")
    tree = Tree(system.home()) if user else find_tree(base)
    file = manual.new_file(tree, dimension, name)
    words = file.rpartition("/")[2][:-3].replace("-", " ").replace("_", " ")
    if always and dimension != "vocabulary":
        raise JitError("--always works only in vocabulary. Run `jit new vocabulary NAME --always`.")
    needs_keywords = dimension == "vocabulary" and not (description or always)
    fields = {
        "title": title or words[0].upper() + words[1:],
        "description": description,
        "keywords": keywords or (words if needs_keywords else ""),
        "always": "true" if always else "",
        "tool": tool or ("Bash" if dimension == "tools" else ""),
        "match": match,
        "globs": globs,
        "require": require,
        "forbid": forbid,
        "after": after,
        "until": until,
        "mode": mode,
    }
    manual.check(tree, file, render(fields, ""))
    piped = "" if sys.stdin.isatty() else sys.stdin.buffer.read(2_000_000).decode("utf-8-sig", "surrogateescape")
    manual.check(tree, file, text := render(fields, piped))
    if user:
        manual.make_tree(tree.root)
    path = manual.write(tree, file, text)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("vi" if sys.stdin.isatty() else "")
    if editor and not piped.strip():
        try:
            subprocess.run([*shlex.split(editor), path], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise JitError(f"{editor} did not run through. Write the body in {path} yourself.") from error
    report = building.rebuild(tree)
    report["problems"] = [problem for problem in report["problems"] if problem["file"] == file]
    building.print_problems(report)
    say(f"Wrote {path if user else os.path.relpath(path)}. Try it with `jit dry-run`.")
    raise typer.Exit(building.has_failed(report))
