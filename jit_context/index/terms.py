"""Terms, which entries are ranked by: the stem of each telling word, and each pair of neighbouring stems."""

from jit_context.index.text import Remembered, chunks_of, mark_chunk

_ENGLISH = frozenset(
    """
    a about above add added adding after again against all already also always am an and another any anything applies
    apply are around as ask asks at back be because been before being below best between both but by call can cannot
    change changed changes changing check code could create d did didn do does doesn doing don done down during each
    either else every everything few file files find first fix for from get gets getting give going good got had
    has have having he help her here him his how i if in instead into is isn it its just keep know last let like ll
    look looks m make makes making many may me might more most much must my need needed needs never new next no nor
    not now of off ok okay old on once one only onto or other our out over own please put re really request right run
    s same say says see seems set she should show so some something still such sure t take tell than thank thanks that
    the their them then there these they thing things think this those through time to too try two under until up
    update us use used user uses using ve very via want wants was way we well were what when whenever where whether
    which while who why will with within without won work working works would write writing yes yet you your
    """.split()  # noqa: SIM905
)
# Of Spanish, Portuguese, French, German, Italian, Dutch, Russian and Korean, without accents. Left out are those that
# are also programmers' words, such as `os`, `ci`, `lo` and `eu`.
_OTHER_LANGUAGES = frozenset(
    """
    al como con cual cuando de del desde donde el ella en entre es esa ese eso esta estan este esto favor hay la las le
    les los mas me mi muy nos para pero por porque puede que se ser si sin sobre son su sus tambien te tiene
    tu un una uno unos y ya ao aos da das dos em essa esse foi isso mais na nao nas ou pela pelo quando sao
    sem seu sua tem um uma voce au aux avec ce ces cette comme dans des du elle est et etre il ils je leur mais ne nous
    par pas peut pour pourquoi quand qui sa sans ses sont sur tous tout une vous aber als auch auf aus bei bitte dass
    dem den der die diese dieser durch ein eine einem einen einer fur hat ich im ist kann nach nicht noch nur oder sich
    sie sind uber und vom von vor warum wenn werden wie wir wird zu zum zur anche che dei della delle gli nel nella
    perche piu questa questo sono aan bij dat dit een het ik maar naar niet ook te van voor wat wordt zijn
    а без бы был быть в во вот все вы где да для до если есть еще же за и из или к как когда ли мне можно мы на надо не
    нет но нужно о он она они от по пожалуиста почему при с так то только у уже что чтобы эта эти это этот я
    것 그 그리고 너무 다시 대해 더 때 수 싶어 안 어떻게 왜 위해 이 이거 있는 있다 있어
    잘 좀 주세요 줘 하는 한다 할 합니다 해 해주세요 해줘
    """.split()  # noqa: SIM905
)
EVERYDAY = _ENGLISH | _OTHER_LANGUAGES
_ENDINGS = ("ations", "ation", "ments", "ment", "ings", "ing", "ies", "ied", "ers", "ed", "er", "es", "s")

# Without their signs, these would be a letter or another word.
_NAMES_WITH_SIGNS = {
    "C++": "cplusplus",
    "c++": "cplusplus",
    "C#": "csharp",
    "c#": "csharp",
    "F#": "fsharp",
    ".NET": "dotnet",
    ".Net": "dotnet",
    " .net": "dotnet",
}


def stem(word: str) -> str:
    """Cut a word's ending. That is crude, but alike on both sides: `deploys`, `deployed` and `deployment` meet."""
    for ending in _ENDINGS if word.endswith(_ENDINGS) and not word.endswith("ss") else ():
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)]
            break
    word = word.removesuffix("ate").removesuffix("at") if len(word) > 6 else word
    word = word.rstrip("ey") if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def telling_words(text: str) -> list[str]:
    """Return the text's words in their order, without those that any sentence has."""
    return [word for chunk in chunks_of(_spell_out_signs(text)) for word in _telling_words_of_chunk(chunk)]


def stems_of(text: str) -> list[str]:
    """Return the stems of the text's telling words, in their order."""
    return [one for chunk in chunks_of(_spell_out_signs(text)) for one in _stems_by_chunk[chunk]]


def _spell_out_signs(text: str) -> str:
    for name, in_letters in _NAMES_WITH_SIGNS.items():
        if name in text:
            text = text.replace(name, f" {in_letters} ")
    return text


def _telling_words_of_chunk(chunk: str) -> list[str]:
    return [word for word in mark_chunk(chunk).replace("^", " ").replace("-", " ").split() if word not in EVERYDAY]


def _stems_of_chunk(chunk: str) -> tuple[str, ...]:
    words = _telling_words_of_chunk(chunk)
    if not chunk.isascii():
        from jit_context.index.writing_systems import as_words

        words = as_words(words)
    return tuple(map(stem, words))


_stems_by_chunk = Remembered(_stems_of_chunk)


def is_piece(term: str) -> bool:
    """Say whether a term was cut out of a run of Chinese, Thai or another script that marks no end of a word."""
    return "\u0e00" <= term < "\u10a0" or "\u1780" <= term < "\u1800" or "\u3400" <= term < "\ua000"


def terms_of(stems: list[str]) -> list[str]:
    """Return the stems and their pairs. A number says nothing alone, but `python 3` and `error 137` do."""
    singles = [word for word in stems if not word.isdigit()]
    pairs = [f"{first} {second}" for first, second in zip(stems, stems[1:], strict=False)]  # noqa: RUF007
    return singles + pairs


def terms(text: str) -> set[str]:
    """Return the single terms of a text, without the pairs."""
    return {word for word in stems_of(text) if not word.isdigit()}
