"""The paths that a prompt mentions, as `@path` or `@"a path"`."""

from jit_context import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.model.event import Event

_LONGEST_PATH = 1024


def mentioned_paths(event: "Event") -> list[str]:
    pieces = event.text.split("@")
    words = [_word_at_start(pieces[at]) for at in range(1, len(pieces)) if not pieces[at - 1][-1:].isalnum()]
    paths = []
    for word in dict.fromkeys(filter(None, words)):
        path = system.absolute(event.home + word[1:] if word.startswith("~/") else word, event.cwd)
        if "/" in word or system.exists(path):
            paths.append(path)
    return list(dict.fromkeys(paths))


def _word_at_start(text: str) -> str:
    if not text[:1].strip():
        return ""
    is_quoted = text.startswith('"')
    word = text[1:_LONGEST_PATH].partition('"')[0] if is_quoted else text[:_LONGEST_PATH].split()[0]
    return word.partition("#")[0].rstrip(".,;:!?)]'\"`")  # `@a.py#L3` names a line
