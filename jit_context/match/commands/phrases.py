"""A plain `match` that names no program of the table: its words in order, only options between, and flags anywhere."""

from jit_context.match.commands.found import Found, invocations_from
from jit_context.match.commands.words import without_flags
from jit_context.model.entry import Pattern
from jit_context.shell.invocation import is_assignment, is_flag
from jit_context.shell.run import NOT_RUN, Run, is_phrase

# `GRANT TRUNCATE ON orders` truncates nothing, and Redis's `HELP FLUSHALL` flushes nothing.
_NAME_OTHER_STATEMENTS = ("grant", "revoke", "show", "help", "\\h", "acl", "command", "get", "exists", "keys")
_STATEMENT_VERBS = ("insert", "update", "delete", "truncate", "create", "alter", "drop", "flushall", "flushdb")


def phrase_in(pattern: Pattern, run: Run) -> Found | None:
    wanted = pattern["words"]
    if run.is_query:
        return Found([run]) if _is_in_statement(pattern["text"], run) else None
    if run.is_prose and len(wanted) > 1:
        return None
    if is_flag(wanted[0]):
        return _flags_in(wanted, run)
    found = _words_in(wanted, run)
    if found:
        return found
    if len(wanted) == 1 and any(has_phrase(target, wanted[0]) for _, target in run.redirects):
        return Found([run], is_operand=True)
    return Found([run]) if has_phrase(run.piece_text, pattern["text"]) else None


def has_phrase(text: str, phrase: str) -> bool:
    return _phrase_at(text, phrase) >= 0


def _is_in_statement(phrase: str, run: Run) -> bool:
    """Compare whole words, in any case. `truncate(price)` calls a function, where `db.drop()` is a statement."""
    text, phrase = run.piece_text.lower(), " ".join(phrase.lower().split())
    verb = text.partition(" ")[0]
    # SQL Server needs no semicolon after `SET NOCOUNT ON`.
    only_names = verb in _NAME_OTHER_STATEMENTS or (verb == "set" and phrase.startswith("flush"))
    if only_names and phrase.partition(" ")[0] in _STATEMENT_VERBS:
        return False
    at = -1
    while (at := text.find(phrase, at + 1)) >= 0:
        before, after = text[at - 1 : at], text[at + len(phrase) : at + len(phrase) + 1]
        is_function = after == "(" and before != "." and " " not in phrase
        if not (_joins(before, phrase[0]) or _joins(phrase[-1], after) or is_function):
            return True
    return False


def _joins(left: str, right: str) -> bool:
    return all(char.isalnum() or char == "_" for char in (left, right))


def _flags_in(wanted: list[str], run: Run) -> Found | None:
    invocations = invocations_from(run, 0)
    rest = without_flags(wanted, invocations, last_goes_on=True) if invocations else None
    if rest is not None and all(word in run.words for word in rest):
        return Found([run], invocations)
    return None


def _words_in(wanted: list[str], run: Run) -> Found | None:
    roles = run.roles
    starts = [at for at in range(len(run.words)) if _has_first_word(wanted, run, at)]
    if not starts:
        return None
    invocations = invocations_from(run, starts[0])
    rest = without_flags(wanted, invocations, last_goes_on=True) if invocations else wanted
    if rest is None or not _are_followed_by(rest[1:], run, starts):
        return None
    is_operand = roles.known and not run.inside and all(roles.of[at] in NOT_RUN for at in starts)
    return Found([run], invocations, is_operand)


def _has_first_word(wanted: list[str], run: Run, at: int) -> bool:
    """A lone word may stand anywhere in a word of the command. The first of several must end one."""
    first, word = wanted[0], run.words[at]
    if first not in word or (run.pieces and is_phrase(word)):  # whose pieces are judged themselves
        return False
    place = _phrase_at(word, first) if len(wanted) == 1 else _ending_at(word.removesuffix(".exe"), first)
    mention_start = run.hidden_from(at)
    return place >= 0 and (mention_start is None or place < mention_start)


def _ending_at(word: str, ending: str) -> int:
    """Return where `ending` starts, if it ends the word and is not the rest of a longer name; otherwise -1."""
    if not word.endswith(ending):
        return -1
    place = len(word) - len(ending)
    before = word[place - 1 : place]
    is_rest_of_name = ending[0].isalpha() and (before.isalnum() or before in ("_", "-"))
    return -1 if is_rest_of_name else place


def _phrase_at(text: str, phrase: str) -> int:
    """Find the phrase in the text: from the start of a word, not inside a flag, and with a last flag whole."""
    ends_in_flag = is_flag(phrase.rpartition(" ")[2])
    at = -1
    while (at := text.find(phrase, at + 1)) >= 0:
        before, after = text[at - 1 : at], text[at + len(phrase) : at + len(phrase) + 1]
        in_word = (before.isalnum() or before == "_") and (phrase[0].isalpha() or phrase[0] == "-")
        in_flag = before == "-" and (phrase[0] == "-" or not text[max(at - 2, 0) : at - 1].isalnum())
        flag_goes_on = ends_in_flag and (after.isalnum() or after == "-")
        if not (in_word or in_flag or flag_goes_on):
            break
    return at


def _are_followed_by(wanted: list[str], run: Run, starts: list[int]) -> bool:
    """The wanted words come after one of the starts, with only options and their values between."""
    if not wanted:
        return True
    is_start = set(starts)
    counts: set[int] = set()  # how many of the wanted words each way of reading has found
    for at in range(starts[0], len(run.words)):
        word = run.words[at]
        following = set(counts) if _is_option_or_value(run, at) else set()
        for count in counts:
            is_last = count == len(wanted) - 1
            goes_on = is_last and bool(wanted[count].strip("./~*"))  # `.` is not in `.gitignore`
            if word == wanted[count] or (goes_on and word.startswith(wanted[count])):
                if is_last:
                    return True
                following.add(count + 1)
        if at in is_start:
            following.add(0)
        counts = following
    return False


def _is_option_or_value(run: Run, at: int) -> bool:
    word, before = run.words[at], run.words[at - 1]
    follows_option = is_flag(before) and "=" not in before and run.roles.of[at] != "sub"
    return is_flag(word) or is_assignment(word) or follows_option
