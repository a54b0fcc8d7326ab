"""Normalisation beyond ASCII: accents, scripts without spaces, and Korean particles."""

import unicodedata

_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_ACCENTS = ((0x300, 0x36F), (0x591, 0x5C7), (0x64B, 0x65F), (0xFE00, 0xFE0F))  # and vowel points, emoji selectors
_PLAIN_LETTERS = dict(zip("øØłŁđĐıæÆœŒ‐‑", [*"oOlLdDi", "ae", "AE", "oe", "OE", "-", "-"], strict=True))
_PARTICLES = (
    *"은는이가을를에의도만로와과랑나들",
    "에서",
    "에게",
    "으로",
    "부터",
    "까지",
    "처럼",
    "보다",
    "이랑",
    "하고",
)
_known: dict[str, tuple[str, str]] = {}


def separate(chunk: str) -> str:
    """Drop accents, and put spaces at punctuation, at each change of script, and around each unspaced letter."""
    pieces = []
    before = ""
    for char in unicodedata.normalize("NFKC", chunk.replace("™", " ")):
        plain, script = _known.get(char) or _known.setdefault(char, _describe(char))
        if script:
            pieces.append(" " if before and script != before else "")
            before = script
        elif plain:
            before = ""
        pieces.append(plain)
    return "".join(pieces)


def _describe(char: str) -> tuple[str, str]:
    """The character as it is compared, and its script."""
    category = unicodedata.category(char)
    if category == "Cf" and char != "\u200b":
        return "", ""
    decomposed = unicodedata.normalize("NFD", _PLAIN_LETTERS.get(char, char))
    bare = "".join(part for part in decomposed if not any(low <= ord(part) <= high for low, high in _ACCENTS))
    plain = unicodedata.normalize("NFC", bare)
    if plain in ("", "-"):
        return plain, ""
    if category[0] not in "LMN":
        return " ", ""
    script = "LATIN" if plain.isascii() else unicodedata.name(char, "?").replace("-", " ").split()[0]
    return (f" {plain} ", "") if script in _UNSPACED else (plain, script)


def without_particle(word: str) -> list[str]:
    """A Korean word less one particle, and less two (`결제에서는`)."""
    once = _strip(word)
    return once + [shorter for stem in once for shorter in _strip(stem)]


def _strip(word: str) -> list[str]:
    if not word.endswith(_PARTICLES):
        return []
    return [word.removesuffix(particle) for particle in _PARTICLES if word.endswith(particle) and word != particle]
