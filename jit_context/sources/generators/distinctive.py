"""Which words name one thing, and which would turn up in any prompt."""

import re
from collections import Counter

from jit_context.compiler.common_words import code_talk
from jit_context.index.terms import EVERYDAY, stem
from jit_context.index.text import normalise

_MOST_SHARING = 3
_EVERYDAY_STEMS = frozenset(map(stem, EVERYDAY))


def words_of(text: str) -> list[str]:
    return normalise(text)[0].replace("-", " ").split()


def is_distinctive(name: str) -> bool:
    """Return whether some word of it is not part of everyday talk about code."""
    words = words_of(name)
    return any(
        stem(word) not in code_talk()
        and stem(word) not in _EVERYDAY_STEMS
        and not re.fullmatch(r"v?\d+", word)
        and (len(word) > 2 or not (word.isascii() and word.isalpha()))
        for word in words
    )


def phrases(title: str) -> list[str]:
    """Pick `PostgreSQL` and `event store` out of "Use PostgreSQL for the event store"."""
    found = []
    for clause in re.split(r"[,:;()/&–—]|\s-\s", title):
        words = re.findall(r"\w+(?:[.-]\w+)*[+#]*", clause)
        marked = " ".join("|" if word.lower() in EVERYDAY or word[-1] in "+#" else word for word in words)
        for run in map(str.split, marked.split("|")):
            if 1 < len(run) <= 4:
                found.append(" ".join(run))
            # In a longer run, a lower-case word is as likely to be an adjective as a name.
            found += [word for word in run if is_distinctive(word) and (len(run) == 1 or not word.islower())]
    return list(dict.fromkeys(found))


def unshared(lists: list[list[str]]) -> list[list[str]]:
    """Return each list without the keywords that many of them have."""
    uses = Counter(keyword for keywords in lists for keyword in {keyword.lower() for keyword in keywords})
    return [[keyword for keyword in keywords if uses[keyword.lower()] <= _MOST_SHARING] for keywords in lists]
