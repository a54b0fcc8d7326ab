"""Normalisation beyond ASCII: accents, scripts without spaces, and Korean particles."""

import unicodedata
from itertools import groupby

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

# How many characters in a row say about as much as a word. Japanese writes its grammar in hiragana, which say nothing.
_CHINESE, _KATAKANA = "CJK", "KATAKANA"
_CHARACTERS_PER_WORD = {_CHINESE: 2, "THAI": 4, "LAO": 4, "KHMER": 4, "MYANMAR": 4, "TIBETAN": 4}
# Chinese characters and words that any sentence has, in simplified and in traditional writing.
_EVERYDAY_CHARACTERS = frozenset("的了是在我你他她它们們这這那个個吗嗎呢吧啊和与與或也都就把被很还還又但给給请請让讓")
_EVERYDAY_WORDS = frozenset(
    """
    一下 一些 一直 一样 一樣 不会 不會 不到 不太 不能 不要 不知 为什 為什 为何 為何 之前 之后 之後 什么 什麼 以及
    使用 其他 几乎 可以 可能 哪些 哪里 哪裡 因为 因為 如何 如果 已经 已經 应该 應該 怎么 怎麼 怎样 怎樣 所以 所有
    时候 時候 是否 有没 有沒 比较 比較 没有 沒有 然后 然後 看看 知道 能不 自己 觉得 覺得 进行 進行 通过 通過 问题
    問題 需要 到底 么办 麼辦 么做 麼做 么样 麼樣 最近 东西 東西 事情 帮忙 幫忙 場合 必要 方法
    """.split()  # noqa: SIM905
)
_known: dict[str, tuple[str, str]] = {}
_unspaced_scripts: dict[str, str] = {}  # of each character that `separate` has put spaces around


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
    if script not in _UNSPACED:
        return plain, script
    _unspaced_scripts[plain] = script
    return f" {plain} ", ""


def as_words(tokens: list[str]) -> list[str]:
    """Turn the single characters that `separate` made into pieces that stand for words, and drop Korean particles."""
    words = []
    for script, group in groupby(tokens, _script_of_token):
        if not script:
            words += [_shortest_base(word) for word in group]
        elif script == _KATAKANA:
            words.append("".join(group))
        elif script in _CHARACTERS_PER_WORD:
            words += _overlapping_pieces("".join(group), _CHARACTERS_PER_WORD[script])
    return words


def _script_of_token(token: str) -> str:
    return "everyday" if token in _EVERYDAY_CHARACTERS else _unspaced_scripts.get(token, "")


def _overlapping_pieces(run: str, size: int) -> list[str]:
    """Nothing shows where a word starts, so a piece starts at every character."""
    pieces = [run[start : start + size] for start in range(len(run) - size + 1)]
    return [piece for piece in pieces if piece not in _EVERYDAY_WORDS]


def _shortest_base(word: str) -> str:
    return min([word, *[base for base in without_particle(word) if len(base) > 1]], key=len)


def without_particle(word: str) -> list[str]:
    """A Korean word less one particle, and less two (`결제에서는`)."""
    once = _strip(word)
    return once + [shorter for stem in once for shorter in _strip(stem)]


def _strip(word: str) -> list[str]:
    if not word.endswith(_PARTICLES):
        return []
    return [word.removesuffix(particle) for particle in _PARTICLES if word.endswith(particle) and word != particle]
