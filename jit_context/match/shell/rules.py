"""Judge a pattern against a line: which commands match it, and which only mention it."""

from jit_context.index.pattern import search
from jit_context.match.shell.programs import Roles, base_name, is_flag, look_up
from jit_context.match.shell.run import MASK, MENTIONS, Run, is_phrase

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from jit_context.index.pattern import Pattern
    from jit_context.match.shell.line import Line

_LOOK_AHEAD = 64  # words, for a command that may start in the middle of a very long one
_NOT_RUN = ("read", "write", "file", "dir", "postfile", "value")


class Found:
    """A match in one command, from word `start`; or, with no one command to blame, across the `runs`."""

    def __init__(self, runs: list[Run], text: str, start: int = 0, is_operand: bool = False) -> None:
        self.runs = runs
        self.text = text
        self.start = start
        self.is_operand = is_operand

    def has(self, wanted: str, required: bool) -> bool:
        """A flag compares whole, and anything else as a substring."""
        runs = list(self.runs)
        if len(runs) == 1:
            runs += runs[0].pieces + ([runs[0].inside] if required and runs[0].inside else [])
        words = wanted.split()
        if not is_flag(wanted):
            return any(wanted in str(run) or (run.heredocs and wanted in (run.stdin or "")) for run in runs)
        start = 0 if required else self.start
        return any(_rest_after_flags(words, run, start * (run is runs[0])) == [] for run in runs)


def find(pattern: "Pattern", line: "Line") -> list[Found]:
    in_run = _regex_in if "regex" in pattern else _words_in
    found = [match for run in line.runs if (match := in_run(pattern, run))]
    if found or not ("regex" in pattern or any(sign in pattern["text"] for sign in "|&;<>$`(\"'\\\n")):
        return found
    for text in _whole_line(line):
        if search(pattern, text) if "regex" in pattern else _has_phrase(text, pattern["text"]):
            return [Found(line.runs, line.text)]
    return []


def explain_mention(pattern: "Pattern", line: "Line") -> str:
    """Why text that a plain search finds does not count."""
    for run in line.runs:
        hidden = " ".join(
            run.words[at][cut:] for at in range(len(run.words)) if (cut := run.hidden_from(at)) is not None
        )
        if run.roles.having(*MENTIONS, "assignment") and search(pattern, hidden):
            return f"text given to {run.name}, which does not run it" if run.name else "an assignment's value"
        if run.heredocs and search(pattern, run.stdin or ""):
            return f"a heredoc given to {run.name}, which does not run it"
    if any(search(pattern, source.text[start:end]) for source in line.sources for start, end in source.hidden):
        return "a comment, or a list of words"
    return ""


def _words_in(pattern: "Pattern", run: Run) -> Found | None:
    wanted = pattern["words"]
    words, roles = run.words, run.roles
    for first in _first_words(wanted, run):
        starts_command = len(wanted) > 1 or roles.of[first] == "program" or look_up(base_name(words[first]))
        start = first if starts_command and not is_flag(wanted[0]) else roles.starts[-1] if roles.starts else 0
        rest = _rest_after_flags(wanted, run, min(start, first))
        if rest is None:
            return None  # and a later start has fewer flags still
        if _follows(rest[not is_flag(wanted[0]) :], run, first):
            return Found([run], str(run), start, roles.of[first] in _NOT_RUN and roles.known and not run.inside)
    if len(wanted) == 1 and any(_has_phrase(target, wanted[0]) for _, target in run.redirects):
        return Found([run], str(run), is_operand=True)
    if run.loose and _has_phrase(run.loose, pattern["text"]):
        return Found([run], run.loose)
    return None


def _first_words(wanted: list[str], run: Run) -> list[int]:
    """The words where a plain match could start."""
    head = wanted[0]
    if is_flag(head):
        return list(range(len(run.words)))[:1] if all(map(is_flag, wanted)) else run.roles.starts[-1:]
    places = []
    for at, word in enumerate(run.words):
        if head not in word or (run.pieces and is_phrase(word)):
            continue
        cut = run.hidden_from(at)
        place = _phrase_at(word, head) if len(wanted) == 1 else _ending_at(word.removesuffix(".exe"), head)
        if place >= 0 and (cut is None or place < cut):
            places.append(at)
    return places[:_LOOK_AHEAD] + places[_LOOK_AHEAD:][-1:]


