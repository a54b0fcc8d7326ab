"""The `jit` command."""

import atexit
import gc
import sys


def main() -> None:
    arguments = sys.argv[1:]
    # Typer is slow to import, and exits 2 on a bad argument, which a host takes for a refusal.
    if arguments[:1] == ["hook"] and "--help" not in arguments:
        from jit_context.hook.main import main as hook

        hook(arguments[1:])
    else:
        gc.set_threshold(50_000, 20, 100)  # a build makes millions of objects that last, and few cycles
        atexit.register(gc.freeze)  # the last collection would walk every object for nothing
        from jit_context.cli.app import run

        run(arguments)


if __name__ == "__main__":
    main()
