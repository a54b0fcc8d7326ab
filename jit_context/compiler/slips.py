"""Find a program, subcommand or flag that is one slip of the fingers away from one in the program table."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from jit_context.shell.programs import TABLE, Program, look_up
from jit_context.shell.roles import Roles

_FLAGS_OF_MANY_PROGRAMS = ("--force", "--dry-run", "--no-verify", "--recursive")
_SUBCOMMANDS_OF_MANY_PROGRAMS = ("apply", "clear", "delete", "deploy", "destroy", "drop", "prune", "publish", "remove")
_SHORTEST_NAME = 4  # among shorter ones, nearly every slip is another real name
_USUAL_BRANCHES = ("main", "master", "develop", "trunk", "staging", "production")

Slip = tuple[str, str]  # the word as typed, and as it was likely meant


def in_command(text: str) -> Slip | None:
    words = text.split()
    if slip := _in_program(words):
        return slip
    roles = Roles(words)
    for invocation in roles.chain:
        subcommands = [words[at] for at in roles.having("sub") if invocation.start < at < invocation.end]
        own_words = words[invocation.start + 1 : invocation.end]
        slip = _in_subcommands(look_up(invocation.word), subcommands) or _in_flags(invocation.program, own_words)
        # The last word of a pattern may be just the start of one.
        if slip and not (slip[0] == words[-1] and slip[0][0] != "-" and slip[1].startswith(slip[0])):
            return slip
    return None


def in_flags(text: str, command: str) -> Slip | None:
    """For an item of `require` or `forbid`, in a rule about this command."""
    return _in_flags(program_of(command), text.split())


def in_branch(glob: str) -> Slip | None:
    """A checkout is never on a remote's branch."""
    if glob.startswith("origin/"):
        return glob, glob.removeprefix("origin/")
    return _slip_for(glob, _USUAL_BRANCHES)


def program_of(command: str) -> Program | None:
    """Return the program or subcommand that flags at the end of the command would belong to."""
    chain = Roles(command.split()).chain
    return chain[-1].program if chain else None


def flags_of(program: Program | None) -> set[str]:
    return {*program.usual, *program.root.usual} if program else set()


def _in_program(words: list[str]) -> Slip | None:
    """A subcommand must bear the guess out, since a project's own program may have any name."""
    if len(words) < 2 or len(words[0]) < 3 or look_up(words[0]):
        return None
    if words[1] not in _words_of_table() or words[0] in _words_of_table():
        return None
    names = [name for name in _programs_with_subcommands() if _is_one_slip(words[0], name)]
    programs = [name for name in names if (program := look_up(name)) and program.subcommand(words[1])]
    return (words[0], programs[0]) if programs else None


def _in_subcommands(program: Program | None, words: list[str]) -> Slip | None:
    for word in words:
        if program is None:
            break
        parent, program = program, program.subcommand(word)
        if program is None and word not in _words_of_table():
            if "--" in word and parent.subcommand(word.partition("--")[0]):
                return word, word.replace("--", " --", 1)
            names = [name for row in parent.row_names for name in _names_under(row)]
            names += [*parent.traits.get("subcommands", []), *_SUBCOMMANDS_OF_MANY_PROGRAMS]
            if "otherwise" in parent.traits:  # the word may name one of the project's scripts, such as `tests`
                names = [name for name in names if sorted(name) == sorted(word)]
            return _slip_for(word, names)
    return None


def _in_flags(program: Program | None, words: list[str]) -> Slip | None:
    known = flags_of(program)
    for before, word in pairwise(["", *words]):
        if before == "--" and f"--{word}" in known:
            return f"-- {word}", f"--{word}"
        if slip := _in_flag(word.partition("=")[0], program, known):
            return slip
    return None


def _in_flag(flag: str, program: Program | None, known: set[str]) -> Slip | None:
    if not flag.startswith("-") or flag.endswith("*") or flag in known:
        return None
    if not flag.startswith("--"):
        takes_either = program is not None and "one-dash" in program.traits and f"-{flag}" in known
        # `-print` is a flag of its own, beside `-printf` and `-fprint`.
        rivals = [one for one in sorted(known) if one == f"-{flag}" or flag[1:] not in one]
        return None if takes_either else _slip_for(flag, rivals)
    is_abbreviation = program is not None and program.usual_flags(flag) != [flag]
    if is_abbreviation or flag in _words_of_table():
        return None
    return _slip_for(flag, [*sorted(known), *_FLAGS_OF_MANY_PROGRAMS])


def _slip_for(word: str, known: Iterable[str]) -> Slip | None:
    long_enough = (name for name in known if len(name.lstrip("-")) >= _SHORTEST_NAME)
    return next(((word, name) for name in long_enough if _is_one_slip(word, name)), None)


def _is_one_slip(typed: str, known: str) -> bool:
    """They differ in case, or by one letter that is added, dropped, changed, or swapped with the next."""
    if typed == known or abs(len(typed) - len(known)) > 1 or not typed.replace("-", "").isalnum():
        return False
    typed, known = typed.lower(), known.lower()
    while typed and known and typed[0] == known[0]:
        typed, known = typed[1:], known[1:]
    while typed and known and typed[-1] == known[-1]:
        typed, known = typed[:-1], known[:-1]
    return max(len(typed), len(known)) <= 1 or (len(typed) == 2 and typed == known[::-1])


@cache
def _names_under(row: str) -> list[str]:
    """Return the subcommands that have rows of their own under this one."""
    return re.findall(rf"\[{re.escape(row)} ([\w-]+)\]", TABLE)


@cache
def _programs_with_subcommands() -> list[str]:
    return sorted(set(re.findall(r"\[([\w-]+) ", TABLE)))


@cache
def _words_of_table() -> frozenset[str]:
    """A word that some program has is taken to be real, since the table lists only some of each program's words."""
    return frozenset(re.findall(r"[\w-]+", TABLE))
