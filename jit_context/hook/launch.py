"""What a host runs, as `python -I -S launch.py`. It is compiled on every call, so the work is left to `loader`."""

if __name__ == "__main__":
    __file__ = __file__[: -len("launch.py")] + "loader.py"
    try:
        try:
            from _frozen_importlib_external import SourceFileLoader

            code = SourceFileLoader("", __file__).get_code("")
        except Exception:  # that private module has changed, or the bytecode is damaged
            code = None
        exec(code or open(__file__, "rb").read())  # noqa: SIM115
    except Exception:
        import os

        if os.getenv("JIT_SHELL_TELLS"):  # in the form that its host shows
            os._exit(1)
        print('{"systemMessage": "jit-context: its files are damaged, so no rule is in force. Install it again."}')
