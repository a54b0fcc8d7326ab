"""The telling words of a description or a prompt, stemmed, for ranking judged entries."""

from jit_context.index.text import mark

EVERYDAY = frozenset(
    """
    a about above add added adding after again against all already also always am an and another any anything applies
    apply are around as ask asks at back be because been before being below best between both but by call can cannot
    change changed changes changing check code could create d did didn do does doesn doing don done down during each
    either else every everything few file files find first fix for from get gets getting give go going good got had
    has have having he help her here him his how i if in instead into is isn it its just keep know last let like ll
    look looks m make makes making many may me might more most much must my need needed needs never new next no nor
    not now of off ok okay old on once one only onto or other our out over own please put re really request right run
    s same say says see seems set she should show so some something still such sure t take tell than thank thanks that
    the their them then there these they thing things think this those through time to too try two under until up
    update us use used user uses using ve very via want wants was way we well were what when whenever where whether
    which while who why will with within without won work working works would write writing yes yet you your
    """.split()  # noqa: SIM905
)
_ENDINGS = ("ations", "ation", "ments", "ment", "ings", "ing", "ies", "ied", "ers", "ed", "er", "es", "s")


def stem(word: str) -> str:
    """Crude, but the same on both sides: `deploys`, `deployed` and `deployment` meet."""
    for ending in _ENDINGS if word.endswith(_ENDINGS) and not word.endswith("ss") else ():
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)]
            break
    word = word.removesuffix("ate").removesuffix("at") if len(word) > 6 else word
    word = word.rstrip("ey") if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def terms(text: str) -> set[str]:
    words = set(mark(text).replace("^", " ").replace("-", " ").split()) - EVERYDAY
    return {stemmed for word in words if not word.isdigit() and (stemmed := stem(word))}
