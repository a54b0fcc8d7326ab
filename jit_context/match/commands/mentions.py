"""The reason why some text of a line is a mention, for `jit dry-run`."""

from jit_context.index.pattern import search
from jit_context.model.pattern import Pattern
from jit_context.shell.line import Line
from jit_context.shell.run import MENTIONS


def explain_mention(pattern: Pattern, line: Line) -> str:
    """Why text that a plain search finds does not count."""
    for run in line.runs:
        if run.roles.having(*MENTIONS, "assignment") and search(pattern, " ".join(run.mentions())):
            return f"text given to {run.name}, which does not run it" if run.name else "an assignment's value"
        if run.roles.is_rehearsal and search(pattern, str(run)):
            return f"{run.name} asking for help or running dry"
        if run.heredocs and search(pattern, run.stdin or ""):
            return f"a heredoc given to {run.name}, which does not run it"
    if any(search(pattern, source.text[start:end]) for source in line.sources for start, end in source.hidden):
        return "a comment, or a list of words"
    return ""
