"""What a host runs, as `python -I -S launch.py`. It is compiled on every call, so it is kept short."""

import sys

if __name__ == "__main__":
    try:
        sys.path.append(__file__[: -len("/jit_context/hook/launch.py")])
        from jit_context.hook.main import main
    except Exception:
        print('{"systemMessage": "jit-context: its files are damaged, so no rule is in force. Install it again."}')
    else:
        main(sys.argv[1:])
