"""A regex in one command: tried on each way of spelling it."""

from jit_context.index.pattern import could_match, search
from jit_context.match.commands.plain import has_phrase
from jit_context.shell.programs import Roles, base_name, is_flag, look_up
from jit_context.shell.run import MASK, NOT_RUN, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from jit_context.index.pattern import Pattern

_LOOK_AHEAD = 64  # words, for a command that may start in the middle of a very long one


def regex_in(pattern: "Pattern", run: Run) -> tuple[int, bool] | None:
    """The word where the matched command starts, and whether the match is only an operand."""
    if not run.anchors:  # an unknown program's input, in which `^` anchors nowhere
        return (
            (0, False) if any(search(pattern, f"{MASK} {text}") for text in (run.loose, " ".join(run.words))) else None
        )
    if not could_match(pattern, " ".join([run.loose, run.with_redirects(run.words), run.as_typed()]), by_words=True):
        return None
    masked = run.masked()
    for start, words in _spellings(masked, run.roles, _guessed_starts(pattern, run)):
        if search(pattern, " ".join(words)) or (run.redirects and search(pattern, run.with_redirects(words))):
            return start, run.roles.known and not run.inside and _is_operand(pattern, run)
    if (run.loose and search(pattern, run.loose)) or (masked != run.words and _reaches_into_mention(pattern, run)):
        return 0, False
    return None


def _guessed_starts(pattern: "Pattern", run: Run) -> list[int]:
    """The arguments of an unknown program at which a command might start."""
    places = run.roles.having("any")
    if "anchored" not in pattern:
        places = [at for at in places if look_up(base_name(run.words[at]))]
    elif run.inside and not look_up(base_name(run.words[0])):  # then it may as well be a sentence
        places = [at for at in places if run.words[at - 1] == "--"]
    return places[: 4 * _LOOK_AHEAD] + places[-4 * _LOOK_AHEAD :]


def _spellings(words: list[str], roles: Roles, guessed: list[int]) -> "Iterator[tuple[int, list[str]]]":
    """The command with and without its wrappers, assignments, folder and global options, the barest first."""
    if not words:
        yield 0, words
        return
    for start in dict.fromkeys([*roles.starts[::-1][:_LOOK_AHEAD], 0, *guessed]):
        is_whole = start < _LOOK_AHEAD or start == roles.starts[-1]
        tail = words[start : None if is_whole else start + _LOOK_AHEAD]
        name = base_name(tail[0])
        yield start, tail
        if name != tail[0]:
            yield start, [name, *tail[1:]]
        if len(tail) > 2 and (is_flag(tail[1]) or tail[1][:1] == "+" or is_flag(tail[2])):
            for bare in _without_global_options(tail):
                yield start, [name, *bare]


def _without_global_options(words: list[str]) -> list[list[str]]:
    roles = Roles(words[:_LOOK_AHEAD])
    if subcommands := roles.having("sub"):
        return [[words[at] for at in subcommands] + words[subcommands[-1] + 1 :]]
    if roles.known:
        return []
    # Nothing says which of an unknown program's options take a value, so try both.
    places = [at for at in range(1, min(len(words), _LOOK_AHEAD)) if not is_flag(words[at])]
    unclaimed = [at for at in places if not is_flag(words[at - 1]) or "=" in words[at - 1]]
    return [words[at:] for at in {*places[:1], *unclaimed[:1]} if at > 1]


def _is_about(pattern: "Pattern", run: Run) -> bool:
    """The pattern spells this very command's subcommand, program or variable."""
    names = [base_name(run.words[at]) for at in run.roles.having("sub")[-1:] or run.roles.starts[-1:]]
    names += [run.words[at].partition("=")[0] for at in run.roles.offsets if not is_flag(run.words[at])]
    text = pattern["text"].replace("\\b", " ").replace("\\s", " ")
    return any(name.replace("-", "_").isidentifier() and has_phrase(text, name) for name in names)


def _is_operand(pattern: "Pattern", run: Run) -> bool:
    operands = [run.words[at] for at in run.roles.having(*NOT_RUN)] + [target for _, target in run.redirects]
    return not _is_about(pattern, run) and search(pattern, " ".join(operands))


def _reaches_into_mention(pattern: "Pattern", run: Run) -> bool:
    """`~git commit.*WIP` is about the message. `~git commit.*--no-verify` is not, whatever the message says."""
    if not _is_about(pattern, run) or search(pattern, " ".join(run.mentions())):
        return False
    words = run.masked(lambda text: " ".join(MASK if is_flag(word) else word for word in text.split(" ")))
    texts = [run.with_redirects(spelling) for _, spelling in _spellings(words, run.roles, [])]
    return any(search(pattern, text) for text in texts + [run.as_typed()] * (words == run.words))
