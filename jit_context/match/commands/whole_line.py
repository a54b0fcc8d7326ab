"""A pattern against the whole line, with its mentions hidden."""

from jit_context.hints import Iterator
from jit_context.index.pattern import Pattern, could_match, search
from jit_context.match.commands.phrases import has_phrase
from jit_context.shell.line import Line
from jit_context.shell.run import MASK


def is_across_commands(pattern: Pattern, line: Line) -> bool:
    """For a pattern that matches no one command, such as one with a pipe in it."""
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
    """Each command that the pattern names, followed by the later ones' arguments. What matches this has strayed."""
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
    """Each pipeline and the whole line, single-spaced and with mentions hidden: with wrappers, and without."""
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
    """The line and each script in it, with mentions hidden, for patterns that spell out quotes or spacing."""
    hidden = {source: list(source.hidden) for source in line.sources}
    for run in line.runs:
        cuts = [(word, run.hidden_from(at)) for at, word in enumerate(run.typed[: len(run.words)])]
        for word, cut in cuts + [(word, 0) for word in run.heredocs if not run.pieces]:
            if cut is not None and word.source in hidden:
                hidden[word.source].append((word.start + cut, word.end))
    for source, spans in hidden.items():
        pieces, at = [], 0
        for start, end in sorted(spans):
            pieces += [source.text[at:start], MASK] if start >= at else []
            at = max(at, end)
        yield "".join(pieces) + source.text[at:]
