"""The options and the printing that commands share. Whatever a user wrote is printed as text, never as markup."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from jit_context.index.tree import Tree
from jit_context.insight.whereabouts import project_folder, require_stack
from jit_context.runtime import trees
from jit_context.runtime.stack import Stack
from jit_context.system import printable

if TYPE_CHECKING:
    from collections.abc import Callable

    from rich.progress import Progress

Base = Annotated[Path | None, typer.Option(help="The project, or its jit-context folder.", metavar="DIR")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def find_tree(base: Path | None) -> Tree:
    """The tree, with fresh indexes."""
    return trees.load(locate_tree(base))


def locate_tree(base: Path | None) -> Tree:
    """For a command that builds the indexes itself, or needs none."""
    return trees.require(str(base or "."))


def find_stack(base: Path | None) -> Stack:
    """The trees that are in force in a folder, not yet loaded. There is at least one."""
    return require_stack(project_folder(str(base or ".")))


def say(text: str = "", colour: str | None = None, bold: bool = False) -> None:
    typer.secho(printable(text), fg=colour, bold=bold or None)


def say_block(text: str) -> None:
    for line in text.split("\n"):
        print("\t".join(map(printable, line.split("\t"))))


def fail(text: str, status: int = 2) -> NoReturn:
    typer.secho(f"jit: {printable(text)}", fg="red", err=True)
    sys.exit(status)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def plural(count: int, noun: str) -> str:
    if count != 1:
        noun = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{count:,} {noun}"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Fitted to a terminal. In a pipe, a row stays on one line."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 1000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def progress_bar(long_from: int) -> Iterator[Callable[[str, int, int], None]]:
    """Yields `update(label, done, total)`. The bar shows only in a terminal, and for a total that is long."""
    bars: list[Progress] = []

    def update(label: str, done: int, total: int) -> None:
        if not bars and total >= long_from and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress as Bar

            bars.append(Bar(console=Console(stderr=True), transient=True))
            bars[0].add_task(label)
            bars[0].start()
        if bars:
            bars[0].update(bars[0].task_ids[0], description=label, completed=done, total=total)

    try:
        yield update
    finally:
        for bar in bars:
            bar.stop()
