"""A regex in one command: tried on its words as they are typed, with and without what stands before them."""

from jit_context.hints import Iterator
from jit_context.index.pattern import could_match, search
from jit_context.match.commands.found import Found, invocations_from
from jit_context.match.commands.guesses import possible_starts, spans
from jit_context.match.commands.phrases import has_phrase
from jit_context.model.entry import Pattern
from jit_context.shell.flags import is_flag
from jit_context.shell.programs import base_name, look_up
from jit_context.shell.roles import Roles
from jit_context.shell.run import MASK, NOT_RUN, Run


def regex_in(pattern: Pattern, run: Run) -> Found | None:
    if not could_match(
        pattern, " ".join([run.piece_text, run.with_redirects(run.words), run.as_typed()]), by_words=True
    ):
        return None
    if run.is_query:
        return Found([run]) if search(pattern, run.piece_text, any_case=True) else None
    if not run.may_be_command or run.is_prose:  # where `^` finds no command
        is_found = any(search(pattern, f"{MASK} {text}") for text in (run.piece_text, " ".join(run.words)))
        return Found([run]) if is_found else None
    masked = run.masked()
    for start, words in _spellings(masked, _spans(pattern, run)):
        if search(pattern, " ".join(words)) or (run.redirects and search(pattern, run.with_redirects(words))):
            is_operand = run.roles.known and not run.inside and _is_operand(pattern, run)
            return Found([run], invocations_from(run, start), is_operand)
    if (run.piece_text and search(pattern, run.piece_text)) or (
        masked != run.words and _reaches_into_mention(pattern, run)
    ):
        return Found([run])
    return None


def _spans(pattern: Pattern, run: Run) -> list[tuple[int, int]]:
    """Where a command may start and end: from the program, from each wrapper, and among unknown arguments."""
    length = len(run.words)
    first_of_each = {invocation.word: invocation.start for invocation in reversed(run.roles.chain)}
    starts = dict.fromkeys([*run.roles.starts[-1:], *first_of_each.values(), 0])
    found = [(start, length) for start in starts]
    if "any" in run.roles.of or "source" in run.roles.of:
        names = {}
        for at in possible_starts(run) + run.roles.having("source"):
            name = base_name(run.words[at])
            if "anchored" in pattern and name[:3] in pattern["text"]:
                names[at] = name[:3]
            elif look_up(name):
                names[at] = name
        found += spans(names, length)
    return found


def _spellings(words: list[str], spans: list[tuple[int, int]]) -> Iterator[tuple[int, list[str]]]:
    """Each span as it is, without its program's folder, and without its global options."""
    for start, end in spans:
        tail = words[start:end]
        yield start, tail
        if not tail:
            continue
        name = base_name(tail[0])
        if name != tail[0]:
            yield start, [name, *tail[1:]]
        if len(tail) > 2 and (is_flag(tail[1]) or tail[1][:1] == "+" or is_flag(tail[2])):
            for bare in _without_global_options(tail):
                yield start, [name, *bare]


def _without_global_options(words: list[str]) -> list[list[str]]:
    roles = Roles(words)
    subcommands = [at for at in roles.having("sub") if at < roles.chain[0].end]
    if subcommands:
        return [[words[at] for at in subcommands] + words[subcommands[-1] + 1 :]]
    if roles.known:
        return [words[at:] for at in roles.chain[0].operands[:1] if roles.of[at] in ("value", "task")]
    # Nothing says which of an unknown program's options take a value, so try both.
    places = [at for at in range(1, len(words)) if not is_flag(words[at])]
    unclaimed = [at for at in places if not is_flag(words[at - 1]) or "=" in words[at - 1]]
    return [words[at:] for at in {*places[:1], *unclaimed[:1]} if at > 1]


def _is_about(pattern: Pattern, run: Run) -> bool:
    """The pattern spells this very command's subcommand, program or variable."""
    names = [base_name(run.words[at]) for at in run.roles.having("sub")[-1:] or run.roles.starts[-1:]]
    names += [run.words[at].partition("=")[0] for at in run.roles.offsets if not is_flag(run.words[at])]
    text = pattern["text"].replace("\\b", " ").replace("\\s", " ")
    return any(name.replace("-", "_").isidentifier() and has_phrase(text, name) for name in names)


def _is_operand(pattern: Pattern, run: Run) -> bool:
    operands = [run.words[at] for at in run.roles.having(*NOT_RUN)] + [target for _, target in run.redirects]
    return search(pattern, " ".join(operands)) and not _is_about(pattern, run)


def _reaches_into_mention(pattern: Pattern, run: Run) -> bool:
    """`~git commit.*WIP` is about the message. `~git commit.*--no-verify` is not, whatever the message says."""
    if not _is_about(pattern, run) or search(pattern, " ".join(run.mentions())):
        return False
    words = run.masked(lambda text: " ".join(MASK if is_flag(word) else word for word in text.split(" ")))
    texts = [run.with_redirects(spelling) for _, spelling in _spellings(words, _spans(pattern, run))]
    if words == run.words:
        texts.append(run.as_typed())
    return any(search(pattern, text) for text in texts)
