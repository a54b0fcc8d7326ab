"""Put all of an event's questions into one request."""

from jit_context import system
from jit_context.judge.jev.client import Question, Request
from jit_context.judge.jev.redact import CUT, Redacted, redact
from jit_context.model import limits
from jit_context.model.hit import Hit

_STATE_BYTES = {
    "request": limits.JEV_TEXT.most,
    "command": limits.JEV_TEXT.most,
    "reply": 6000,
    "text": 6000,
    "input": 4000,
    "content": 3000,
    "removed": 2000,
    "output": 3000,
}
_OTHER_STATE_BYTES = 1000
_ROOM_FOR_MODEL = "m" * 200
NONE = "none"


def build(hits: list[Hit]) -> tuple[Request, list[list[str]]]:
    """The request, and each hit's question ids. Wording shrinks to fit; after that, the last hits go unasked."""
    state, fields = _state(hits)
    for wording_bytes in (limits.JEV_QUESTION.most, 400, 200):
        asked = [
            _questions(hit, names, wording_bytes) if names else [] for hit, names in zip(hits, fields, strict=True)
        ]
        request = Request(state, {f"q{n}_{m}": one for n, some in enumerate(asked) for m, one in enumerate(some)})
        if fits(request):
            break
    while request.questions and not fits(request):
        request.questions.popitem()
    ids = [[f"q{n}_{m}" for m in range(len(some))] for n, some in enumerate(asked)]
    return request, [some if set(some) <= request.questions.keys() else [] for some in ids]


def fits(request: Request) -> bool:
    return len(request.body(_ROOM_FOR_MODEL)) < limits.JEV_REQUEST.most


def limits_met(request: Request, has_unasked: bool) -> list[limits.Limit]:
    """Each limit that has kept something out of this request."""
    met = []
    if has_unasked:
        met.append(limits.JEV_TEXTS if len(request.state) == limits.JEV_TEXTS.most else limits.JEV_REQUEST)
    if any(CUT in text for text in request.state.values()):
        met.append(limits.JEV_TEXT)
    if CUT.encode() in Request({}, request.questions).body(""):
        met.append(limits.JEV_QUESTION)
    return met


def _state(hits: list[Hit]) -> tuple[dict[str, Redacted], list[str]]:
    """What Jev is shown, and for each hit, the fields of it that its question names."""
    names: dict[tuple[str, str], str] = {}
    fields = []
    for hit in hits:
        for key, text in hit.about.items():
            if (key, text) not in names and len(names) < limits.JEV_TEXTS.most:
                count = sum(other == key for other, _ in names)
                names[key, text] = f"{key}_{count + 1}" if count else key
        shown = [f"`{names[item]}`" for item in hit.about.items() if item in names and item[0] != "tool"]
        is_whole = all(item in names for item in hit.about.items())
        fields.append(" and ".join(shown) if is_whole else "")
    root, home = hits[0].tree.project, system.home()
    for share in (1, 2, 4, 16):  # JSON spells a control character in six bytes
        state = {
            name: redact(
                _without_places(text, root, home) if key in ("command", "input") else text,
                _STATE_BYTES.get(key, _OTHER_STATE_BYTES) // share,
            )
            for (key, text), name in names.items()
        }
        if len(Request(state).body("")) < limits.JEV_REQUEST.most // 2:
            break
    return state, fields


def _without_places(text: str, root: str, home: str) -> str:
    text = text.replace(root + "/", "./")
    return text.replace(home + "/", "~/") if home != "/" else text


def topic(hit: Hit) -> str:
    return hit.entry.description or hit.entry.title or (hit.why if hit.entry.keywords else "this rule")


def _questions(hit: Hit, fields: str, most_bytes: int) -> list[Question]:
    entry = hit.entry
    criteria: dict[str, Redacted] | list[Redacted] | None = None
    if entry.levels:
        criteria = [redact(level, most_bytes) for level in entry.levels]
    elif entry.applies or entry.does_not_apply:  # both, because some servers refuse one alone
        sides = {"true": entry.applies or "It does", "false": entry.does_not_apply or "It does not"}
        criteria = {side: redact(text, most_bytes) for side, text in sides.items()}
    if "edited_path" in hit.about or list(hit.about) == ["path"]:
        fields += " (only a file path)"
    about_topic = f"Is {fields} about this? {topic(hit)}"
    texts = [f"Judge {fields}. {text}" if text else about_topic for text in entry.confirm or [""]]
    return [Question("score" if entry.levels else "noul", redact(text, most_bytes), criteria) for text in texts]


def runoff(first: Request, races: list[list[Hit]]) -> Request:
    """A second look, at each close race side by side. Jev favours a first option, so that is "none"."""
    request = Request(first.state)
    fields = " and ".join(f"`{name}`" for name in first.state)
    for number, race in enumerate(races):
        options = {NONE: redact("None of these fits", 100)} | {
            f"o{n}": redact(topic(hit), 1000) for n, hit in enumerate(race)
        }
        request.questions[f"race{number}"] = Question(
            "choice", redact(f"Which of these best fits {fields}?", 400), options
        )
    return request
