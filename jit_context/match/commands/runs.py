"""The commands of a line that some patterns name, for `command` and `until`."""

from jit_context.match.commands.find import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.model.pattern import Pattern
    from jit_context.shell.line import Line
    from jit_context.shell.run import Run


def runs_matching(patterns: "list[Pattern]", line: "Line") -> "list[Run]":
    matches = [found for pattern in patterns for found in find(pattern, line) if not found.is_operand]
    return [run for found in matches for run in found.runs]