def _ending_at(word: str, head: str) -> int:
    place = len(word) - len(head)
    joined = place > 0 and head[0].isalpha() and (word[place - 1].isalnum() or word[place - 1] in "_-")
    return place if word.endswith(head) and not joined else -1


def _phrase_at(text: str, phrase: str) -> int:
    """Where the phrase stands in the text: from the start of a word, and with a final flag whole."""
    ends_in_flag = is_flag(phrase.rpartition(" ")[2])
    at = -1
    while (at := text.find(phrase, at + 1)) >= 0:
        before, after = text[at - 1 : at], text[at + len(phrase) : at + len(phrase) + 1]
        in_word = (before.isalnum() or before == "_") and (phrase[0].isalpha() or phrase[0] == "-")
        in_flag = before == "-" and (phrase[0] == "-" or not text[max(at - 2, 0) : at - 1].isalnum())
        if not (in_word or in_flag or (ends_in_flag and (after.isalnum() or after == "-"))):
            break
    return at


def _has_phrase(text: str, phrase: str) -> bool:
    return _phrase_at(text, phrase) >= 0


def _follows(wanted: list[str], run: Run, at: int) -> bool:
    """The wanted words come after word `at`, with only options and their values between. The last may go on."""
    words, roles = run.words, run.roles.of
    steps = {0}
    for place in range(at + 1, len(words)):
        if len(wanted) in steps or not steps:
            break
        word, before = words[place], words[place - 1]
        after_option = roles[place - 1] == "flag" and "=" not in before and place - 1 > at
        is_value = after_option and roles[place] != "sub" and not (place in run.roles.operands[:9] and run.roles.known)
        skips = roles[place] == "flag" or place in run.roles.offsets or is_value
        taken = {
            step + 1
            for step in steps
            if word == wanted[step] or (step == len(wanted) - 1 and word.startswith(wanted[step]))
        }
        steps = taken | steps if skips else taken
    return len(wanted) in steps


def _rest_after_flags(wanted: list[str], run: Run, start: int) -> list[str] | None:
    """The wanted words that are neither flags nor their values; None if a flag is absent."""
    if not any(map(is_flag, wanted)):
        return wanted
    given = _flags(run, start)
    rest = []
    for at, word in enumerate(wanted):
        if not is_flag(word):
            if not (at and is_flag(wanted[at - 1]) and f"{wanted[at - 1]}={word}" in given):
                rest.append(word)
        elif word.endswith("*"):
            if not any(flag.startswith(word[:-1]) for flag in given):
                return None
        elif word not in given and not (word[1:].isalpha() and len(word) < 6 and given >= {"-" + c for c in word[1:]}):
            return None
    return rest


def _flags(run: Run, start: int) -> set[str]:
    """Each flag alone and as `flag=value`, and each letter of a cluster. A value that looks like a flag is none."""
    words, roles = run.words, run.roles
    takes_words = roles.program is not None and "long" in roles.program.traits
    given: set[str] = set()
    for at in range(start, len(words)):
        word = words[at]
        if not is_flag(word) or not (run.inside or roles.of[at] in ("flag", "any") or at in roles.offsets):
            continue
        cut = roles.offsets.get(at, len(word))
        name = word[:cut].partition("=")[0]
        given.update((word, name, f"{name}={words[at + 1]}" if at + 1 < len(words) and name == word else name))
        letters = name[1:].rstrip("0123456789")
        if letters.isalpha() and not takes_words and (len(letters) < 6 or roles.known):
            given.update("-" + letter for letter in letters)
            given.add(f"-{letters[-1]}={word[len(letters) + 1 :] or ''.join(words[at + 1 : at + 2])}")
    return given


def _regex_in(pattern: "Pattern", run: Run) -> Found | None:
    masked = run.masked()
    if run.inside and not run.anchors:
        return Found([run], run.loose) if any(search(pattern, MASK + " " + text) for text in _loosely(run)) else None
    for start, words in _spellings(masked, run.roles, _guessed_starts(pattern, run)):
        if search(pattern, " ".join(words)) or (run.redirects and search(pattern, run.with_redirects(words))):
            is_operand = run.roles.known and not run.inside and not _names(pattern, run) and _is_operand(pattern, run)
            return Found([run], str(run), start, is_operand)
    if run.loose and search(pattern, run.loose):
        return Found([run], run.loose)
    if masked != run.words and _names(pattern, run) and _reaches_into_mention(pattern, run):
        return Found([run], str(run))
    return None


