"""Globs that match no file, and where the files went."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from jit_context.compiler.patterns import compile_globs, expand_braces
from jit_context.compiler.problems import Broken
from jit_context.index.pattern import fold, search
from jit_context.insight.check.checkout import Checkout, moved
from jit_context.insight.check.subject import Subject
from jit_context.model.entry import Pattern

_OUTSIDE = re.compile(r"~|\.\./|[A-Za-z]:/|/(etc|usr|var|tmp|opt|home|root|dev|proc|sys|mnt|srv|Users|Library)/")


class GlobCheck:
    """For one tree, whose globs start at `prefix`."""

    def __init__(self, checkout: Checkout, prefix: str) -> None:
        self._checkout = checkout
        self._prefix = prefix
        self._files = [file.removeprefix(prefix) for file in checkout.files if file.startswith(prefix)]
        self._folded = [fold(f"/{file}") for file in self._files]

    def warnings(self, subject: Subject) -> Iterator[tuple[int, str]]:
        """Each with its line."""
        for (key, text), patterns in _as_written(subject).items():
            glob = text.removeprefix("!")
            if text.rstrip("/") in subject.excused or self._matches_a_file(patterns):
                continue
            if key != "match" and self._is_never_in_a_clone(glob):
                continue
            advice = self._rename_advice(key, text, patterns)
            advice = advice or f"Fix it, or if that is as meant, add the line `# check-ignore: {text}`."
            yield subject.line_of(key, text), f'{key}: "{text}" matches no file. {advice}'

    def _matches_a_file(self, patterns: list[Pattern]) -> bool:
        return any(_matches([pattern], file) for pattern in patterns for file in self._candidates(pattern))

    def _candidates(self, pattern: Pattern) -> Iterable[str]:
        """The files that hold the longest literal which every match must hold."""
        literal = max((choice[0] for choice in pattern["needs"] if len(choice) == 1), key=len, default="")
        return (file for file, folded in zip(self._files, self._folded, strict=True) if literal in folded)

    def _is_never_in_a_clone(self, glob: str) -> bool:
        if _OUTSIDE.match(glob):
            return True
        # Git takes a star in a path as a letter, so `*.pem` is itself a name that the glob matches.
        samples = [sample.replace("**/", "").removeprefix("./").lstrip("/") for sample in expand_braces(glob)]
        return self._checkout.cannot_hold(self._prefix + sample for sample in samples)

    def _rename_advice(self, key: str, text: str, patterns: list[Pattern]) -> str:
        for old, new in self._checkout.gone.items():
            if new and old.startswith(self._prefix) and _matches(patterns, old.removeprefix(self._prefix)):
                advice = f"Git saw {old} renamed to {new}."
                if key != "match" and new.startswith(self._prefix):
                    better = _rewritten(text, old.removeprefix(self._prefix), new.removeprefix(self._prefix))
                    return f'{advice} Did you mean "{better}"?' if better else advice
                return advice
        return ""


def _as_written(subject: Subject) -> dict[tuple[str, str], list[Pattern]]:
    """By key and text. A glob with braces is several patterns, and is in use if any of them is."""
    written: dict[tuple[str, str], list[Pattern]] = {}
    for key, patterns in (("globs", subject.entry.paths), ("after", subject.entry.after)):
        for pattern in patterns:
            if "regex" in pattern:
                written.setdefault((key if pattern.get("glob") else "match", pattern["text"]), []).append(pattern)
    return written


def _matches(patterns: list[Pattern], file: str) -> bool:
    try:
        return any(
            search(pattern, file) or (not pattern.get("glob") and search(pattern, f"/{file}")) for pattern in patterns
        )
    except TimeoutError:
        return True  # it cannot be said to match nothing


def _rewritten(glob: str, old: str, new: str) -> str:
    """The glob with the renamed part replaced, if that then matches the renamed file."""
    before, after = moved(old, new)
    renames = [(f"{before}/", f"{after}/" if after else ""), (before, after)]
    renames += [(before.rpartition("/")[2], after.rpartition("/")[2])]
    for was, now in renames:
        better = glob.replace(was, now, 1)
        with suppress(Broken):
            if better != glob and _matches(compile_globs([better.removeprefix("!")]), new):
                return better
    return ""
