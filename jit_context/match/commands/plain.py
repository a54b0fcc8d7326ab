"""A plain `match` in one command: its words in order with only options between, and its flags anywhere."""

from jit_context.shell.programs import base_name, is_assignment, is_flag, look_up
from jit_context.shell.run import NOT_RUN, Run, is_phrase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.index.pattern import Pattern

_MOST_STARTS = 32  # from each end of a very long command


def words_in(pattern: "Pattern", run: Run) -> tuple[int, bool] | None:
    """The word where the matched command starts, and whether the match is only an operand."""
    wanted = pattern["words"]
    words, roles = run.words, run.roles
    program = roles.starts[-1] if roles.starts else 0
    for first in _first_words(wanted, run):
        starts_command = len(wanted) > 1 or roles.of[first] == "program" or look_up(base_name(words[first]))
        start = first if starts_command else min(first, program)
        rest = _less_flags(wanted, run, start)
        if rest is None:
            break  # and a later start has fewer flags still
        if _follows(rest[not is_flag(wanted[0]) :], run, first):
            return start, roles.of[first] in NOT_RUN and roles.known and not run.inside
    if len(wanted) == 1 and any(has_phrase(target, wanted[0]) for _, target in run.redirects):
        return 0, True
    return (0, False) if has_phrase(run.loose, pattern["text"]) else None


def has_flags(wanted: str, run: Run, start: int) -> bool:
    """For `require` and `forbid`: flags, each perhaps with its value."""
    return _less_flags(wanted.split(), run, start) == []


def has_phrase(text: str, phrase: str) -> bool:
    return _phrase_at(text, phrase) >= 0


def _first_words(wanted: list[str], run: Run) -> list[int]:
    head = wanted[0]
    if is_flag(head):
        return run.roles.starts[:1] if all(map(is_flag, wanted)) else run.roles.starts[-1:]
    places = []
    for at, word in enumerate(run.words):
        if head in word and not (run.pieces and is_phrase(word)):  # whose pieces are judged themselves
            place = _phrase_at(word, head) if len(wanted) == 1 else _ending_at(word.removesuffix(".exe"), head)
            cut = run.hidden_from(at)
            places += [at] * (place >= 0 and (cut is None or place < cut))
    return places[:_MOST_STARTS] + places[_MOST_STARTS:][-_MOST_STARTS:]


def _ending_at(word: str, head: str) -> int:
    place = len(word) - len(head)
    joined = place > 0 and head[0].isalpha() and (word[place - 1].isalnum() or word[place - 1] in "_-")
    return place if word.endswith(head) and not joined else -1


def _phrase_at(text: str, phrase: str) -> int:
    """Where the phrase stands in the text: from the start of a word, not inside a flag, and with a last flag whole."""
    ends_in_flag = is_flag(phrase.rpartition(" ")[2])
    at = -1
    while (at := text.find(phrase, at + 1)) >= 0:
        before, after = text[at - 1 : at], text[at + len(phrase) : at + len(phrase) + 1]
        in_word = (before.isalnum() or before == "_") and (phrase[0].isalpha() or phrase[0] == "-")
        in_flag = before == "-" and (phrase[0] == "-" or not text[max(at - 2, 0) : at - 1].isalnum())
        if not (in_word or in_flag or (ends_in_flag and (after.isalnum() or after == "-"))):
            break
    return at


def _follows(wanted: list[str], run: Run, at: int) -> bool:
    """The wanted words come after word `at`, with only options and their values between. The last may go on."""
    words, roles = run.words, run.roles
    operands = set(roles.operands) if roles.known else ()
    steps = {0}  # how many of the wanted words each way of reading has found
    for place in range(at + 1, len(words)):
        if len(wanted) in steps or not steps:
            break
        word, role = words[place], roles.of[place]
        after_option = roles.of[place - 1] == "flag" and "=" not in words[place - 1] and place - 1 > at
        is_option = role == "flag" or place in roles.offsets or is_assignment(word)  # `make ENV=prod deploy`
        skips = is_option or (after_option and role != "sub" and place not in operands)
        goes_on = wanted[-1] != "." and word.startswith(wanted[-1])  # but `git add .` is not in `git add .gitignore`
        taken = {step + 1 for step in steps if word == wanted[step] or (goes_on and step == len(wanted) - 1)}
        taken = set() if role == "dir" and after_option else taken
        steps = taken | steps if skips else taken
    return len(wanted) in steps


def _less_flags(wanted: list[str], run: Run, start: int) -> list[str] | None:
    """The wanted words that are neither flags nor their values; None if a flag is absent."""
    if not any(map(is_flag, wanted)):
        return wanted
    given = _flags(run, start)
    rest = []
    for before, word in zip(["", *wanted], wanted, strict=False):
        if not is_flag(word):
            rest += [word] * (not is_flag(before) or f"{before}={word}" not in given)
        elif word.endswith("*"):
            if not any(flag.startswith(word[:-1]) for flag in given):
                return None
        elif word not in given and not (_is_cluster(word[1:]) and all("-" + letter in given for letter in word[1:])):
            return None
    return rest


def _is_cluster(letters: str) -> bool:
    """`-rf` and `-fsSLOk` are several flags, but `-force` and `-destroy` are one."""
    return letters.isalpha() and (len(letters) <= 4 or sum(map(letters.count, "aeiou")) <= 1)


def _flags(run: Run, start: int) -> set[str]:
    """Each flag alone and as `flag=value`, and each letter of a cluster. A value that looks like a flag is none."""
    words, roles = run.words, run.roles
    has_clusters = roles.program is None or "long" not in roles.program.traits
    given: set[str] = set()
    for at in range(start, len(words)):
        word = words[at]
        if is_flag(word) and (run.inside or roles.of[at] in ("flag", "any") or at in roles.offsets):
            following = "".join(words[at + 1 : at + 2])
            name = word[: roles.offsets.get(at)].partition("=")[0]
            given.update((word, name, f"{name}={following}" if name == word else name))
            if has_clusters and word[1].isalpha() and not word[2:].islower():  # `-XDELETE`, `-j4`
                given.update((word[:2], f"{word[:2]}={word[2:]}"))
            letters = name[1:].partition(".")[0].rstrip("0123456789")
            if letters.isalpha() and has_clusters and (roles.known or _is_cluster(letters)):
                given.update("-" + letter for letter in letters)
                given.add(f"-{letters[-1]}={word[len(letters) + 1 :] or following}")
    return given
