"""Find the paths that a prompt or a plan names, with or without `@`."""

import os

from jit_context import system
from jit_context.match.prompt_text import own_words
from jit_context.model.event import Event

_LONGEST_PATH = 1024
_MOST_CHARACTERS = 50_000  # that are searched for paths without `@`
_FIRST_UNSPACED = "\u2e80"  # from here on come the scripts that put no space between words
_SIGNS_AROUND_PATHS = "`'\"<>,;*|=“”‘’«»，。、；：！？（）「」"
_SIGNS_TO_SPACES = str.maketrans(_SIGNS_AROUND_PATHS, " " * len(_SIGNS_AROUND_PATHS))


def mentioned_paths(event: Event) -> list[str]:
    """Return the absolute paths that the person names in a prompt."""
    return paths_named_in(own_words(event.text), event)


def paths_named_in(text: str, event: Event) -> list[str]:
    """Return the absolute paths that a text names. A relative one starts in the event's working folder."""
    paths = []
    for word in dict.fromkeys(_words_after_at_signs(text)):
        path = _resolve(word, event)
        if "/" in word or system.exists(path):
            paths.append(path)
    for word in dict.fromkeys(_possible_paths(text[:_MOST_CHARACTERS])):
        paths += _as_paths(word, event)
    return list(dict.fromkeys(paths))


def _words_after_at_signs(text: str) -> list[str]:
    """Find each `@path` and `@"a path"`. The `@` of a mail address follows a letter, and does not count."""
    pieces = text.split("@")
    words = []
    for before, after in dict.fromkeys(zip(pieces, pieces[1:], strict=False)):  # noqa: RUF007
        if (before[-1:].isalnum() and before[-1] < _FIRST_UNSPACED) or not after[:1].strip():
            continue
        is_quoted = after.startswith('"')
        word = after[1:_LONGEST_PATH].partition('"')[0] if is_quoted else after[:_LONGEST_PATH].split()[0]
        words.append(_without_line_number(word).rstrip(".,;:!?)]'\"`"))
    return [word for word in words if word]


def _possible_paths(text: str) -> list[str]:
    """Find the words with a slash or a dot in them, and those with a capital, as `Makefile` has."""
    words = []
    before, *quoted = text.split('@"')
    unquoted = " ".join([before, *[piece.partition('"')[2] for piece in quoted]])
    for token in dict.fromkeys(unquoted.replace("](", " ").translate(_SIGNS_TO_SPACES).split()):
        if (token.isalpha() and token.islower()) or "://" in token or token.startswith("@"):
            continue
        word = _without_line_number(token).lstrip("([{").rstrip(".!?:)]}")
        if system.WINDOWS:
            word = word.replace("\\", "/")
        if "(" in word and ")" not in word:  # a frame of a stack trace, as in `save(src/db.py:3)`
            word = word.rpartition("(")[2]
        if word.strip("./") and len(word) <= _LONGEST_PATH:
            words.append(word)
    return words


def _without_line_number(word: str) -> str:
    """Both `a.py:12` and `a.py#L12` name a line. A colon in second place is a drive's."""
    return (word[:2] + word[2:].partition(":")[0]).partition("#")[0]


def _as_paths(word: str, event: Event) -> list[str]:
    """A word is a path if it names what exists, or if it can be nothing else. "and/or" is neither."""
    if "/" not in word and "." not in word:
        is_file = word[0].isupper() and os.path.isfile(f"{event.cwd}/{word}")
        return [_resolve(word, event)] if is_file else []
    path = _resolve(word, event)
    if system.exists(path):
        return [path]
    # Chinese and Japanese put no space around a path.
    bare = "".join([" " if character >= _FIRST_UNSPACED else character for character in word])
    if bare != word:
        parts = [part for part in bare.split() if part.strip("./") and not part.startswith("@")]
        return [path for part in parts for path in _as_paths(part, event)]
    first, slash, rest = word.partition("/")
    name = rest.rpartition("/")[2]
    starts_with_host = "." in first.strip(".")
    has_extension = "." in name and name.rpartition(".")[2][:1].isalpha()
    return [path] if slash and not starts_with_host and (has_extension or word.endswith("/")) else []


def _resolve(word: str, event: Event) -> str:
    return system.absolute(event.home + word[1:] if word.startswith("~/") else word, event.cwd)
