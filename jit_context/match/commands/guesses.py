"""Commands that may start among the arguments of a program that the table does not know."""

from jit_context.shell.invocation import Invocation
from jit_context.shell.programs import look_up
from jit_context.shell.roles import Roles
from jit_context.shell.run import Run


def guessed_commands(run: Run) -> list[list[Invocation]]:
    names = {}
    for at in possible_starts(run):
        if program := look_up(run.words[at]):
            names[at] = program.path[0]
    return [Roles(run.words[start:end]).chain for start, end in spans(names, len(run.words))]


def possible_starts(run: Run) -> list[int]:
    """In text that is neither code nor starts as a command does, a program's name is only a word."""
    roles = run.roles
    if roles.is_checker and not roles.known:
        return []
    is_code = "(" in run.piece_text or "[" in run.piece_text
    starts_as_command = bool(roles.chain and roles.chain[0].program)
    if run.inside and not is_code and not starts_as_command:
        return [at for at in roles.having("any") if run.words[at - 1] == "--"]
    return roles.having("any")


def spans(names: dict[int, str], length: int) -> list[tuple[int, int]]:
    """Each guess ends where the next of the same name starts, so that their lengths add up in step with the words."""
    found = []
    next_start: dict[str, int] = {}
    for at in sorted(names, reverse=True):
        found.append((at, next_start.get(names[at], length)))
        next_start[names[at]] = at
    return found[::-1]
