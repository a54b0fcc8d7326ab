"""The paths that a prompt mentions, as `@path` or `@"a path"`. A model that writes a subagent's task uses no `@`."""

from jit_context import system
from jit_context.model.event import Event

_LONGEST_PATH = 1024
_TASK_READ = 20_000  # characters
_AROUND_PATHS = str.maketrans("`'\"()[]<>,;*", " " * 12)


def mentioned_paths(event: Event) -> list[str]:
    pieces = event.text.split("@")
    around_signs = dict.fromkeys(zip(pieces, pieces[1:], strict=False))  # noqa: RUF007
    words = [_word_at_start(after) for before, after in around_signs if not before[-1:].isalnum()]
    paths = []
    for word in dict.fromkeys(filter(None, words)):
        path = system.absolute(event.home + word[1:] if word.startswith("~/") else word, event.cwd)
        if "/" in word or system.exists(path):
            paths.append(path)
    if event.agent:
        paths += _plain_paths(event)
    return list(dict.fromkeys(paths))


def _plain_paths(event: Event) -> list[str]:
    """Words that name what exists, or that can only be paths. "and/or" is neither."""
    paths = []
    for token in dict.fromkeys(event.text[:_TASK_READ].translate(_AROUND_PATHS).split()):
        # `a.py:12` and `a.py#L12` name a line, and a colon in second place is a drive's.
        word = (token[:2] + token[2:].partition(":")[0]).partition("#")[0].rstrip(".!?")
        if "://" in token or word.startswith("@") or not ("/" in word or "." in word) or not word.strip("./"):
            continue
        path = system.absolute(event.home + word[1:] if word.startswith("~/") else word, event.cwd)
        has_extension = "." in word.rpartition("/")[2]
        if ("/" in word and (has_extension or word.endswith("/"))) or system.exists(path):
            paths.append(path)
    return paths


def _word_at_start(text: str) -> str:
    if not text[:1].strip():
        return ""
    is_quoted = text.startswith('"')
    word = text[1:_LONGEST_PATH].partition('"')[0] if is_quoted else text[:_LONGEST_PATH].split()[0]
    return word.partition("#")[0].rstrip(".,;:!?)]'\"`")  # `@a.py#L3` names a line
