"""Try a regex on one command, with and without what stands before its words, or any pattern on the whole line."""

from jit_context.hints import Iterator
from jit_context.index.pattern import could_match, search
from jit_context.match.commands.found import Found, invocations_from
from jit_context.match.commands.phrases import has_phrase
from jit_context.match.commands.words import possible_starts, spans
from jit_context.model.entry import Pattern
from jit_context.shell.invocation import is_flag
from jit_context.shell.line import Line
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
    """Return where a command may start and end: from the program, from each wrapper, and among unknown arguments."""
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
    """Yield each span as it is, without its program's folder, and without its global options."""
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


def is_across_commands(pattern: Pattern, line: Line) -> bool:
    """Try a pattern that matches no one command, such as one with a pipe in it."""
    if "regex" in pattern and not could_match(pattern, " ".join([line.text, *map(str, line.runs)]), by_words=True):
        return False
    texts = dict.fromkeys([*_tidied(line), *_as_typed(line)])
    if "regex" not in pattern:
        return any(has_phrase(text, pattern["text"]) for text in texts)
    if not any(search(pattern, text) for text in texts):
        return False
    # `git push.*--force` is not about `git push && npm install --force`.
    return not any(search(pattern, stray) for stray in _with_neighbours_arguments(pattern, line))


def _with_neighbours_arguments(pattern: Pattern, line: Line) -> Iterator[str]:
    """Yield each command that the pattern names, with the later ones' arguments. What matches this has strayed."""
    runs = [run for run in line.runs if not run.inside and run.roles.starts]
    words = [run.masked() for run in runs]
    arguments = [
        [word for word, role in zip(own, run.roles.of, strict=True) if role not in ("program", "sub")]
        for own, run in zip(words, runs, strict=True)
    ]
    tried: set[frozenset[str]] = set()
    for at, run in enumerate(runs[:-1]):
        own = [run.name, *words[at][run.roles.starts[-1] + 1 :]]
        named = frozenset(word for word in own if word in pattern["text"])
        if not named or named in tried:
            continue
        tried.add(named)
        yield " ".join(own + [word for later in arguments[at + 1 :] for word in later])


def _tidied(line: Line) -> Iterator[str]:
    """Yield each pipeline and the whole line, single-spaced and with mentions hidden: with wrappers, and without."""
    for bare in (False, True):
        spelt, pipeline = [], []
        for run in (run for run in line.runs if not run.inside):
            words = run.masked()
            if bare and run.roles.starts:
                words = [run.name, *words[run.roles.starts[-1] + 1 :]]
            fed = f" <<< {run.stdin}" if run.heredocs and run.pieces else ""
            pipeline.append(run.with_redirects(words) + fed)
            if run.then != "|":
                if len(pipeline) > 1 or fed:
                    yield " | ".join(pipeline)
                spelt += [" | ".join(pipeline), "; " if run.then == ";" else f" {run.then} "]
                pipeline = []
        yield "".join(spelt[:-1])


def _as_typed(line: Line) -> Iterator[str]:
    """Yield the line and each script in it, with mentions hidden, for patterns that spell out quotes or spacing."""
    hidden = {source: list(source.hidden) for source in line.sources}
    for run in line.runs:
        cuts = [(word, run.hidden_from(at)) for at, word in enumerate(run.typed[: len(run.words)])]
        for word, cut in cuts + [(word, 0) for word in run.heredocs if not run.pieces]:
            if cut is not None and word.source in hidden:
                hidden[word.source].append((word.start + cut, word.end))
    for source, cut_out in hidden.items():
        pieces, at = [], 0
        for start, end in sorted(cut_out):
            pieces += [source.text[at:start], MASK] if start >= at else []
            at = max(at, end)
        yield "".join(pieces) + source.text[at:]
