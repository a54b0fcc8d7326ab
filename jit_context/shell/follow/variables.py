"""The variables that a line sets. Each has every value that it might have."""

from jit_context.model import limits
from jit_context.shell.expand import Flow, Scope, listed_paths
from jit_context.shell.flags import is_assignment
from jit_context.shell.follow.follower import Follower
from jit_context.shell.run import Run
from jit_context.shell.syntax import Command, PastLimit


def assign(follower: Follower, run: Run, carried: list[Flow], scope: Scope, always_runs: bool) -> None:
    """For a command of assignments alone, and for `export` and its kin."""
    if run.tool == "export":
        follower.exported.append(run)
    for at, word in enumerate(run.words[: len(carried)]):
        if not is_assignment(word):
            continue
        target, _, value = word.partition("=")
        run.roles.offsets[at] = len(target) + 1
        name = target.rstrip("+")
        earlier = scope.variables.get(name, [])
        if name != target and earlier:  # `+=`, which adds to a text, or an item to an array
            separator = " " if run.typed[at].typed.endswith(")") else ""
            value = f"{earlier[-1].text}{separator}{value}"
        kept = [] if always_runs else [flow for flow in earlier if flow.text != value]
        follower.spend(len(value) + len(kept))
        scope.variables[name] = [*kept, Flow(value, carried[at].sources)]


def read_into_variable(run: Run, scope: Scope, stdin: Flow) -> None:
    """`read NAME` gives the variable each line of its input."""
    operands = run.roles.operands
    if operands:
        lines = stdin.text.splitlines() if stdin.text and len(operands) == 1 else listed_paths(stdin)
        scope.variables[run.words[operands[-1]]] = [Flow(line, stdin.sources) for line in lines]


def follow_with_each_value(follower: Follower, command: Command, scope: Scope, stdin: Flow, always_runs: bool) -> Flow:
    """Follow a simple command once for each value of each variable in it that may have several."""
    name = _undecided_variable(command, scope)
    if not name:
        return follower.simple_command(command, scope, stdin, always_runs)
    already_chosen = scope.chosen
    if len(already_chosen) >= limits.COMMAND_DEPTH.most:
        raise PastLimit(limits.COMMAND_DEPTH)
    sources = []
    for value in list(scope.variables[name]):
        scope.chosen = already_chosen | {name: value}
        sources += follow_with_each_value(follower, command, scope, stdin, always_runs=False).sources
    scope.chosen = already_chosen
    return Flow(None, sources)


def _undecided_variable(command: Command, scope: Scope) -> str:
    """One that the command uses, and that may have several values."""
    for word in [*command.words, *(word for _, word in command.redirects)]:
        for part in word.parts:
            if len(scope.variables.get(part.name, ())) > 1 and part.name not in scope.chosen:
                return part.name
    return ""
