"""Compile the three ways to write a pattern: a regex, a plain match, and globs."""

from __future__ import annotations

import re
import shlex
from functools import lru_cache
from typing import TYPE_CHECKING

from jit_context.compiler import commands, ere, literals
from jit_context.compiler.problems import Broken, shorten
from jit_context.index.pattern import APOSTROPHES
from jit_context.model import limits

if TYPE_CHECKING:
    from jit_context.index.pattern import Pattern

_APOSTROPHE_IN_WORD = re.compile(rf"[\w()|][{APOSTROPHES}]\??\(?[^\W\d]")


def _check_length(text: str) -> None:
    if len(text) > limits.PATTERN_LENGTH.most:
        raise Broken(f"it has {len(text):,} characters, and the limit is {limits.PATTERN_LENGTH.most:,}. Split it.")


def compile_regex(text: str) -> tuple[Pattern, list[str]]:
    """The pattern, and a note for each construct that POSIX spells otherwise."""
    _check_length(text)
    parsed = ere.Parser(text)
    pattern: Pattern = {
        "text": text,
        "regex": ("(?si)" if parsed.any_case else "(?s)") + ere.spell(parsed.tree),
        "needs": literals.required(parsed.tree),
    }
    if not parsed.any_case and (pieces := literals.as_pieces(parsed.tree)):
        pattern["simple"] = pieces
    if parsed.anchored:
        pattern["anchored"] = True
    _note_apostrophe(pattern)
    return pattern, [
        f"{construct} works, but is not POSIX. POSIX has {fix}." for construct, fix in parsed.notes.items()
    ]


def compile_match(text: str) -> tuple[Pattern, list[str]]:
    """A substring, or a regex after `~`."""
    if text.startswith("~") and len(text) > 1:
        return compile_regex(text[1:].lstrip(" "))
    _check_length(text)
    try:
        words = shlex.split(text) if '"' in text or "'" in text else text.split()
    except ValueError:
        words = text.split()
    words = [word for word in words if word] or [text]
    pattern: Pattern = {**commands.as_command(words), "text": text, "words": words}
    _note_apostrophe(pattern)
    return pattern, []


def _note_apostrophe(pattern: Pattern) -> None:
    """In a word such as `don't`, either apostrophe will do. A pattern of the sign alone is about that very sign."""
    text = pattern["text"]
    kinds = [sign for sign in APOSTROPHES if sign in text]
    if len(kinds) == 1 and _APOSTROPHE_IN_WORD.search(re.sub(r"\\\w|\[[^\]]*\]", " ", text)):
        pattern["apostrophe"] = kinds[0]


def as_substring_too(pattern: Pattern) -> list[Pattern]:
    """A plain match on commands holds from the start of a word. With a regex beside it, it holds inside one too."""
    if "regex" in pattern:
        return [pattern]
    return [pattern, compile_regex(re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", pattern["text"]))[0]]


def any_of(patterns: list[Pattern]) -> Pattern | None:
    if len(patterns) < 2:
        return patterns[0] if patterns else None
    return {"text": shorten(", ".join(pattern["text"] for pattern in patterns), 200), "any": patterns}


def compile_globs(globs: list[str]) -> list[Pattern]:
    patterns = [pattern for glob in globs for pattern in _compile_glob(glob)]
    if all(pattern.get("exclude") for pattern in patterns):
        raise Broken("it only excludes. Put a glob that includes first, such as **.")
    return patterns


def expand_braces(glob: str) -> list[str]:
    if "{" not in glob:
        return [glob]
    import bracex

    try:
        return bracex.expand(glob, keep_escapes=True, limit=limits.GLOB_CHOICES.most)
    except (bracex.ExpansionLimitException, RecursionError) as error:
        too_many = f"has more than {limits.GLOB_CHOICES.most} alternatives. Use * for some."
        raise Broken(f'"{shorten(glob)}" {too_many}') from error


@lru_cache(maxsize=1024)
def _compile_glob(glob: str) -> list[Pattern]:
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    _check_length(glob)
    singles = expand_braces(glob)
    patterns = []
    try:
        for single in singles:
            sign = "!" * single.startswith("!")
            bare = single.removeprefix("!")
            bare = bare[1:] if bare.startswith("./") else "\\" + bare if bare.startswith("#") else bare
            regex, includes = GitIgnoreBasicPattern.pattern_to_regex(sign + bare)
            if regex is None:
                raise ValueError
            pattern = compile_regex(str(regex))[0]
            pattern.update({"text": glob, "glob": True, "exclude": not includes})
            patterns.append(pattern)
    except (ValueError, Broken) as error:
        raise Broken(f'"{shorten(glob)}" is not a glob. Write it as in .gitignore.') from error
    return patterns
