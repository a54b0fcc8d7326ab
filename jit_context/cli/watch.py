import sys
import time
from contextlib import suppress
from typing import Annotated

import typer
from rich.console import Console
from rich.live import Live

from jit_context.cli.output import Base, Json, find_tree, print_json
from jit_context.insight.pane import as_json, draw
from jit_context.insight.watch import Watch

_POLL_SECONDS = 0.2


def command(
    session: Annotated[
        str, typer.Option(help="A session's id, or its start, in place of the newest.", metavar="ID")
    ] = "",
    width: Annotated[int, typer.Option(help="In columns. Default: the terminal's.", min=0, metavar="N")] = 0,
    height: Annotated[int, typer.Option(help="In lines. Default: the terminal's.", min=0, metavar="N")] = 0,
    base: Base = None,
    json: Json = False,
) -> None:
    """Watch entries reach a session, live.

    Ctrl-C ends it. In a pipe, or with --json, it prints the pane once.
    """
    watch, console = Watch(find_tree(base), session), Console(width=width or None, height=height or None)
    watch.poll()
    if json:
        print_json(as_json(watch, console))
        return
    if not sys.stdout.isatty():
        console.print(draw(watch, console.width, console.height, time.time()))
        return
    shown = None
    with suppress(KeyboardInterrupt), Live(console=console, screen=True, auto_refresh=False) as live:
        while True:
            pane = draw(watch, console.width, console.height, time.time())
            if (pane, console.size) != shown:
                live.update(pane, refresh=True)
                shown = pane, console.size
            time.sleep(_POLL_SECONDS)
            watch.poll()
