"""Normalise prompts and keywords alike. The vocabulary's index has a row for each form of each keyword:

    word  FORM  ID  GRADE  RARITY  KEYWORD

A keyword is sure if it has several words or stands in its entry's name, weak if not, and shared if many entries have
it. It is common if it is one word that people use about any code.
"""

from jit_context.hints import Callable, TypeVar
from jit_context.model import limits

Result = TypeVar("Result")

KEYWORD_ROW = "word"
SURE, WEAK, SHARED = "sure", "weak", "shared"  # the grades
RARE, COMMON = "rare", "common"
MOST_WORDS = limits.KEYWORD.most  # in one keyword
_SIGNS = bytes(range(ord("-"))) + b"./:;<=>?@[\\]^_`{|}~\x7f"  # all of ASCII but letters, digits and the hyphen
_PUNCTUATION = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_LEADING_SIGNS = ".@#/$"
_TRAILING_SIGNS = ("+", "#")
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 5000, 40  # words, and characters
_NOT_PLURALS = frozenset(["as", "does", "has", "his", "ios", "is", "its", "news", "this", "was", "yes", "https"])


class Remembered(dict[str, Result]):
    """A function of a word, as a mapping. Most words come again, and looking one up is faster than working on it."""

    def __init__(self, function: Callable[[str], Result]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Result:
        result = self._function(word)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(word) <= _LONGEST_REMEMBERED:
            self[word] = result
        return result


def chunks_of(text: str) -> list[str]:
    """Split a text at spaces and at ASCII's punctuation, other than the hyphen."""
    return text.encode(errors="replace").translate(_PUNCTUATION).decode().split()


def mark(text: str) -> str:
    """Return the text's words, folded and single-spaced, with `^` at each CamelCase joint.

    A hyphen stays where it joins two words, because a part of such a word is only a near hit.
    """
    return " ".join(filter(None, map(_marked_chunks.__getitem__, chunks_of(text))))


def normalise(text: str) -> tuple[str, str]:
    """Return the marked text with CamelCase split, and with it left joined."""
    marked = mark(text)
    return marked.replace("^", " "), marked.replace("^", "")


def mark_chunk(chunk: str) -> str:
    """Fold one run of characters, marking each CamelCase joint with `^`."""
    if not chunk.isascii():
        from jit_context.index.writing_systems import separate

        chunk = separate(chunk)
    elif chunk.isalnum() and (chunk[1:].islower() or chunk.isdigit()):
        return chunk.lower()
    words = [word for piece in chunk.replace("--", " ").split() if (word := piece.strip("-"))]
    return " ".join(map(_mark_joints, words)).casefold()


_marked_chunks = Remembered(mark_chunk)


def _mark_joints(word: str) -> str:
    if word[1:].islower() or word.isupper():
        return word
    marked = [word[0]]
    for at in range(1, len(word)):
        char, before, after = word[at], word[at - 1], word[at + 1 : at + 3]
        # `HTTPServer` has a joint before `Server`; `APIs` has none.
        starts_word = after[:1].islower() and not (after[0] == "s" and not after[1:].islower())
        if char.isupper() and (before.islower() or (before.isalnum() and starts_word)):
            marked.append("^")
        marked.append(char)
    return "".join(marked)


def keyword_forms(keyword: str) -> list[str]:
    """Return what a keyword is filed under: `GitHub` as `git hub` and `github`."""
    return [form for form in dict.fromkeys(form.replace("-", " ") for form in normalise(keyword)) if form]


def words_with_signs(keyword: str) -> list[str]:
    """Return the keyword's words that would be other words without a sign, as `C++`, `C#`, `.NET` and `@Test` would."""
    return [
        word
        for word in keyword.split()
        if (word[0] in _LEADING_SIGNS and word[1:].isalpha())
        or (word[0].isalpha() and word.rstrip("0123456789").endswith(_TRAILING_SIGNS))
    ]


def has_word_with_signs(text: str, word: str) -> bool:
    """Say whether the word stands in the text with its signs, in any case.

    Where `.NET` goes on from other letters, case counts: `ASP.NET` has it, and `example.net` has not.
    """
    pieces = text.lower().split(word.lower())
    for before, after in zip(pieces, pieces[1:], strict=False):  # noqa: RUF007
        starts_apart = not _is_latin_letter(before[-1:]) or (word[0] in _LEADING_SIGNS and word in text)
        if starts_apart and not _is_latin_letter(after[:1]):
            return True
    return False


def _is_latin_letter(character: str) -> bool:
    return character.isascii() and character.isalpha()


def base_forms(word: str) -> list[str]:
    """Return what `word` may be a plural of, or a Korean word with a particle on."""
    if not word.isascii():
        from jit_context.index.writing_systems import without_particle

        return without_particle(word)
    if word[-1] != "s" or word[-2:] == "ss" or len(word) < 3 or word in _NOT_PLURALS:
        return []
    if word.endswith("ies"):
        return [word[:-1], word[:-3] + "y"]
    if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
        return [word[:-1], word[:-2]]
    return [word[:-1]]