def _loosely(run: Run) -> tuple[str, str]:
    return run.loose, " ".join(run.words)


def _guessed_starts(pattern: "Pattern", run: Run) -> list[int]:
    """The arguments of an unknown program at which a command might start."""
    places = run.roles.having("any")
    if "anchored" not in pattern:
        return [at for at in places if look_up(base_name(run.words[at]))]
    if run.inside and not look_up(base_name(run.words[0])):  # then it may as well be a sentence
        return [at for at in places if run.words[at - 1] == "--"]
    return places


def _spellings(words: list[str], roles: Roles, guessed: list[int]) -> "Iterator[tuple[int, list[str]]]":
    """The command with and without its wrappers, assignments, folder and global options, the barest first."""
    if not words:
        yield 0, words
    for start in dict.fromkeys([*roles.starts[::-1][:_LOOK_AHEAD], *range(len(words))[:1], *guessed]):
        tail = words[start : None if start < _LOOK_AHEAD or start in roles.starts[-1:] else start + _LOOK_AHEAD]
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


def _names(pattern: "Pattern", run: Run) -> bool:
    """The pattern is about this very command: it spells its subcommand, its program or its variable."""
    heads = run.roles.having("sub")[-1:] or run.roles.starts[-1:]
    names = [base_name(run.words[at]) for at in heads]
    names += [
        run.words[at].partition("=")[0]
        for at in run.roles.offsets
        if "=" in run.words[at] and not is_flag(run.words[at])
    ]
    text = pattern["text"].replace("\\b", " ").replace("\\s", " ")
    return any(name.replace("_", "").replace("-", "").isalnum() and _has_phrase(text, name) for name in names)


def _is_operand(pattern: "Pattern", run: Run) -> bool:
    operands = [run.words[at] for at in run.roles.having(*_NOT_RUN)] + [target for _, target in run.redirects]
    return search(pattern, " ".join(operands))


def _reaches_into_mention(pattern: "Pattern", run: Run) -> bool:
    """`~git commit.*WIP` is about the message. `~git commit.*--no-verify` is not, whatever the message says."""
    words, mentions = list(run.words), []
    for at in range(len(words)):
        if (cut := run.hidden_from(at)) is not None:
            mentions.append(words[at][cut:])
            words[at] = words[at][:cut] + " ".join(MASK if is_flag(w) else w for w in words[at][cut:].split(" "))
    if search(pattern, " ".join(mentions)):
        return False
    texts = [run.with_redirects(spelling) for _, spelling in _spellings(words, run.roles, [])]
    if run.typed and not any(is_flag(word) for text in mentions for word in text.split()):
        texts.append(run.typed[0].source.text[run.typed[0].start : run.typed[-1].end])
    return any(search(pattern, text) for text in texts)


def _whole_line(line: "Line") -> "Iterator[str]":
    """The line with its mentions hidden: tidied, pipeline by pipeline and whole, and then as it was typed."""
    runs = [run for run in line.runs if not run.inside]
    for barest in (False, True):
        spelt, pipeline = [], []
        for run in runs:
            words = run.masked()
            if barest and run.roles.starts:
                words = [run.name, *words[run.roles.starts[-1] + 1 :]]
            fed = f" <<< {run.stdin}" if run.heredocs and run.pieces else ""
            pipeline.append(f"{run.with_redirects(words)}{fed}")
            if run.then != "|":
                if len(pipeline) > 1 or fed:
                    yield " | ".join(pipeline)
                spelt += [" | ".join(pipeline), "; " if run.then == ";" else f" {run.then} "]
                pipeline = []
        yield "".join(spelt[:-1])
    hidden = {id(source): list(source.hidden) for source in line.sources}
    for run in runs:
        spans = [(word, run.hidden_from(at)) for at, word in enumerate(run.typed[: len(run.words)])]
        for word, cut in spans + [(word, 0) for word in run.heredocs if not run.pieces]:
            if cut is not None and id(word.source) in hidden:
                hidden[id(word.source)].append((word.start + cut, word.end))
    for source in line.sources:
        pieces, at = [], 0
        for start, end in sorted(hidden[id(source)]):
            pieces += [source.text[at:start], MASK] if start >= at else []
            at = max(at, end)
        yield "".join(pieces) + source.text[at:]
