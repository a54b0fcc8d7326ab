"""What a host runs, as `python -I -S launch.py`. It is compiled on every call, so the work is left to `loader`."""

if __name__ == "__main__":
    try:
        from _frozen_importlib_external import SourceFileLoader

        __file__ = __file__[: -len("launch.py")] + "loader.py"
        exec(SourceFileLoader("", __file__).get_code("") or "")
    except Exception:
        print('{"systemMessage": "jit-context: its files are damaged, so no rule is in force. Install it again."}')
