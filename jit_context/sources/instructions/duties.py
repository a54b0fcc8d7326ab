"""Tell a duty, which the agent must always be given, from knowledge, which can wait until it is needed."""

import re
from collections.abc import Callable

_DUTY_WORDS = [
    "never always must mustn't do.not don't shall forbidden prohibited mandatory",
    "nunca jamás siempre debe debes deben obligatorio prohibido no.uses no.hagas",  # Spanish
    "sempre jamais deve devem obrigatório proibido não.use",  # Portuguese, and most of Italian
    "toujours doit doivent interdit obligatoire ne.pas",  # French
    "nie niemals immer muss müssen darf.nicht verboten",  # German
    "никогда всегда должен должна должны нельзя обязательно",  # Russian
]
_UNSPACED_DUTY_WORDS = "必须 必須 禁止 不要 不得 务必 始终 必ず 常に 絶対 ないでください 반드시 항상 절대 금지"
_SPACED = "|".join(" ".join(_DUTY_WORDS).split()).replace(".", r"[\s*_>]+").replace("'", "['’]")
# Underscores around a word are emphasis. Between two words, they make a name.
_DUTY = re.compile(rf"\b_*({_SPACED})_*\b|{'|'.join(_UNSPACED_DUTY_WORDS.split())}", re.I)

_RULES_HEADING = re.compile(
    r"\b(rules?|anti-?patterns?|non-?negotiables?|guardrails|prohibitions|restrictions|don'?ts"
    r"|reglas|regras|règles|regeln|regole|правила)\b|规则|ルール|규칙",
    re.I,
)
_ADVICE_HEADING = re.compile(
    r"\b(conventions?|guidelines?|standards?|principles?|practices?|style|requirements?|constraints?|polic(y|ies)"
    r"|checklist|before (you|\w+ing))\b",
    re.I,
)
_ORDER = re.compile(
    r"\W*(use|prefer|avoid|keep|no|only|write|run|add|follow|make|ensure|put|name|create|include|ask|check|read"
    r"|update|test|remove|start|return|raise|treat|leave|place|import|document|mock|set|call|wrap|be)\s",
    re.I,
)
_TIPS_HEADING = re.compile(r"\b(tips?|hints?|examples?)\b", re.I)
_SHORT_ADVICE_BYTES = 600


def is_duty(text: str) -> bool:
    return bool(_DUTY.search(text))


def is_all_rules(heading: str, items: list[str], size: int) -> bool:
    """Whether a section of `size` bytes is plainly rules. `items` is empty unless the section is mostly a list.

    Long advice is no more than knowledge, unless its heading or most of its items say otherwise.
    """
    if items and (_RULES_HEADING.search(heading) or _most(items, _DUTY.search)):
        return True
    if size > _SHORT_ADVICE_BYTES or _TIPS_HEADING.search(heading):
        return False
    return bool(_RULES_HEADING.search(heading) or _ADVICE_HEADING.search(heading) or _most(items, _ORDER.match))


def _most(items: list[str], test: Callable[[str], object]) -> bool:
    return bool(items) and 3 * sum(1 for item in items if test(item)) >= 2 * len(items)
