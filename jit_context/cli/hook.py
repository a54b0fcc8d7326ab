from typing import Annotated

import typer

from jit_context.hook.main import main


def command(
    part: Annotated[list[str] | None, typer.Argument(help="Only prompt, path or tool entries.")] = None,
) -> None:
    """Answer one hook payload from stdin.

    This is for hooks that you register by hand. It always exits 0.
    """
    main(part or [])
