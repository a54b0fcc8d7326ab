"""`jit allow` and `jit off` override rules, so they are the user's alone. Does a line run one of them?"""

from jit_context.shell.line import Line
from jit_context.shell.run import Run

SUBCOMMANDS = ("allow", "off")
_PROGRAMS = ("jit", "jit.exe", "jit-context", "jit_context", "jit_context.__main__")


def users_command_in(line: Line) -> str:
    """The subcommand, or "" if the line runs neither."""
    return next((found for run in line.runs if (found := _in_run(run))), "")


def _in_run(run: Run) -> str:
    """The program may stand behind any launcher, as in `uvx --from jit-context jit off`."""
    words = run.masked()
    for at, word in enumerate(words):
        if word.replace("\\", "/").rpartition("/")[2].lower() in _PROGRAMS:
            following = [later for later in words[at + 1 : at + 3] if later != "--"]
            if following and following[0] in SUBCOMMANDS and "--help" not in words[at:]:
                return following[0]
    return ""
