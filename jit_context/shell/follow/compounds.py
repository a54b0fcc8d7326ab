"""Follow subshells, groups, branches and loops, and note the functions that a line defines."""

from jit_context.shell.expand import Flow, Scope
from jit_context.shell.follow.follower import Follower
from jit_context.shell.follow.writing import note_redirects, note_writes
from jit_context.shell.run import Run
from jit_context.shell.syntax import Command


def follow_compound(follower: Follower, command: Command, scope: Scope, stdin: Flow, always_runs: bool) -> Flow:
    carrier = Run([], scope.cwd)  # of its redirects
    carrier.status_counts = False
    stdin = note_redirects(follower, command, carrier, scope, stdin)
    listed = [scope.expand(word) for word in command.words]
    for word in command.words:
        word.source.hidden.append((word.start, word.end))
    if command.kind == "function":
        follower.functions[command.words[0].typed] = command.body
    elif command.kind in ("for", "select") and listed:
        values = [Flow(field, flow.sources) for fields, flow in listed[2:] for field in fields]  # after `NAME in`
        scope.variables[command.words[0].typed] = values
    inner = scope.nested(shared=command.kind != "(")
    output = follower.commands(command.body, inner, stdin, always_runs and command.kind in ("(", "{"))
    if command.kind not in ("(", "function"):
        scope.cwd = inner.cwd
        scope.is_cwd_guessed = inner.is_cwd_guessed
    if not carrier.redirects:
        return output
    follower.runs.append(carrier)
    return note_writes(follower, carrier, output)
