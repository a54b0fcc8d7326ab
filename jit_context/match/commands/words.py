"""Compare a plain `match` with a program of the table, word by word and in any spelling, wherever it may start."""

from jit_context.model.entry import Pattern
from jit_context.shell.invocation import Invocation, Term, is_flag, read_flags
from jit_context.shell.programs import Program, any_program, look_up
from jit_context.shell.roles import Roles
from jit_context.shell.run import Run

ANY_SUBCOMMANDS = "*"


def command_in(pattern: Pattern, run: Run, chain: list[Invocation]) -> int | None:
    """Return the invocation that the match starts at. The pattern's own come in order, with others between."""
    if not all(_has_setting(setting, run) for setting in pattern.get("settings", ())):
        return None
    wanted = pattern["command"]
    found: list[int] = []
    for place, invocation in enumerate(chain):
        is_last = len(found) == len(wanted) - 1
        if _is_invocation(wanted[len(found)], invocation, last_goes_on=is_last and "goes_on" in pattern):
            found.append(place)
            if is_last:
                return found[0] if pattern.get("typed", "") in invocation.word else None
    return None


def _has_setting(setting: str, run: Run) -> bool:
    """`SKIP=` stands for any value."""
    given = run.assignments()
    return any(word.startswith(setting) if setting.endswith("=") else word == setting for word in given)


def _is_invocation(wanted: list[str], invocation: Invocation, last_goes_on: bool) -> bool:
    if wanted[0] != invocation.name or _is_other_subcommand(wanted, invocation):
        return False
    rest = without_flags(wanted, [invocation], last_goes_on)
    if rest is None:
        return False
    last_goes_on = last_goes_on and rest[-1] == wanted[-1]
    terms = rest[1:]
    if terms == invocation.typed_subcommands[: len(terms)]:
        return True  # `docker container` is in `docker container rm`, whose usual spelling is `docker rm`
    return _has_terms(terms, invocation.terms[1:], last_goes_on)


def _is_other_subcommand(wanted: list[str], invocation: Invocation) -> bool:
    """Dismiss at once most patterns that name the same program."""
    if len(wanted) < 2 or not wanted[1].isalpha() or not invocation.typed_subcommands:
        return False
    names = [term.text for term in invocation.terms] + invocation.typed_subcommands
    return wanted[1].lower() not in " ".join(names).lower()


def without_flags(wanted: list[str], invocations: list[Invocation], last_goes_on: bool = False) -> list[str] | None:
    """Return the wanted words that are neither flags nor their values, or None if a flag is not given."""
    rest = []
    at = 0
    while at < len(wanted):
        if not is_flag(wanted[at]):
            rest.append(wanted[at])
            at += 1
            continue
        value_goes_on = last_goes_on and at >= len(wanted) - 2
        taken = max(
            _words_given(wanted[at : at + 2], invocation, program, value_goes_on)
            for invocation in invocations
            for program in _programs_of(invocation)
        )
        if not taken:
            return None
        at += taken
    return rest


def _programs_of(invocation: Invocation) -> list[Program]:
    """A flag may be the subcommand's or the program's own, and git means something else by each `-c`."""
    program = invocation.program or any_program()
    return [program, program.root] if "own-options" in program.root.traits else [program]


def _words_given(wanted: list[str], invocation: Invocation, program: Program, value_goes_on: bool) -> int:
    """`wanted` is a flag, and the word after it if there is one. How many of them does the invocation have?"""
    word = wanted[0]
    if word.endswith("*"):  # `--cov*`
        return 1 if any(flag.startswith(word[:-1]) for flag in invocation.flags) else 0
    flags, value_start = read_flags(word, program)
    if not invocation.flags.issuperset(flags):
        return 0
    given = invocation.values.get(flags[-1], [])
    if value_start:
        return 1 if _has_value(word[value_start:], given, value_goes_on and len(wanted) == 1) else 0
    if len(wanted) == 1 or is_flag(wanted[1]):
        return 1
    if _has_value(wanted[1], given, value_goes_on):
        return 2
    return 0 if flags[-1] in program.options else 1


def _has_value(wanted: str, given: list[str], goes_on: bool) -> bool:
    if goes_on or not wanted or wanted.endswith("="):
        return any(value.startswith(wanted) for value in given)
    return wanted in given


def _has_terms(wanted: list[str], terms: list[Term], last_goes_on: bool) -> bool:
    """The wanted words are the first terms, but for those that may be an option's value or come in any order."""
    counts = {0}  # how many of the wanted words each way of reading has found
    for term in terms:
        if len(wanted) in counts or not counts:
            break
        following = set(counts) if term.may_be_value or term.in_any_order else set()
        for count in counts:
            if wanted[count] == ANY_SUBCOMMANDS and count < len(wanted) - 1:
                following |= {count, count + 1}
            elif count and wanted[count - 1] == ANY_SUBCOMMANDS:
                if _is_subcommand(wanted[count], term):
                    following.add(count + 1)
            elif _is_term(wanted[count], term, last_goes_on and count == len(wanted) - 1):
                following.add(count + 1)
        counts = following
    return len(wanted) in counts


def _is_subcommand(wanted: str, term: Term) -> bool:
    """After a star, a word compares whole, unless it ends in one as `delete-*` does."""
    if term.may_be_value or term.role not in ("sub", "value", "any"):
        return False
    return term.text.startswith(wanted[:-1]) if wanted.endswith("*") else term.text == wanted


def _is_term(wanted: str, term: Term, goes_on: bool) -> bool:
    if wanted == term.also_means:
        return True
    if term.role == "query":
        return term.text.lower().startswith(wanted.lower()) if goes_on else term.text.lower() == wanted.lower()
    if term.role == "package":  # `react` is in `react@19` and `react==19`, and not in `react-dom`
        rest = term.text.removeprefix(wanted)
        return term.text.startswith(wanted) and (not rest or rest[0] in "@=<>~![" or wanted[-1] in "/@=-")
    if not wanted.strip("./~*"):  # `/` is in `/*`, and not in `/tmp`
        folder = wanted.removesuffix("/")
        return term.text in (wanted, f"{folder}/", f"{folder}/*")
    if term.role in ("read", "write", "file", "copy", "move") and term.text.endswith(f"/{wanted}"):
        return True
    return term.text.startswith(wanted) if goes_on else term.text == wanted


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
