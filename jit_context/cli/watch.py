import sys
import time
from contextlib import suppress
from typing import Annotated

import typer
from rich.console import Console
from rich.live import Live

from jit_context.cli.output import Base, find_tree
from jit_context.insight.pane import draw
from jit_context.insight.watch import Watch

_POLL_SECONDS = 0.2


def command(
    session: Annotated[
        str, typer.Option(help="A session's id, or its start, in place of the newest.", metavar="ID")
    ] = "",
    base: Base = None,
) -> None:
    """Watch entries reach a session, live.

    Ctrl-C ends it. In a pipe, it prints the pane once.
    """
    watch, console = Watch(find_tree(base), session), Console()
    watch.poll()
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
