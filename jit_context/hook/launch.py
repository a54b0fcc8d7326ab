"""What a host runs, as `python -I -S launch.py`. It is compiled on every call, so the work is left to `loader`."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(__file__[: -len("/jit_context/hook/launch.py")])
    try:
        try:
            from jit_context.hook import loader
        except (EOFError, ValueError):  # a full disk has cut off some bytecode, so we do without any
            sys.pycache_prefix = os.devnull
            from jit_context.hook import loader
        loader.run(sys.argv[1:])
    except Exception:
        if os.getenv("JIT_SHELL_TELLS"):  # in the form that its host shows
            os._exit(1)
        print('{"systemMessage": "jit-context: its files are damaged, so no rule is in force. Install it again."}')
